"""The blocks that enclose a line, found by indentation, since the depth of braces is unknown in a fragment.

A line opens a block, which lasts until a line that is indented no further. After a gap between hunks, only
the top-level block is known, from the hunk's heading.
"""

import re
from typing import NamedTuple

from indexer.code.languages import language_of
from indexer.code.rules import Holds, Kind, Matched

HIDDEN = "?"
"""Stands in a scope for an enclosing level that the hunks do not show."""

_USUAL_STEP = 4
# Headings from inside a class: a label, or a method as git gives it with `diff=python`.
_MEMBER_HEADING = r"(?:public|protected|private):|(?:async )?def \w+\((?:self|cls)\b"
# With `diff=java`, a heading can be a nested class. One beside the file's own class has none of these.
_NESTED_HEADING = ("public ", "protected ", "private ", "static ")


class OpenBlock(NamedTuple):
    indent: int
    holds: Holds
    scope: tuple[str, ...] = ()
    opener: Matched | None = None
    is_before_gap: bool = False
    """Lines were skipped since it opened, and they may have opened more blocks."""


FILE = OpenBlock(-1, Holds.ITEMS)
UNKNOWN = OpenBlock(0, Holds.UNKNOWN, (HIDDEN,))


class Blocks:
    def __init__(self, path: str, step: int | None) -> None:
        """`step` is by how much the file indents a block, if that is known."""
        self.open = [FILE]
        self._language = language_of(path)
        self._stem = path.rpartition("/")[2].partition(".")[0]
        self._step = step

    def close(self, indent: int) -> OpenBlock | None:
        """Ends the blocks that a line at this indent is outside of, and returns the outermost of them."""
        closed = None
        while self.open[-1].indent >= indent:
            closed = self.open.pop()
        return closed

    def body_indent(self) -> tuple[str, ...]:
        """What the lines of a function's body start with, if one is open. Most lines need no other look."""
        block = self.open[-1]
        if block.holds is not Holds.CODE:
            return ()
        return " " * (block.indent + 1), "\t" * (block.indent // _USUAL_STEP + 1)

    def parent(self, indent: int) -> OpenBlock:
        block = self.open[-1]
        if not block.is_before_gap or block.holds == Holds.CODE:
            return block
        kind = block.opener.rule.kind if block.opener else None
        # In doubt, a member must not pass for a function of the namespace.
        step = self._step or (2 if kind == Kind.NAMESPACE else _USUAL_STEP)
        if indent <= block.indent + step or kind == Kind.IMPORT:
            return block
        scope = block.scope if block.scope[-1:] == (HIDDEN,) else (*block.scope, HIDDEN)
        return OpenBlock(block.indent, Holds.UNKNOWN, scope)

    def skip_gap(self, heading: str, is_same_block: bool) -> None:
        top = self._from_heading(heading)
        if is_same_block and top.holds == Holds.MEMBERS and len(self.open) > 1:
            # The heading is from the old file, so it does not know of a new name or a new class.
            seen = self.open[1]
            if seen.indent == 0 and seen.holds == Holds.MEMBERS:
                top = seen
        self.open = [FILE, top._replace(is_before_gap=True)]

    def _from_heading(self, heading: str) -> OpenBlock:
        if re.match(self._language.rules.code_heading, heading):
            return OpenBlock(0, Holds.CODE)
        found = self._language.rules.match(heading)
        if self._language.file_declares_stem and not (found and self._is_top_class(found, heading)):
            return OpenBlock(0, Holds.MEMBERS, (self._stem,))
        if re.match(_MEMBER_HEADING, heading):
            return OpenBlock(0, Holds.MEMBERS, (HIDDEN,))
        return opened_by(found, heading, FILE) if found else UNKNOWN

    def _is_top_class(self, found: Matched, heading: str) -> bool:
        is_class = found.rule.kind in (Kind.CLASS, Kind.ENUM)
        return is_class and (found.name == self._stem or not heading.startswith(_NESTED_HEADING))


def opened_by(found: Matched, line: str, parent: OpenBlock) -> OpenBlock:
    if found.rule.holds == Holds.SIBLINGS:
        return OpenBlock(indent_of(line), parent.holds, parent.scope, found)
    scope = parent.scope
    if found.rule.kind in (Kind.CLASS, Kind.ENUM, None):
        is_named_at_end = not found.name and "typedef" in line
        scope += (HIDDEN,) if is_named_at_end else found.parts
    return OpenBlock(indent_of(line), found.rule.holds, scope, found)


def indent_of(line: str) -> int:
    if "\t" in line:
        line = line.expandtabs(_USUAL_STEP)
    return len(line) - len(line.lstrip())
