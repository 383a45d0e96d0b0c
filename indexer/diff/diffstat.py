"""Git's table of changed files, which is all that is known of files past a mail's cut."""

import codecs
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from indexer.model import SHORTENED, FileChange, Status

_AMOUNT = re.compile(r" *+(?:(\d{1,9})(?: (\+*+)(-*+))?|Bin(?: (\d+) -> (\d+) bytes)?) *")
_BRACED_RENAME = re.compile(r"([^{]*+)\{(.*?) => ([^}]*+)\}(.*)")
_CUT_RENAME = re.compile(r"\.\.\.(?:(?P<old>[^{} ]*+) => )?[^{}]*+\}(?P<shared>/[^{}]++)")
# Rows of `--name-status`, which `--raw` starts with modes and blobs, and of `--numstat`.
_STATUS_ROW = re.compile(r"(?::++[0-7]{6} [0-9a-f. ]++)?([ACDMRTUX]++)\d{0,3}\t(?:([^\t]++)\t)?([^\t]++)")
_NUMBER_ROW = re.compile(r"(?:(\d{1,9})\t(\d{1,9})|-\t-)\t([^\t]++)")
_STATUSES = {"A": Status.ADDED, "C": Status.ADDED, "D": Status.REMOVED, "R": Status.RENAMED}
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|[abtnvfr"\\])')


class StatRow(NamedTuple):
    path: str
    old_path: str
    lines: int | None
    """None for a binary file, and where the row gives no count."""
    binary: bool = False
    same_size: bool = False
    status: Status = Status.LISTED
    signs: str = ""
    source_ending: str = ""

    def as_file(self) -> FileChange:
        is_copy = self.status == Status.ADDED
        return FileChange(
            self.path,
            self.status,
            old_path="" if is_copy else self.old_path,
            copied_from=self.old_path if is_copy else "",
            stated_lines=self.lines,
            binary=self.binary,
            same_size=self.same_size,
            stated_signs=self.signs,
            complete=False,
            source_ending=self.source_ending,
        )


class WaitingRows:
    """Hands each diff its row. Git writes both in one order, but a merge has rows without diffs."""

    def __init__(self, rows: Sequence[StatRow]) -> None:
        self._rows = rows
        self._next = 0
        self._passed: list[StatRow] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, row in enumerate(rows):
            self._places[row.path].append(place)
        shortened = [path for path in self._places if path.startswith(SHORTENED)]
        self._tail_lengths = {len(path) - len(SHORTENED) for path in shortened}

    def take(self, path: str) -> StatRow | None:
        """The next row that names this path, whole or shortened."""
        tails = [path[len(path) - length :] for length in self._tail_lengths if length <= len(path)]
        fitting = []
        for name in (path, *(SHORTENED + tail for tail in tails)):
            places = self._places.get(name, [])
            first = bisect_left(places, self._next)
            fitting += places[first : first + 1]
        if not fitting:
            return None
        place = min(fitting)
        self._passed += self._rows[self._next : place]
        self._next = place + 1
        return self._rows[place]

    def left_over(self) -> list[StatRow]:
        return [*self._passed, *self._rows[self._next :]]


def parse_row(line: str) -> StatRow | None:
    name, _, amount = line.rstrip().rpartition(" |")
    found = _AMOUNT.fullmatch(amount)
    if not found or not name.strip():
        return None
    old_path, path = _parse_name(name.strip())
    lines = int(found[1]) if found[1] else None
    signs = (found[2] or "")[:1] + (found[3] or "")[:1]
    same_size = found[4] is not None and found[4] == found[5]
    ending = "" if old_path else _source_ending(name.strip())
    return StatRow(path, old_path, lines, lines is None, same_size, signs=signs, source_ending=ending)


def _source_ending(name: str) -> str:
    """`.../old => new}/b/c.py` gives `.../old/b/c.py`. A file's name alone would fit too many others."""
    found = _CUT_RENAME.fullmatch(name) if "}" in name else None
    ending = ((found["old"] or "") + found["shared"]).replace("//", "/") if found else ""
    return SHORTENED + ending if ending.count("/") > 1 else ""


def parse_tabbed_rows(text: str) -> list[StatRow]:
    """What git writes in a diffstat's place for `--name-status`, `--raw` or `--numstat`."""
    rows: dict[str, StatRow] = {}
    for line in text.split("\n"):
        if found := _STATUS_ROW.fullmatch(line):
            letters, old_path, path = map(unquote_path, found.groups(""))
            rows[path] = StatRow(path, old_path, None, status=_STATUSES.get(letters, Status.LISTED))
        elif found := _NUMBER_ROW.fullmatch(line):
            old_path, path = _parse_name(found[3])
            lines = int(found[1]) + int(found[2]) if found[1] else None
            signs = "".join(
                sign for sign, count in zip("+-", found.groups(), strict=False) if int(count or 0)
            )
            known = rows.get(path, StatRow(path, old_path, None))  # `--raw` may have come first
            rows[path] = known._replace(lines=lines, binary=lines is None, signs=signs)
    return list(rows.values())


def _parse_name(name: str) -> tuple[str, str]:
    """Old path (empty unless renamed or copied) and new path."""
    if " => " in name and len(name) < 5000:
        if found := _BRACED_RENAME.fullmatch(name):
            before, old, new, after = found.groups()
            old_path, path = (f"{before}{part}{after}".replace("//", "/").lstrip("/") for part in (old, new))
            return old_path, path
        old, _, new = name.partition(" => ")
        if not name.startswith(SHORTENED):
            return unquote_path(old), unquote_path(new)
        name = SHORTENED + new.removeprefix('"')
    if name.startswith(SHORTENED):
        # The cut may have taken the opening brace of a rename, or the opening quote.
        tail = name.removeprefix(SHORTENED)
        tail = tail if "{" in tail else tail.replace("}", "", 1).replace("//", "/")
        return "", SHORTENED + (unquote_path(f'"{tail}').lstrip("\ufffd") if tail.endswith('"') else tail)
    return "", unquote_path(name)


def unquote_path(path: str) -> str:
    """Undo git's C-style quoting of unusual paths."""
    if len(path) < 2 or path[0] != '"' or path[-1] != '"':
        return path
    data = _ESCAPE.sub(lambda found: codecs.escape_decode(found[0])[0], path[1:-1].encode())
    return data.decode(errors="replace").replace("\n", " ")


def parse_rows(text: str) -> list[StatRow]:
    return [row for line in text.split("\n") if (row := parse_row(line))]
