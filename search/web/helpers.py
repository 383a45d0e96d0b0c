"""What the templates may call."""

import re
from urllib.parse import quote, urlencode

from flask import request
from markupsafe import Markup

from indexer.model import Commit
from search.changes.net import with_members
from search.present import files, word_diff, wording
from search.present.safe_text import printable
from search.present.status import describe_source
from search.query.dates import iso_day, iso_time
from search.web.parameters import FILTERS, is_on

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
    """This request's parameters with some changed; None drops one."""
    kept = {name: [value for value in values if value] for name, values in request.args.lists()}
    return link(path or quote(request.path), **(kept | changed))


def commit_link(commit: Commit, **parameters: object) -> str:
    return link(f"/commit/{quote(commit.hash)}", repo=commit.repo, **parameters)


def mail_link(commit: Commit) -> str:
    return commit.url if commit.url.startswith(("https://", "http://")) else ""


def built_from_link(commit: Commit) -> str:
    """`owner/name@hash` is GitHub's way to name a revision."""
    found = _GITHUB_REVISION.fullmatch(commit.built_from)
    return f"https://github.com/{found[1]}/commit/{found[2]}" if found else ""


_FUNCTIONS = (
    *(link, same_view, commit_link, mail_link, built_from_link, is_on),
    *(wording.counted, wording.short_built_from, wording.short_hash, iso_day, iso_time),
    *(files.describe_file, files.describe_amount, files.is_worth_lines, describe_source, with_members),
    *(word_diff.before_and_after, word_diff.with_changed_words, word_diff.diff_lines),
)
FOR_TEMPLATES = {
    "SIGNS": SIGNS,
    "FILTERS": FILTERS,
    **{function.__name__: function for function in _FUNCTIONS},
}
