"""Subversion's svnmailer and mailer.py: a log, lists of paths, and a block for each file."""

import re
from collections.abc import Iterator

from indexer.diff.gitlog import split_message
from indexer.diff.parse import Damage, with_hunks
from indexer.mail.dates import parse_date
from indexer.mail.dialects.footers import without_footer
from indexer.mail.dialects.repository_names import full_subversion_name
from indexer.mail.dialects.subversion_lists import split_lists
from indexer.model import Commit, Extent, FileChange, Mail, Status

_HEAD = re.compile(
    r"\s*+Author: (.*+)\nDate: (.*+)\nNew Revision: (\d{1,12})\s++(?:URL: .*+\s++)?"
    r"((?:(?:Added|Modified|Removed|Deleted|Replaced):(?:[ \r]*+\n(?: .*+)?)++)*+)Log(?: Message)?:[ \r]*+"
)
_NEXT_MAIL = re.compile(r"\nSubject: .*+\n\n(?=Author: .*+\nDate: .*+\nNew Revision: )")
_PART = re.compile(r"\br(\d{1,12}) \[\d{1,4}/\d{1,4}\]")
_BLOCK = re.compile(
    r"\n(Added|Modified|Removed|Deleted|Replaced|Copied(?: and modified)?|Propchange): (.++)\n"
    r"(?:URL: .*+\n)?[=-]{60,}+[ \r]*+"
)
_COPIED = re.compile(r" \(from r\d+, /?(.+)\)$")
_CUT = re.compile(r"\n(?:\[\.\.\. \d+ lines stripped \.\.\.\]|\.\.\. message too long\. Truncated)")
# What a mailer writes for a large commit: in place of the lists or of their rest, and in place of the diffs.
_LISTS_CUT = re.compile(r"\n\[This commit notification would consist of |\n\.\.\. message too long\.")
_LINKS_INSTEAD = re.compile(
    r"\nNOTE: this message was too long when "
    r"|\n(?:Added|Modified|Deleted|Replaced|Copied[a-z ]*+): .++\nURL: "
)
_SUBJECT_ROOT = re.compile(r"\br\d+(?: \[\d+/\d+\])? - (?:in )?/?([^/ :]+)")
_BRANCH = re.compile(r"(?:^|/)(?:(trunk)|branches/([^/]+))/")
# At the ASF, these top folders are other repositories, with their own revision numbers.
_OTHER_REPOSITORIES = {"dev": "dist", "release": "dist", "websites": "infra"}
_STATUSES = {"Added": Status.ADDED, "Removed": Status.REMOVED, "Deleted": Status.REMOVED}


def parse(mail: Mail) -> list[Commit] | None:
    if _HEAD.match(mail.body):
        return [_parse_revision(mail, text) for text in _NEXT_MAIL.split(mail.body)]
    part = _PART.search(mail.subject)
    if part and _BLOCK.match("\n" + mail.body.lstrip()):
        return [_parse_revision(mail, mail.body, part[1])]
    return None


def _parse_revision(mail: Mail, body: str, revision: str = "0") -> Commit:
    """A later part has only blocks; its revision comes from the subject."""
    head = _HEAD.match(body)
    text, damage = without_footer(body[head.end() :] if head else "\n" + body.lstrip())
    preamble, *blocks = _BLOCK.split(text)
    preamble = _LINKS_INSTEAD.split(preamble, 1)[0]
    preamble, *dropped = _LISTS_CUT.split(preamble, 1)
    log, listed = split_lists(preamble, stripped=damage.stripped)
    if head and head[4]:  # older mailers put the lists above the log
        log, listed = preamble, split_lists(head[4], stripped=False)[1]
    files = tuple({file.path: file for file in (*listed, *_parse_blocks(blocks, damage))}.values())
    branches = {found[1] or found[2] for file in files if (found := _BRANCH.search(file.path))}
    title, description = split_message(log, stripped=True)
    return Commit(
        _name_repository(mail, files),
        f"r{int(head[3] if head else revision)}",
        (parse_date(head[2]) or 0) if head else 0,
        branches=tuple(sorted(branches)),
        author=head[1].strip() if head else "",
        subject=title,
        description=description,
        extent=Extent.LISTED if listed and not dropped else Extent.PARTIAL,
        full_repo="" if _is_at_apache(mail) else full_subversion_name(mail),
        files=files,
    )


def _parse_blocks(blocks: list[str], damage: Damage) -> Iterator[FileChange]:
    for verb, label, content in zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True):
        if verb == "Propchange":
            continue  # its diff is of a property, not of the file
        copied = _COPIED.search(label.rstrip())
        cut = _CUT.search(content)
        head, found, hunks = content[: cut.start() if cut else None].partition("\n@@")
        file = FileChange(
            label[: copied.start() if copied else None].strip().lstrip("/"),
            Status.ADDED if copied else _STATUSES.get(verb, Status.MODIFIED),
            copied_from=copied[1] if copied else "",
            binary="\nBinary file" in head,
            shown_whole=bool(copied) and "\n--- /dev/null" in head,
        )
        hunks = f"@@{hunks}".partition("\nDiffs of changes in other areas")[0].rstrip("\n") if found else ""
        yield with_hunks(file, hunks, None, damage._replace(cut=cut is not None))


def _is_at_apache(mail: Mail) -> bool:
    return mail.list_name.endswith((".apache.org", "@apache.org"))


def _name_repository(mail: Mail, files: tuple[FileChange, ...]) -> str:
    """The mail does not name it. The ASF's lists share one server; elsewhere each may have its own."""
    if not _is_at_apache(mail):
        return mail.list_name or "svn"
    roots = {file.path.partition("/")[0] for file in files} or set(_SUBJECT_ROOT.findall(mail.subject)[:1])
    others = {_OTHER_REPOSITORIES.get(root) for root in roots}
    other = others.pop() if len(others) == 1 and "\nURL: http" not in mail.body else None
    return other or "asf"
