"""The rule behind every verdict on a symbol, whether for one file, one commit or a list of changes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from typing import Any, TypeVar

from indexer.diff.similarity import similarity

_Line = TypeVar("_Line")


class Verdict(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"
    NOISE = "noise"
    UNKNOWN = "unknown"


def decide(*, removed: bool, added: bool) -> Verdict:
    """From the sides that have lines left over, once those that stand on both have cancelled."""
    if removed and added:
        return Verdict.CHANGED
    if removed:
        return Verdict.REMOVED
    if added:
        return Verdict.ADDED
    return Verdict.MOVED


def decide_across_files(gone: Iterable[str], come: Iterable[str]) -> Verdict:
    """From the text of each file's leftover lines. They cancel only when all of them do."""
    removed, added = Counter(gone), Counter(come)
    if removed == added:
        return decide(removed=False, added=False)
    return decide(removed=bool(removed), added=bool(added))


def pick_before_and_after(
    removed: Sequence[_Line],
    added: Sequence[_Line],
    text: Callable[[_Line], str],
    weakness: Callable[[_Line], Any] = lambda _: 0,
) -> tuple[_Line | None, _Line | None]:
    """The least weak removed line, and the added line most like it. Among equals, the first."""
    before = min(removed, key=weakness, default=None)
    if before is None:
        return None, min(added, key=weakness, default=None)
    old = text(before)
    after = min(added, key=lambda line: (-similarity(old, text(line)), weakness(line)), default=None)
    return before, after
