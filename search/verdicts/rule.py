"""The rule behind every verdict on a symbol, whether for one file, one commit or a list of changes."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any

from indexer.diff.similarity import similarity

_MOST_LINES_TRIED = 3
_MUCH_THE_SAME = 0.7


class Verdict(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    MOVED = "moved"
    NOISE = "noise"
    UNKNOWN = "unknown"
    EDITED = "edited"
    SITEWIDE = "sitewide"


def decide(*, removed: bool, added: bool) -> Verdict:
    """From the sides that have lines left over, once those that stand on both have cancelled."""
    if removed and added:
        return Verdict.CHANGED
    if removed:
        return Verdict.REMOVED
    if added:
        return Verdict.ADDED
    return Verdict.MOVED


def pick_before_and_after[Line](
    removed: Sequence[Line],
    added: Sequence[Line],
    text: Callable[[Line], str],
    is_one_edit: Callable[[Line, Line], bool],
    weakness: Callable[[Line], Any] = lambda _: 0,
) -> tuple[Line | None, Line | None]:
    """The least weak removed line that was replaced, and what replaced it. Failing that, one line alone.

    A line replaces another if both are in one edit, or if it is much the same line in another place.
    """
    new_texts = list(map(text, added)) if removed else []
    for before in sorted(removed, key=weakness)[:_MOST_LINES_TRIED]:
        old = text(before)
        options = []
        for place, line in enumerate(added):
            new, is_beside = new_texts[place], is_one_edit(before, line)
            if not is_beside and min(len(old), len(new)) < _MUCH_THE_SAME * max(len(old), len(new)):
                continue  # their lengths alone rule it out
            score = similarity(old, new)
            if is_beside or score >= _MUCH_THE_SAME:
                options.append((-score, weakness(line), place))
        if options:
            return before, added[min(options)[-1]]
    strongest = min([*removed, *added], key=weakness, default=None)
    return (strongest, None) if strongest in removed else (None, strongest)
