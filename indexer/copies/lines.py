"""Tells whether one copy of a file's diff has every changed line that another shows."""

import html
import re

from indexer.copies.rewritten import could_become
from indexer.model import CLIP, FileChange

_MASK = "...@"
_BEFORE_AT = re.compile(r"[\w.+-]*@")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


def keeps_lines(fuller: FileChange, other: FileChange) -> bool:
    if fuller.hunks == other.hunks:
        return True
    if other.complete and (fuller.plus, fuller.minus) != (other.plus, other.minus):
        return False
    may_be_split = fuller.rewritten or other.rewritten
    kept = iter(_changed_lines(fuller, (), may_be_split=may_be_split))
    shown = _changed_lines(other, other.ambiguous_lines, may_be_split=may_be_split)
    return all(any(_is_same_line(line, theirs, fuller, other) for line in kept) for theirs in shown)


def _changed_lines(file: FileChange, skipped: tuple[int, ...], *, may_be_split: bool) -> list[str]:
    """Without their white space, which archives do not keep."""
    ambiguous = set(skipped)
    lines = enumerate(file.hunks.split("\n"))
    changed = [line for at, line in lines if line[:1] in ("+", "-") and at not in ambiguous]
    if may_be_split:  # at a form feed, by Pipermail, and what followed it may be lost
        changed = [line.splitlines()[0] for line in changed]
    return ["".join(line.split()) for line in changed]


def _is_same_line(kept: str, shown: str, fuller: FileChange, other: FileChange) -> bool:
    """Allows only for what may have happened to these copies."""
    if kept == shown:
        return True
    lines = [kept, shown]
    if fuller.stripped or other.stripped:
        # A saved page has its entities decoded and its addresses masked.
        lines = ["".join(html.unescape(html.unescape(line)).split()) for line in lines]
        if _MASK in kept + shown:
            lines = [_BEFORE_AT.sub("@", line) for line in lines]
    if "\ufffd" in kept + shown:
        lines = [_NOT_ASCII.sub("\ufffd", line) for line in lines]
    kept, shown = lines
    is_clipped = shown.endswith(CLIP)
    if is_clipped and kept.startswith(shown.rstrip(f"{CLIP}&#")):
        return True
    if other.rewritten and could_become(kept, shown, is_clipped=is_clipped):
        return True
    if fuller.rewritten and could_become(shown, kept, is_clipped=is_clipped):
        return True
    return kept == shown
