"""Cancels the changed lines that stand on both sides of a diff."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from indexer.model import CLIP, Mark

_SHORTEST_PAIRED = 8


def changed_lines(lines: Sequence[str]) -> list[int]:
    return [at for at, line in enumerate(lines) if line and line[0] in "+-"]


def cancel(
    lines: Sequence[str], keys: Mapping[int, str], may_cancel_clipped: Callable[[int], bool]
) -> dict[int, str]:
    """Mark each line of `keys`, which maps a changed line's number to the text that is compared."""
    marks: dict[int, str] = dict.fromkeys(keys, Mark.CANCELLED)
    removed, added, clipped = defaultdict(list), defaultdict(list), []
    for number, key in keys.items():
        line = lines[number]
        if line[-1] == CLIP:
            clipped.append(number)
        elif line[0] == "-":
            removed[key].append(number)
        else:
            added[key].append(number)
    left = _left_over(removed, added) + _left_over(added, removed) + clipped
    marks.update(dict.fromkeys(left, Mark.REAL))
    if clipped:
        marks.update({number: Mark.CLIPPED for number in clipped if not keys[number]})
        for first, second in _clipped_pairs(lines, keys, left):
            explained = _differ_visibly(lines[first], lines[second]) and may_cancel_clipped(first)
            marks[first] = marks[second] = Mark.CANCELLED if explained else Mark.CLIPPED
    return marks


def _left_over(side: Mapping[str, list[int]], other: Mapping[str, list[int]]) -> list[int]:
    alone = sorted(number for key in side.keys() - other.keys() for number in side[key])

    def distance(number: int) -> int:
        at = bisect_left(alone, number)
        return min((abs(near - number) for near in alone[max(0, at - 1) : at + 1]), default=0)

    # Of equal lines, such as closing braces, the surplus ones are those beside other changes.
    surplus = (
        sorted(numbers, key=distance)[: len(numbers) - len(other[key])]
        for key, numbers in side.items()
        if key in other and len(numbers) > len(other[key])
    )
    return alone + [number for numbers in surplus for number in numbers]


def _clipped_pairs(lines: Sequence[str], keys: Mapping[int, str], left: list[int]) -> list[tuple[int, int]]:
    """Pairs from opposite sides that agree as far as both are visible; the cut can fall differently."""
    counterparts = []
    waiting: dict[str, list[int]] = {"+": [], "-": []}
    for number in sorted(left, key=lambda at: (keys[at], lines[at][-1] != CLIP, lines[at][1:])):
        key, side = keys[number], lines[number][0]
        others = waiting["-" if side == "+" else "+"]
        while others and not _is_visible_start(keys[others[-1]], key):
            others.pop()
        if others:
            counterparts.append((others.pop(), number))
        elif lines[number][-1] == CLIP:
            waiting[side].append(number)
    return counterparts


def _is_visible_start(short: str, long: str) -> bool:
    return short == long or (long.startswith(short) and len(short) >= max(_SHORTEST_PAIRED, len(long) // 3))


def _differ_visibly(first: str, second: str) -> bool:
    shared = min(len(first), len(second)) - 1
    return first[1:shared] != second[1:shared]
