"""One file's hunks, line by line, alike for generated pages and for files that people write."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from indexer.code.declarations import Declaration, Kind, find_declarations
from indexer.code.languages import language_of
from indexer.code.rules import split_list
from indexer.diff.net_lines import cancel, changed_lines
from indexer.model import CLIP, FileChange, Mark

SURE = (Mark.REAL, Mark.REPEATED)
DOUBTFUL = (Mark.CLIPPED, Mark.AMBIGUOUS)
EXCERPT_CHARACTERS = 300
_ELLIPSIS = "…"
_TARGET = re.compile(r'(?:href|src)="([^"]*+)"')
# These repeat a name that is declared elsewhere, or that every file of a project opens.
_NOT_DECLARING = (Kind.IMPORT, Kind.NAMESPACE, Kind.CONSTRUCTOR)


class Block(NamedTuple):
    """The uncancelled lines of one run of changed lines."""

    start: int
    removed: list[int]
    added: list[int]


class Lines:
    def __init__(self, file: FileChange) -> None:
        self.file = file
        self.raw = file.compared_hunks.split("\n")
        self.readable = file.rendering.text.split("\n") if file.rendering and file.rendering.text else None
        self._declarations: dict[str, list[Declaration]] = {}
        self._texts: dict[str, list[str | None]] = {}
        self._names_by_line: dict[str, dict[int, str]] = {}

    @cached_property
    def changed(self) -> list[int]:
        return changed_lines(self.raw)

    def side(self, number: int) -> str:
        return self.raw[number][:1]

    def on_side(self, side: str, numbers: Iterable[int]) -> list[int]:
        return [at for at in numbers if self.raw[at][0] == side]

    def is_clipped(self, number: int) -> bool:
        return self.raw[number].endswith(CLIP)

    def written(self, number: int) -> str:
        return self.raw[number][1:].removesuffix(CLIP)

    def text(self, number: int) -> str:
        """As a reader sees it. A line of nothing but markup is given as written."""
        return (self.readable[number] if self.readable else "") or self._key(number)

    def with_links(self, numbers: Sequence[int]) -> list[str]:
        """For two lines that read the same: with their link targets, or as written if those agree too."""
        written = [self.written(at).strip() for at in numbers]
        if not self.file.is_generated or self.file.is_built_page:
            return written
        targets = [" ".join(_TARGET.findall(line)) for line in written]
        if targets[0] == targets[1]:
            return written
        return [f"{self.text(at)} (links: {found})" for at, found in zip(numbers, targets, strict=True)]

    def declarations(self, side: str) -> list[Declaration]:
        """In source: those on the changed lines of one side, and on context lines."""
        if side not in self._declarations:
            self._declarations[side] = find_declarations(self.file.path, self.raw, side, self.file.stripped)
        return self._declarations[side]

    def on_one_side(self, side: str) -> list[str | None]:
        """Line for line as that version of the file has it. None stands for what lies between hunks."""
        if side not in self._texts:
            own = (side, " ")
            self._texts[side] = [
                None if line[:1] == "@" else line[1:] if line[:1] in own else "" for line in self.raw
            ]
        return self._texts[side]

    def declares(self, number: int) -> str | None:
        """The first name that a line declares, qualified as far as the line spells it."""
        if self.file.rendering and self.file.is_generated:
            return self.file.rendering.declared.get(number)
        language = language_of(self.file.path)
        line = self.raw[number][1:]
        found = language.rules.match(line)
        may_declare = found and found.rule.kind and found.rule.kind not in _NOT_DECLARING
        # Most lines stop here, which spares the scan of their file.
        if not may_declare and not (self._may_hold_list and language.list_rules.match(line)):
            return None
        name = self._declared_names("-" if self.side(number) == "-" else "+").get(number)
        return found.written_name if found and found.name == name else name

    def may_declare(self, number: int) -> list[str]:
        """Every name that a line could declare, going by it alone. This spares most scans of a file."""
        if self.file.rendering and self.file.is_generated:
            return list(filter(None, [self.file.rendering.declared.get(number)]))
        language = language_of(self.file.path)
        tables = [language.rules, language.list_rules] if self._may_hold_list else [language.rules]
        names = []
        for table in tables:
            if found := table.match(self.raw[number][1:]):
                names += [found.name, found.written_name]
                names += [name for name, _ in split_list(found.list)] if found.list else []
        return names

    @cached_property
    def _may_hold_list(self) -> bool:
        cue = language_of(self.file.path).list_cue
        return bool(cue and re.search(cue, self.file.hunks))

    def _declared_names(self, side: str) -> dict[int, str]:
        if side not in self._names_by_line:
            last_first = reversed(self.declarations(side))
            self._names_by_line[side] = {d.line: d.name for d in last_first if d.kind not in _NOT_DECLARING}
        return self._names_by_line[side]

    @cached_property
    def declared_in_context(self) -> set[str | None]:
        return {self.declares(at) for at, line in enumerate(self.raw) if line.startswith(" ") and "(" in line}

    def marks(self, wanted: Sequence[int]) -> Mapping[int, str]:
        """`wanted` must hold every changed line that equals one in it."""
        if self.file.only_moved:
            return dict.fromkeys(wanted, Mark.CANCELLED)
        if self.file.rendering and self.file.is_generated:
            return {at: self.file.rendering.marks[at] for at in wanted}
        if CLIP not in self.file.hunks:
            marks = self._cancel(wanted)
            # Otherwise the lines around them decide which of several equal lines are left over.
            if len(set(marks.values())) == 1:
                return marks
        return {at: self.all_marks[at] for at in wanted}

    @cached_property
    def all_marks(self) -> Mapping[int, str]:
        if self.file.is_generated or self.file.only_moved:
            return self.marks(self.changed)
        return self._cancel(self.changed)

    def _key(self, number: int) -> str:
        return " ".join(self.written(number).split())

    def _cancel(self, numbers: Sequence[int]) -> dict[int, str]:
        keys = {at: self._key(at) for at in numbers}
        if "\ufffd" in self.file.hunks:
            # It stands for bytes that could not be decoded, so two such lines are not known to be equal.
            keys |= {at: self.side(at) + key for at, key in keys.items() if "\ufffd" in key}
        marks = cancel(self.raw, keys, may_cancel_clipped=lambda _: False)
        marks.update({at: Mark.AMBIGUOUS for at in self.file.ambiguous_lines if at in marks})
        return marks

    def in_one_edit(self, first: int, second: int) -> bool:
        """Whether no unchanged line stands between two changed ones."""
        return self._edit_starts[first] == self._edit_starts[second]

    @cached_property
    def _edit_starts(self) -> dict[int, int]:
        """For each changed line, the first of its run of changed lines."""
        starts: dict[int, int] = {}
        for at in self.changed:
            earlier = at - 2 if self.raw[at - 1].startswith("\\") else at - 1
            starts[at] = starts.get(earlier, at)
        return starts

    def block(self, number: int) -> Block:
        return self._blocks[number]

    @cached_property
    def _blocks(self) -> dict[int, Block]:
        blocks: dict[int, Block] = {}
        for at, start in self._edit_starts.items():
            block = blocks[at] = blocks.get(start) or Block(start, [], [])
            if self.all_marks[at] in SURE + DOUBTFUL:
                (block.removed if self.raw[at][0] == "-" else block.added).append(at)
        return blocks

    def opposite(self, number: int, most: int) -> list[int]:
        """The lines of the block's other side that stand at about the same place as this one."""
        _, removed, added = self.block(number)
        own, other = (removed, added) if self.side(number) == "-" else (added, removed)
        start = max(0, bisect_left(own, number) * len(other) // len(own) - most // 2)
        return other[start : start + most]

    def excerpt(self, number: int, around: int = 0, text: str | None = None) -> str:
        """The line's text, shortened around a position, with an ellipsis wherever some is missing."""
        text = self.text(number) if text is None else text
        return shorten(text + _ELLIPSIS if self.is_clipped(number) else text, around)


def as_mailed(file: FileChange) -> FileChange:
    """A page that was compared by its paragraphs, with its own lines instead, all of them noise."""
    if not (file.rendering and file.is_built_page):
        return file
    marks = "".join(
        Mark.CANCELLED if line[:1] in ("+", "-") else Mark.CONTEXT for line in file.hunks.split("\n")
    )
    return file._replace(rendering=file.rendering._replace(text="", marks=marks, hunks=""))


def shorten(text: str, around: int = 0, width: int = EXCERPT_CHARACTERS) -> str:
    if len(text) <= width:
        return text
    start = max(0, min(around - width // 3, len(text) - width))
    part = text[start : start + width]
    part = _ELLIPSIS + part[1:] if start else part
    return part[:-1] + _ELLIPSIS if start + width < len(text) else part
