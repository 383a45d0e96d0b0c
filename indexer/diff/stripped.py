"""Restores hunks whose lines lost their leading white space, as on a saved archive page.

There, a context line whose text starts with `-` or `+` looks changed. Each `@@` header still gives
added minus removed, which says how many such lines there are; similarity says which.
"""

import re
from typing import NamedTuple

from indexer.diff.hunks import HUNK_HEADER, Counted, promised_lines
from indexer.diff.similarity import pair_lines

_TAG_AFTER_MARKER = re.compile(r"[-+]</?\w")
# Bullets, rules, long options and numbers; for any other line, being unlike the rest is too little proof.
_STARTS_AS_TEXT = re.compile(r"[-+](?:[-+ >\d]|$)")


class _Hunk(NamedTuple):
    removed: dict[int, str]
    added: dict[int, str]
    surplus: int
    """How many more `-` than `+` lines are really context."""
    room: int
    """The most `+` lines that can be context without overfilling the old text."""


def count_stripped(text: str, stated_lines: int | None, *, cut: bool) -> Counted:
    """`cut` says that the mail ends in the last hunk, whose header then proves nothing."""
    lines = [line for line in text.split("\n") if line]
    hunks = _find_hunks(lines)
    if cut and hunks:
        hunks[-1] = hunks[-1]._replace(surplus=0, room=0)
    plus = sum(len(hunk.added) - max(0, -hunk.surplus) for hunk in hunks)
    minus = sum(len(hunk.removed) - max(0, hunk.surplus) for hunk in hunks)
    # A false `-` and a false `+` in one hunk cancel in its header; only the diffstat shows them.
    hidden_pairs = max(0, plus + minus - stated_lines) // 2 if stated_lines is not None else 0
    ambiguous_lines: set[int] = set()
    for hunk in hunks:
        context, undecided = _find_context(hunk, both_sides=hidden_pairs > 0 and hunk.room > 0)
        ambiguous_lines |= undecided
        for number in context:
            lines[number] = f" {lines[number]}"
    whole = all(-len(hunk.added) <= hunk.surplus <= len(hunk.removed) for hunk in hunks)
    plus, minus = max(0, plus - hidden_pairs), max(0, minus - hidden_pairs)
    return Counted("\n".join(lines), plus, minus, whole, tuple(sorted(ambiguous_lines)))


def _find_hunks(lines: list[str]) -> list[_Hunk]:
    """Also gives plain context lines their blank back."""
    headers = {at: found for at, line in enumerate(lines) if (found := HUNK_HEADER.match(line))}
    starts = list(headers)
    hunks = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        removed, added, context = {}, {}, 0
        for number in range(start + 1, end):
            line = lines[number]
            if line[0] == "-":
                removed[number] = line
            elif line[0] == "+":
                added[number] = line
            elif not line.startswith("\\ No newline"):
                lines[number] = f" {line}"
                context += 1
        old, new = promised_lines(headers[start])
        surplus = (len(removed) - len(added)) - (old - new)
        hunks.append(_Hunk(removed, added, surplus, old - context - len(removed)))
    return hunks


def _find_context(hunk: _Hunk, *, both_sides: bool) -> tuple[list[int], set[int]]:
    """The lines that are surely context, and those for which it stays open."""
    if both_sides:
        return [], set(_suspects(hunk.removed | hunk.added))
    if not hunk.surplus:
        return [], set()
    pairs = pair_lines(*({at: line[1:] for at, line in side.items()} for side in (hunk.removed, hunk.added)))
    paired = {*pairs, *pairs.values()}
    side = hunk.removed if hunk.surplus > 0 else hunk.added
    wanted = abs(hunk.surplus)
    suspects = _suspects(side)
    alone = [at for at in suspects if at not in paired]
    if len(suspects) <= wanted:
        return suspects, set()
    if len(alone) < wanted or not all(_STARTS_AS_TEXT.match(side[at]) for at in alone[: wanted * 2]):
        return [], {
            at
            for at in suspects
            if at not in paired or len(alone) < wanted or _STARTS_AS_TEXT.match(side[at])
        }
    if len(alone) == wanted or len({side[at] for at in alone}) == 1:
        return alone[:wanted], set()
    return [], set(alone)


def _suspects(lines: dict[int, str]) -> list[int]:
    """No page has a line of text that starts with a minus or plus sign and then a tag."""
    return [at for at, line in lines.items() if not _TAG_AFTER_MARKER.match(line)]
