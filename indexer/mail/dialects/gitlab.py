"""GitLab's "emails on push": the commits' messages, then one diff for all of them, without git's headers."""

import html
import re
from collections.abc import Iterator

from indexer.diff.gitlog import announced_if_bare, split_message
from indexer.diff.parse import Damage, with_hunks
from indexer.errors import MailNotUnderstood
from indexer.mail.dialects.push_table import ref_name
from indexer.mail.dialects.repository_names import names_in_link
from indexer.mail.dialects.whole_push import as_merge, with_push_diff
from indexer.model import Commit, Extent, FileChange, Mail, Push, Report, Status

_INTRO = re.compile(r"\s*+(?!>).{1,200}? (pushed to|pushed new|deleted) (branch|tag) (\S++) at (.*+)")
_LINK = re.compile(r"\nView it on GitLab: (\S++)")
_PATH_IN_SUBJECT = re.compile(r"\[Git\] ?\[([^\]]++)\]")
_COMMIT = re.compile(r"\n([0-9a-f]{7,40}) by (.{1,200}) at .*+\n((?s:.*?))\n?- - - - -")
_STATED_COMMIT = re.compile(r"\n[0-9a-f]{7,40}\b")
_FILE_LIST = re.compile(r"\n\d++ changed files?:\s*+((?:- .*+\n?)*+)")
_FILE_DIFF = re.compile(r"\n={37}[ \r]*+\n.*+\n={37}[ \r]*+(?=\n|\Z)")
# An archive may have lost the minus sign and the arrow.
_FILE_ROW = re.compile(r"- (?:([-+\u2212?]) )?(?:(.+) [→?] )?(.+)")
_MOST_FILES = 30


def parse(mail: Mail) -> list[Report] | None:
    intro = _INTRO.match(mail.body)
    link = intro and _LINK.search(mail.body)
    in_subject = _PATH_IN_SUBJECT.search(mail.subject)
    if not intro or not (link or in_subject):
        return None
    action, kind, ref, project = intro.groups()
    address = link[1] if link else ""
    repo, full_repo = names_in_link(f"/{in_subject[1]}" if in_subject else address)
    push = Push(repo or project.strip(), ref_name(kind, ref), full_repo=full_repo)
    text = mail.body[intro.end() : link.start() if link else None]
    file_list = _FILE_LIST.search(text, text.rfind("- - - - -", 0, _first_diff(text)) + 1)
    pushed = Commit(push.repo, "", 0, branches=(ref,) * (kind == "branch"), full_repo=full_repo)
    commits = list(_parse_commits(pushed, text[: file_list.start() if file_list else None], address))
    if not commits and "\nCommits:" in text[:300] and _STATED_COMMIT.search(text):
        raise MailNotUnderstood("it has GitLab's layout, but its commits cannot be read")
    if action == "deleted":
        return [push._replace(deletes=True)]
    if "\nDeleted commits:" in text[:300]:
        return [push._replace(dropped=tuple(commit.hash for commit in reversed(commits)))]
    files = list(_parse_files(file_list[1], text[file_list.end() :])) if file_list else []
    if len(commits) != 1:
        return [*with_push_diff(commits, files)]
    extent = Extent.PARTIAL if len(files) >= _MOST_FILES else Extent.LISTED
    return [announced_if_bare(as_merge(commits[0]._replace(files=tuple(files), extent=extent)))]


def _first_diff(text: str) -> int:
    found = _FILE_DIFF.search(text)
    return found.start() if found else len(text)


def _parse_commits(pushed: Commit, text: str, link: str) -> Iterator[Commit]:
    """The link ends with the whole hash of the last."""
    tip = re.split(r"[/.]", link)[-1]
    whole_entries = text[: text.rfind("- - - - -") + len("- - - - -")]
    for position, (short, author, message) in enumerate(_COMMIT.findall(whole_entries), 1):
        title, description = split_message(html.unescape(message), stripped=False)
        yield pushed._replace(
            hash=tip if tip.startswith(short) and re.fullmatch("[0-9a-f]+", tip) else short,
            position=position,
            author=html.unescape(author),
            subject=title,
            description=description,
            extent=Extent.ANNOUNCED,
        )


def _parse_files(rows: str, diffs: str) -> Iterator[FileChange]:
    """The diffs come in the order of the rows."""
    sections = iter(_FILE_DIFF.split(diffs)[1:])
    for sign, old_path, path in _FILE_ROW.findall(html.unescape(rows)):
        status = {"": Status.RENAMED if old_path else Status.MODIFIED, "+": Status.ADDED}.get(
            sign, Status.REMOVED
        )
        file = FileChange(path.strip(), status, old_path)
        section = next(sections, None)
        _, has_hunks, hunks = (section or "").partition("\n@@")
        if has_hunks or (old_path and section is not None and not section.strip()):
            yield with_hunks(file, f"@@{hunks}".rstrip("\n") if has_hunks else "", None, Damage())
        else:
            yield file._replace(status=Status.LISTED if status == Status.MODIFIED else status, complete=False)
