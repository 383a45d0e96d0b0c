"""One commit as `git log --stat -p` prints it: fields, message, diffstat and diff."""

import re
from collections.abc import Sequence

from indexer.diff import diffstat
from indexer.diff.parse import FILE_START, Damage, as_copy, parse_diff, trim_lines
from indexer.mail.dates import parse_date
from indexer.model import Commit, Extent, FileChange

COMMIT_LINE = re.compile(r"^commit ([0-9a-f]{40}(?:[0-9a-f]{24})?)\b.*", re.MULTILINE)
LOG_ENTRY = re.compile(r"\ncommit ([0-9a-f]{40})\b.*+(?=\n(?:Author|Merge):)")
_MERGE_TITLE = re.compile(
    r"Merge (?:(?:remote(?:-tracking)? )?(?:branch(?:es)?|tag|commit) '|pull request #\d|(?:git|https?)://)"
)
_FIELD = re.compile(r"\n(Merge|Author|AuthorDate|Date|Commit|CommitDate|Committer|CommitterDate): *(.*)")
_ANY_FIELD = re.compile(r"\n([\w-]++): *(.*)")  # a site can relabel them, or add its own
_SUMMARY = re.compile(r"\n ?(\d{1,9}) files? changed(?:, \d.*|[ \r]*)$", re.MULTILINE)
_DIFF_FOLLOWS = re.compile(r"(?:\n ?(?:create|delete|rename|copy|mode) .*+)*+\s*?\ndiff --")
_END_OF_MESSAGE = re.compile(r"(?:\A|\n)(?:Diff:\s*+)?---\Z")
_MOST_QUOTED_DIFFSTATS = 20


def parse_commit(known: Commit, text: str, damage: Damage, *, indented: bool = True) -> Commit:
    """`text` starts at the line break that ends the `commit` line. `indented` is about the message."""
    fields, at = {}, 0
    has_indented_message = indented and not damage.stripped
    field = _ANY_FIELD if has_indented_message else _FIELD
    while found := field.match(text, at):
        fields[found[1]], at = found[2].strip(), found.end()
    message, rows, diff, listed = split_entry(text[at:], indented=has_indented_message)
    authored = parse_date(fields.get("AuthorDate") or fields.get("Date", "")) or 0
    title, description = split_message(message, stripped=damage.stripped)
    commit = known._replace(
        date=known.date or authored,
        authored=max(authored, 0),
        author=author_name(fields.get("Author", "")),
        subject=title,
        description=description,
        parents=find_hashes(fields.get("Merge", "")),
        is_merge="Merge" in fields,
        extent=Extent.PARTIAL if damage.cut and not listed else Extent.LISTED,
        files=parse_diff(diff, rows, damage),
    )
    return announced_if_bare(commit)


def parse_log(pushed: Commit, text: str, damage: Damage) -> list[Commit]:
    """Several commits, in the order of the text. One that shows no file is only announced."""
    _, *entries = LOG_ENTRY.split(text)
    commits = []
    for at in range(0, len(entries), 2):
        own_damage = damage._replace(cut=damage.cut and at == len(entries) - 2)
        commit = parse_commit(pushed._replace(hash=entries[at]), entries[at + 1], own_damage)
        commits.append(commit if commit.files else commit._replace(extent=Extent.ANNOUNCED))
    return commits


def in_push_order(newest_first: Sequence[Commit]) -> list[Commit]:
    """Oldest first, each with its position in the push."""
    return [commit._replace(position=at) for at, commit in enumerate(reversed(newest_first), 1)]


def is_merge_title(title: str) -> bool:
    """For mailers that name no parents."""
    return _MERGE_TITLE.match(title) is not None


def announced_if_bare(commit: Commit) -> Commit:
    """A mail that names no file lacks its diff, unless it is a merge's. Empty commits look the same."""
    is_bare = commit.extent == Extent.LISTED and not commit.files and not commit.is_merge
    return commit._replace(extent=Extent.ANNOUNCED) if is_bare else commit


def split_entry(text: str, *, indented: bool) -> tuple[str, list[diffstat.StatRow], str, bool]:
    """Message, diffstat rows, diff, and whether the diffstat is there to its end."""
    first_diff = FILE_START.search(text)
    diff_start = first_diff.start() if first_diff else len(text)
    summary = _last_summary(text[:diff_start]) if indented else _own_summary(text)
    lines = trim_lines(text[: summary.start() if summary else diff_start]).rstrip("\n").split("\n")
    rows = []
    while lines and not lines[-1].startswith("  ") and (row := diffstat.parse_row(lines[-1])):
        rows.append(row)
        lines.pop()
    message = "\n".join(lines)
    rows.reverse()
    if indented and not rows:
        rows = diffstat.parse_tabbed_rows(message)
    if indented:
        message = _unindented(message)
    return message, rows, text[summary.end() if summary else diff_start :], summary is not None


def _unindented(text: str) -> str:
    """Git indents a message by four. What follows it at the margin, such as notes, is no part of it."""
    indented = re.match(r"(?:\n*+ .*+)*+", text)
    return indented[0].replace("\n    ", "\n") if indented and indented[0].strip() else text


def _last_summary(text: str) -> re.Match[str] | None:
    return next(reversed(list(_SUMMARY.finditer(text))), None)


def _own_summary(text: str) -> re.Match[str] | None:
    """An unindented message can quote a whole patch; the commit's own diffstat fits the diffs after it."""
    found = list(_SUMMARY.finditer(text))
    for summary in found[:-1][:_MOST_QUOTED_DIFFSTATS]:
        diffs = len(FILE_START.findall(text, summary.end()))
        if diffs <= int(summary[1]) and _DIFF_FOLLOWS.match(text, summary.end()):
            return summary
    return found[-1] if found else None


def split_message(message: str, *, stripped: bool) -> tuple[str, str]:
    """Git's title is the first paragraph. A stripped copy has no paragraphs, so there the first line."""
    lines = message.lstrip().split("\n", 50)
    title = []
    for line in lines[: 1 if stripped else 50]:
        if line.strip() in ("", "---"):
            break
        title.append(line)
    rest = "\n".join(lines[len(title) :]).rstrip()
    description = "\n".join(map(str.rstrip, _END_OF_MESSAGE.sub("", rest).split("\n"))).strip("\n")
    return " ".join(" ".join(title).split()), description


def find_hashes(field: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\b[0-9a-f]{4,64}\b", field))


def author_name(field: str) -> str:
    return field.partition("<")[0].strip()


def summary_files(text: str) -> tuple[FileChange, ...]:
    """The files of a whole push, which are a commit's own when it was pushed alone."""
    summary = text.rpartition("\nSummary of changes:")[2] if "\nSummary of changes:" in text else ""
    files = (row.as_file() for row in diffstat.parse_rows(summary))
    return tuple(map(as_copy, files) if re.search(r"^ ?copy ", summary, re.MULTILINE) else files)
