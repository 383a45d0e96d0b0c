"""Pairs removed lines with the added lines that most resemble them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence

_NEIGHBOURS = 12  # on each side; keeps pairing linear in the size of a hunk
_LEAST_SIMILARITY = 0.3


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """How many characters, or words, both start with. Bisects, so that the comparing is done in C."""
    if first[:1] != second[:1]:
        return 0
    shortest = min(len(first), len(second))
    return bisect_left(range(1, shortest + 1), True, key=lambda size: first[:size] != second[:size])


def similarity(first: str, second: str) -> float:
    """The share of the longer text that both start and end with."""
    if first == second:
        return 1.0
    head = shared_start(first, second)
    tail = shared_start(first[head:][::-1], second[head:][::-1])
    return (head + tail) / max(len(first), len(second))


def pair_lines(removed: Mapping[int, str], added: Mapping[int, str]) -> dict[int, int]:
    """Map line numbers of `removed` to those of `added`, one to one, the most alike first."""
    added_numbers = sorted(added)
    options = []
    for rank, old in enumerate(sorted(removed)):
        # Its counterpart follows it closely, or stands at the same place in a long run of added lines.
        places = (bisect_left(added_numbers, old), rank * len(added) // len(removed))
        near = {new for at in places for new in added_numbers[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]}
        for new in near:
            score = similarity(removed[old], added[new])
            if score >= _LEAST_SIMILARITY:
                options.append((-score, new < old, abs(new - old), old, new))
    pairs: dict[int, int] = {}
    taken = set()
    for *_, old, new in sorted(options):
        if old not in pairs and new not in taken:
            pairs[old] = new
            taken.add(new)
    return pairs
