"""Tells whether one copy of a file's diff has every changed line that another shows."""

import html
import re

from indexer.model import CLIP, FileChange

_MASK = "...@"
_BEFORE_AT = re.compile(r"[\w.+-]*@")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_WORD_FOR_AT = r"(?:@|\w{1,6})"  # Pipermail's depends on the list's language


def keeps_lines(fuller: FileChange, other: FileChange) -> bool:
    if fuller.hunks == other.hunks:
        return True
    if other.complete and (fuller.plus, fuller.minus) != (other.plus, other.minus):
        return False
    kept = iter(_changed_lines(fuller, ()))
    shown = _changed_lines(other, other.ambiguous_lines)
    return all(any(_is_same_line(line, theirs, fuller, other) for line in kept) for theirs in shown)


def _changed_lines(file: FileChange, skipped: tuple[int, ...]) -> list[str]:
    """Without their white space, which archives do not keep."""
    ambiguous = set(skipped)
    lines = enumerate(file.hunks.split("\n"))
    return ["".join(line.split()) for at, line in lines if line[:1] in ("+", "-") and at not in ambiguous]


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
    if shown.endswith(CLIP) and kept.startswith(shown.rstrip(f"{CLIP}&#")):
        return True
    if other.rewritten and "@" in kept:
        return re.fullmatch(_WORD_FOR_AT.join(map(re.escape, kept.split("@", 8))), shown) is not None
    return kept == shown
