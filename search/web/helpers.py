"""What the templates may call."""

import re
from urllib.parse import quote, urlencode

from flask import request
from markupsafe import Markup

from indexer.model import Commit
from search import Answer
from search.present import aftermath, files, notes, summary, word_diff, wording
from search.present.safe_text import printable
from search.present.status import describe_source
from search.present.written_diff import written_lines
from search.query.dates import iso_day, iso_time
from search.web.parameters import LABELS, SWITCHES, is_on

SIGNS = {
    "added": "+",
    "removed": "\u2212",
    "changed": "~",
    "moved": "\u2192",
    "renamed": "\u2192",
    "unknown": "?",
    "sitewide": "≡",
}
_GITHUB_REVISION = re.compile(r"([\w-]+/[\w-][\w.-]*)@([0-9a-f]+)", re.ASCII)


def inert(value: object) -> object:
    """Runs on all that a template prints, before escaping, so that mail cannot reorder a page's text."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def link(path: str, /, **parameters: object) -> str:
    wanted = {name: value for name, value in parameters.items() if value}
    return request.script_root + path + (f"?{urlencode(wanted, doseq=True)}" if wanted else "")


def same_view(path: str = "", /, **changed: object) -> str:
    """This request's parameters with some changed. None drops one, and its place in an answer goes."""
    kept = {name: list(filter(None, values)) for name, values in request.args.lists() if name != "from"}
    return link(path or quote(request.path), **(kept | changed))


def active_filters() -> list[tuple[str, str]]:
    """Each in words, with the link that drops it."""
    found = []
    for name, label in LABELS.items():
        values = list(filter(None, request.args.getlist(name)))
        for value in values if name not in SWITCHES or is_on(request.args, name) else ():
            others = {name: [other for other in values if other != value], "page": None}
            found.append((label if name in SWITCHES else f"{label}: {value}", same_view(**others)))
    return found


def link_to_rest(answer: Answer, page: int | None = None) -> str:
    return same_view(**{"page": page, "from": str(answer.rest)})


def link_to_later_period(unread: Commit) -> str:
    return same_view(page=None, section=None, since=iso_time(unread.date))


def commit_link(commit: Commit, **parameters: object) -> str:
    return link(
        f"/commit/{quote(commit.hash)}", repo=commit.repo, view=request.args.get("view"), **parameters
    )


def mail_link(commit: Commit) -> str:
    return commit.url if commit.url.startswith(("https://", "http://")) else ""


def built_from_link(commit: Commit) -> str:
    """`owner/name@hash` is GitHub's way to name a revision."""
    found = _GITHUB_REVISION.fullmatch(commit.built_from)
    return f"https://github.com/{found[1]}/commit/{found[2]}" if found else ""


_FUNCTIONS = (
    *(
        link,
        same_view,
        link_to_rest,
        link_to_later_period,
        commit_link,
        mail_link,
        built_from_link,
        is_on,
        active_filters,
    ),
    *(wording.counted, wording.short_built_from, wording.short_hash, wording.commit_marks, iso_day, iso_time),
    *(files.describe_file, files.describe_amount, files.has_synopsis, describe_source),
    *(word_diff.before_and_after, word_diff.with_changed_words, word_diff.diff_lines, written_lines),
    *(aftermath.full_release, aftermath.brief_release, summary.view_subject, summary.brief_sentence),
    *(notes.view_entry, notes.describe_unlisted, notes.describe_missing),
)
FOR_TEMPLATES = {"SIGNS": SIGNS, "LABELS": LABELS, **{function.__name__: function for function in _FUNCTIONS}}
