"""A merge's combined hunks, rewritten as plain ones that hold what the merge itself did.

Each line has a marker for each parent: `+` if that parent lacks it, `-` if that parent has it and the result
does not. Lines that differ from all parents are the merge's own. Others came from a branch, whose commits
have their own mails, but for one kind: a merge can drop what a branch declared, and no other mail says so.

Such a line looks just like one that the other branch had removed. It counts as removed where the merge
rewrote the lines next to it, or where every parent declared the name. Elsewhere it is ambiguous.
"""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from indexer.code.languages import find_declared
from indexer.diff.hunks import Counted


class _Line(NamedTuple):
    markers: str
    """Empty for a hunk's header."""
    text: str

    @property
    def is_changed(self) -> bool:
        return bool(self.markers.strip())

    @property
    def is_own(self) -> bool:
        return set(self.markers) in ({"+"}, {"-"})

    @property
    def is_dropped(self) -> bool:
        return "-" in self.markers


def count_combined(hunks: str, path: str) -> Counted:
    parents = len(hunks) - len(hunks.lstrip("@")) - 1
    lines = [_parse_line(line, parents) for line in hunks.split("\n")]
    lost = _find_lost_names(lines, path)
    plain: list[str] = []
    ambiguous_lines = []
    for _, group in groupby(lines, key=lambda line: line.is_changed):
        stretch = list(group)
        is_rewritten = any(line.is_own for line in stretch)
        for line in stretch:
            if line.is_own or not line.markers:
                plain.append(line.markers[:1] + line.text)
            elif not line.is_dropped:
                plain.append(f" {line.text}")
            elif (name := find_declared(path, line.text)) and name in lost:
                if not is_rewritten and len(lost[name]) < parents:
                    ambiguous_lines.append(len(plain))
                plain.append(f"-{line.text}")
    text = "\n".join(plain)
    return Counted(text, text.count("\n+"), text.count("\n-"), True, tuple(ambiguous_lines))


def _parse_line(line: str, parents: int) -> _Line:
    if line.startswith("@@"):
        return _Line("", line)
    markers = line[:parents].ljust(parents)
    if markers.strip("+- "):
        return _Line(" " * parents, line)  # context whose blanks were stripped
    return _Line(markers, line[parents:])


def _find_lost_names(lines: list[_Line], path: str) -> dict[str, set[int]]:
    """The names of which the result keeps no parent's declaration, each with the parents that had one."""
    lost: dict[str, set[int]] = defaultdict(set)
    kept = set()
    for line in lines:
        name = find_declared(path, line.text) if line.markers else None
        if name and line.is_dropped:
            lost[name].update(parent for parent, marker in enumerate(line.markers) if marker == "-")
        elif name and not line.is_own:
            kept.add(name)
    return {name: parents for name, parents in lost.items() if name not in kept}
