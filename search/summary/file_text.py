"""A file's text, as far as its diffs show it. With every diff since the file was added, that is all of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import compress, pairwise
from typing import NamedTuple
lazy from difflib import SequenceMatcher  # few searches get here

from indexer.code.declarations import is_top_level

Text = list[str | None]
"""None is a line that no diff has shown."""


class Hint(str):
    """A line that stands somewhere above those that follow it, such as the one in a hunk's header."""


Places = dict[int, tuple[int, int]]
"""For each hunk line, how many lines of the old and of the new text come before it."""

_OLD_RANGE = re.compile(r"@@ -(\d+)(?:,(\d+))? ")
_NEARBY = 100
_MARGIN = 20  # lines that another branch may have put into a hunk
_MOST_LINES = 1_000_000  # a header can claim any number


class Patched(NamedTuple):
    old: Text
    """With what this diff showed of it."""
    new: Text
    lines: Sequence[str]
    starts: dict[int, tuple[int, int]]
    """For each hunk's header, how many lines of the old and of the new text come before the hunk."""

    @property
    def places(self) -> Places:
        places, old, new = {}, 0, 0
        for at in range(min(self.starts, default=len(self.lines)), len(self.lines)):
            marker = self.lines[at][:1]
            if at in self.starts:
                old, new = self.starts[at]
            elif marker != "\\":
                places[at] = old, new
                old, new = old + (marker != "+"), new + (marker != "-")
        return places


def patch(text: Text, lines: Sequence[str], *, is_aligned: bool = False) -> Patched:
    """`is_aligned`: the diff was made against this very text. If not, each hunk goes where it fits best."""
    old, new, starts = list(text), list[str | None](), {}
    done = drift = 0
    headers = [at for at, line in enumerate(lines) if line[:1] == "@" and _OLD_RANGE.match(line)]
    for header, end in pairwise([*headers, len(lines)]):
        body = lines[header + 1 : end]
        shown = [line[1:] for line in body if line[:1] not in ("+", "\\")]
        stated = _first_line(lines[header])
        start = max(done, stated if is_aligned else _best_place(old, shown, stated + drift))
        old += [None] * (start + len(shown) - len(old))
        start, stop = (start, start + len(shown)) if is_aligned else _stretch_for(old, shown, start, done)
        drift = start - stated
        if None in old[start:stop]:
            _drop_hints(old, shown)
            _drop_hints(new, shown)
        old[start:stop] = shown
        _put_heading(old, start, done, lines[header].partition(" @@ ")[2])
        new += old[done:start]
        starts[header] = start, len(new)
        new += [line[1:] for line in body if line[:1] not in ("-", "\\")]
        done = start + len(shown)
    return Patched(old, new + old[done:], lines, starts)


def _stretch_for(text: Text, shown: list[str], start: int, done: int) -> tuple[int, int]:
    """The lines that these stand for. In a text that is out of date, they may be more or fewer."""
    stop = start + len(shown)
    if text[start:stop] == shown or None in text[start:stop]:
        return start, stop
    low = max(start - _MARGIN, done)
    window = text[low : stop + _MARGIN]
    blocks = [
        block for block in _matching_blocks(shown, window) if block[2] > 1 or len(shown[block[0]].strip()) > 3
    ]
    if not blocks:
        return start, stop
    (first, first_place, _), (last, last_place, _) = blocks[0], blocks[-1]
    return max(low + first_place - first, done), low + last_place + len(shown) - last


def _matching_blocks(lines: list[str], text: Text) -> Sequence[tuple[int, int, int]]:
    return SequenceMatcher(None, lines, text, autojunk=False).get_matching_blocks()[:-1]


def rebase(text: Text, lines: Sequence[str]) -> Text:
    """For a diff from another branch: it changes only its own lines, and nothing that is done already."""
    text, drift = list(text), 0
    headers = [at for at, line in enumerate(lines) if _OLD_RANGE.match(line)]
    for header, end in pairwise([*headers, len(lines)]):
        body = [line for line in lines[header + 1 : end] if not line.startswith("\\")]
        old, new = ([line[1:] for line in body if line[:1] != other] for other in "+-")
        stated = _first_line(lines[header])
        start = _best_place(text, old, stated + drift)
        low, high = max(start - _MARGIN, 0), start + len(old) + _MARGIN
        window = text[low:high]
        if not _holds(window, new) or (len(old) > len(new) and _holds(window, old)):
            text[low:high] = _edited(window, body, old, start - low)
        drift = start - stated + len(new) - len(old)
    return text


def _holds(text: Text, lines: list[str]) -> bool:
    return any(text[at : at + len(lines)] == lines for at in range(len(text)))


def _edited(window: Text, body: list[str], old: list[str], start: int) -> Text:
    blocks = _matching_blocks(old, window)
    places = {number + step: place + step for number, place, size in blocks for step in range(size)}
    done = min(places.values(), default=start)
    edited, number = window[:done], 0
    for line in body:
        if line[:1] == "+":
            edited.append(line[1:])
            continue
        if number in places:
            edited += window[done : places[number] + (line[:1] != "-")]
            done = places[number] + 1
        number += 1
    return edited + window[done:]


def _first_line(header: str) -> int:
    found = _OLD_RANGE.match(header)
    start = min(int(found[1]), _MOST_LINES) if found else 0
    return start if found and found[2] == "0" else max(start - 1, 0)  # an empty range names the line before


def _best_place(text: Text, shown: list[str], expected: int) -> int:
    known = text[expected : expected + len(shown)]
    if known == shown or not shown:
        return expected
    if all(map(_may_be, known, shown, strict=False)) and any(known):
        return expected
    places = defaultdict(list)
    for at, line in enumerate(shown):
        if len(line.strip()) > 3:  # a lone bracket fits anywhere
            places[line].append(at)
    # Most hunks are near where they say, and a long file is slow to search.
    for lines in (range(max(expected - _NEARBY, 0), min(expected + _NEARBY, len(text))), range(len(text))):
        alike = compress(lines, map(places.__contains__, text[lines.start : lines.stop]))
        votes = Counter(at - within for at in alike for within in places[text[at] or ""][:3])
        best = max(votes, key=lambda start: (votes[start], -abs(start - expected)), default=expected)
        if votes[best] * 2 > len(places):
            break
    return best if votes[best] > 1 else expected


def _drop_hints(text: Text, shown: list[str]) -> None:
    """Those whose true place is now known. They would outlast an edit of that line."""
    top_level = [line for line in shown if is_top_level(line)]
    for at in [at for at, line in enumerate(text) if isinstance(line, Hint)] if top_level else ():
        if any(line.startswith(text[at] or "") for line in top_level):
            text[at] = None


def _may_be(known: str | None, shown: str) -> bool:
    return known is None or known == shown or isinstance(known, Hint)


def _put_heading(text: Text, start: int, done: int, heading: str) -> None:
    """A hunk's header names the top-level line above it. If that is not known, it goes into the last gap."""
    if not heading or None not in text[done:start]:
        return
    gap = None
    for at in reversed(range(start)):
        line = text[at]
        if line is None:
            gap = at if gap is None else gap
        elif is_top_level(line):
            if line.startswith(heading):
                return
            break
    if gap is not None and gap >= done:
        text[gap] = Hint(heading)
