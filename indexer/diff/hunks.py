"""Unified and combined hunks: where they end, what they count, and which lines were clipped."""

import re
from typing import NamedTuple

from indexer.model import CLIP

HUNK_HEADER = re.compile(r"@@ -\d{1,9}(?:,(\d{1,9}))? \+\d{1,9}(?:,(\d{1,9}))? @@")
CLIP_MARK = " [...]"
_WORD_AT_START = re.compile(r"\w*")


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
    start = hunks.rfind("\n@@ -") + 1
    header = HUNK_HEADER.match(hunks, start)
    whole = False
    if header:
        hunks, whole = _end_last_hunk(hunks, start, *promised_lines(header))
    return Counted(hunks, hunks.count("\n+"), hunks.count("\n-"), whole)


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


def count_combined(hunks: str) -> Counted:
    """Rewrite a merge's hunks so that only lines which differ from all parents are changed ones."""
    parents = len(hunks) - len(hunks.lstrip("@")) - 1
    kept = []
    for line in hunks.split("\n"):
        markers, text = line[:parents], line[parents:]
        if line.startswith("@@"):
            kept.append(line)
        elif markers.strip("+- "):
            kept.append(f" {line}")  # context whose blanks were stripped
        elif len(markers) == parents and (not markers.strip("+") or not markers.strip("-")):
            kept.append(markers[0] + text)
        elif "-" not in markers:
            kept.append(f" {text}")
    plain = "\n".join(kept)
    return Counted(plain, plain.count("\n+"), plain.count("\n-"), True)


def mark_clipped(hunks: str, shortest: int) -> str:
    """Put CLIP in place of the mailer's mark and of the word before it, which may be a stump.

    A line of fewer than `shortest` bytes was not clipped: its author wrote the dots.
    """
    if CLIP_MARK not in hunks:
        return hunks
    lines = hunks.split("\n")
    for number, line in enumerate(lines):
        if line.endswith(CLIP_MARK) and line[0] != "@" and len(line.encode()) >= shortest:
            lines[number] = clipped(line.removesuffix(CLIP_MARK))
    return "\n".join(lines)


def clipped(visible: str) -> str:
    stump = _WORD_AT_START.match(visible[::-1])
    return visible[: len(visible) - (stump.end() if stump else 0)] + CLIP
