"""Unified hunks: where they end and what they count."""

import re
from typing import NamedTuple

HUNK_HEADER = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
_BEFORE_HUNK = re.compile(r"\n(?=@@ -)")
_BEFORE_MARKER = re.compile(r"\n(?=[-+ \\])")
_UNMARKED_LINE = re.compile(r"\n(?![-+ \\]|@@ -)")


class Counted(NamedTuple):
    hunks: str
    plus: int
    minus: int
    whole: bool
    """The last hunk has all the lines that its header promises."""
    ambiguous_lines: tuple[int, ...] = ()


def promised_lines(header: re.Match[str]) -> tuple[int, int]:
    """Lines of the old and of the new text; an omitted count is 1."""
    return int(header[1] or 1), int(header[2] or 1)


def count_intact(hunks: str) -> Counted:
    """Count by line prefix, after dropping whatever follows the last hunk, such as a signature."""
    if _UNMARKED_LINE.search(hunks):
        *earlier, last = _BEFORE_HUNK.split(hunks)
        hunks = "\n".join([*map(_join_split_lines, earlier), _join_split_lines(last, is_last=True)])
    start = hunks.rfind("\n@@ -") + 1
    header = HUNK_HEADER.match(hunks, start)
    whole = False
    if header:
        hunks, whole = _end_last_hunk(hunks, start, *promised_lines(header))
    return Counted(hunks, hunks.count("\n+"), hunks.count("\n-"), whole)


def _join_split_lines(hunk: str, *, is_last: bool = False) -> str:
    """Pipermail turns a form feed into a line end. That is undone if the hunk then has its promised size."""
    header = HUNK_HEADER.match(hunk)
    if not header or not _UNMARKED_LINE.search(hunk):
        return hunk
    old, new = promised_lines(header)
    lines = _BEFORE_MARKER.split(hunk)
    end = 1
    while end < len(lines) and (old > 0 or new > 0):
        old -= lines[end][0] in "- "
        new -= lines[end][0] in "+ "
        end += 1
    if is_last:
        end -= 1  # what follows the last line of a diff may be any text
    if old or new or any("\n\n" in line for line in lines[:end]):
        return hunk
    return "\n".join([line.replace("\n", "\f") for line in lines[:end]] + lines[end:])


def _end_last_hunk(hunks: str, start: int, old: int, new: int) -> tuple[str, bool]:
    plus, minus, context = (hunks.count(marker, start) for marker in ("\n+", "\n-", "\n "))
    if (old, new) == (minus + context, plus + context) and hunks.count("\n", start) == plus + old:
        return hunks, True
    header, *lines = hunks[start:].split("\n")
    kept = [header]
    for line in lines:
        marker = line[:1].strip("\r") or " "  # some mail software trims the blank off empty context lines
        if marker != "\\":
            if marker not in "+- " or (marker != "+" and old <= 0) or (marker != "-" and new <= 0):
                break
            old -= marker != "+"
            new -= marker != "-"
        kept.append(line)
    # Equal shortfalls on both sides are trailing context, so every changed line may still be there.
    return hunks[:start] + "\n".join(kept), old == new and old <= 3
