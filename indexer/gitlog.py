"""One commit as `git log --stat -p` prints it: fields, message, diffstat and diff."""

import re
from typing import NamedTuple

from indexer import diffstat
from indexer.diff import FILE_START, Damage, parse_diff, trim_lines
from indexer.model import Extent, FileChange

COMMIT_LINE = re.compile(r"^commit ([0-9a-f]{40}(?:[0-9a-f]{24})?)\b.*", re.MULTILINE)
_FIELD = re.compile(r"\n(Merge|Author|AuthorDate|Date|Commit|CommitDate): *(.*)")
_SUMMARY = re.compile(r"\n ?(\d{1,9}) files? changed(?:, \d.*|[ \r]*)$", re.MULTILINE)
_MOST_QUOTED_DIFFSTATS = 20


class LogEntry(NamedTuple):
    fields: dict[str, str]
    title: str
    files: tuple[FileChange, ...]
    extent: Extent


def parse_entry(text: str, damage: Damage) -> LogEntry:
    """`text` starts at the line break that ends the `commit` line."""
    fields, at = {}, 0
    while found := _FIELD.match(text, at):
        fields[found[1]], at = found[2].strip(), found.end()
    message, rows, diff, listed = _split(text[at:], damage)
    files = parse_diff(diff, rows, damage)
    extent = Extent.PARTIAL if damage.cut and not listed else Extent.LISTED
    return LogEntry(fields, _find_title(message, stripped=damage.stripped), files, extent)


def _split(text: str, damage: Damage) -> tuple[str, list[diffstat.StatRow], str, bool]:
    """Message, diffstat rows, diff, and whether the diffstat is there to its end."""
    diff_start = FILE_START.search(text)
    head = text[: diff_start.start()] if diff_start and not damage.stripped else text
    summary = _find_summary(head, damage)
    lines = trim_lines(text[: summary.start()] if summary else head).rstrip("\n").split("\n")
    rows = []
    while lines and not lines[-1].startswith("  ") and (row := diffstat.parse_row(lines[-1])):
        rows.append(row)
        lines.pop()
    # In a stripped copy, only what follows the diffstat can be told from a diff quoted in the message.
    diff = text[summary.end() :] if summary else "" if damage.stripped else text[len(head) :]
    return "\n".join(lines), rows[::-1], diff, summary is not None


def _find_summary(head: str, damage: Damage) -> re.Match[str] | None:
    """A stripped message can quote a whole patch; the commit's own diffstat fits the diffs after it."""
    found = list(_SUMMARY.finditer(head))
    if damage.stripped:
        for summary in found[:_MOST_QUOTED_DIFFSTATS]:
            diffs = len(FILE_START.findall(head, summary.end()))
            if diffs <= int(summary[1]) and (summary is found[-1] or FILE_START.match(head, summary.end())):
                return summary
    return found[-1] if found else None


def _find_title(message: str, *, stripped: bool) -> str:
    """Git's title is the first paragraph. A stripped copy has no paragraphs, so there the first line."""
    title = []
    for line in message.lstrip("\n").split("\n", 50)[:50]:
        if not line.strip() or line == "---":
            break
        title.append(line)
        if stripped:
            break
    return " ".join(" ".join(title).split())


def author_name(field: str) -> str:
    return field.partition("<")[0].strip()
