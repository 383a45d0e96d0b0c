"""A file's text, as far as its diffs show it. With every diff since the file was added, that is all of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

Text = list[str | None]
"""None is a line that no diff has shown."""

Places = dict[int, tuple[int, int]]
"""For each hunk line, how many lines of the old and of the new text come before it."""

_OLD_RANGE = re.compile(r"@@ -(\d+)(?:,(\d+))? ")
_NEARBY = 100
_MOST_LINES = 1_000_000  # a header can claim any number


class Patched(NamedTuple):
    old: Text
    """With what this diff showed of it."""
    new: Text
    places: Places


def patch(text: Text, lines: Sequence[str]) -> Patched:
    """`text` may be out of date, if a diff is missing. Each hunk then goes where its lines fit best."""
    old, new, places = list(text), list[str | None](), {}
    done = drift = 0
    headers = [at for at, line in enumerate(lines) if _OLD_RANGE.match(line)]
    for header, end in pairwise([*headers, len(lines)]):
        body = [at for at in range(header + 1, end) if not lines[at].startswith("\\")]
        shown = [lines[at][1:] for at in body if lines[at][:1] != "+"]
        stated = _first_line(lines[header])
        start = max(done, _best_place(old, shown, stated + drift))
        drift = start - stated
        old += [None] * (start + len(shown) - len(old))
        old[start : start + len(shown)] = shown
        _put_heading(old, start, done, lines[header].partition(" @@ ")[2])
        new += old[done:start]
        done = start
        for at in body:
            places[at] = done, len(new)
            if lines[at][:1] != "+":
                done += 1
            if lines[at][:1] != "-":
                new.append(lines[at][1:])
    return Patched(old, new + old[done:], places)


def _first_line(header: str) -> int:
    found = _OLD_RANGE.match(header)
    start = min(int(found[1]), _MOST_LINES) if found else 0
    return start if found and found[2] == "0" else max(start - 1, 0)  # an empty range names the line before


def _best_place(text: Text, shown: list[str], expected: int) -> int:
    known = text[expected : expected + len(shown)]
    if all(line in (None, other) for line, other in zip(known, shown, strict=False)) and any(known):
        return expected
    places = defaultdict(list)
    for at, line in enumerate(shown):
        if len(line.strip()) > 3:  # a lone bracket fits anywhere
            places[line].append(at)
    # Most hunks are near where they say, and a long file is slow to search.
    for lines in (range(max(expected - _NEARBY, 0), min(expected + _NEARBY, len(text))), range(len(text))):
        alike = [at for at in lines if text[at] in places]
        votes = Counter(at - within for at in alike for within in places[text[at] or ""][:3])
        best = max(votes, key=lambda start: (votes[start], -abs(start - expected)), default=expected)
        if votes[best] * 2 > len(places):
            break
    return best if votes[best] > 1 else expected


def _put_heading(text: Text, start: int, done: int, heading: str) -> None:
    """A hunk's header names the top-level line above it. If that is not known, it stands just before."""
    if not heading or start <= done or text[start - 1] is not None:
        return
    above = next((line for line in reversed(text[:start]) if line and line[0].isalpha()), "")
    if not above.startswith(heading):
        text[start - 1] = heading
