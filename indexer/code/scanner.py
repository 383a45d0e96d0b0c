"""Reads one side of a file, stretch by stretch, and keeps the matches that their context bears out.

The innermost block around a line decides what the line can declare, and gives its scope.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.code.blocks import FILE, HIDDEN, UNKNOWN, Blocks, OpenBlock, indent_of, opened_by
from indexer.code.languages import language_of
from indexer.code.namespaces import Namespaces
from indexer.code.prose import blank_prose
from indexer.code.rules import Holds, Kind, Matched, Trust, split_list

NEUTRAL_LINE = r"(?:public|protected|private|signals)(?: \w+)? ?:$|\{$|[)\]>]|where$|: |extends |implements "
"""Their indent says nothing: `public:`, a lone brace, `: public Part`, the `) -> int:` of a signature."""

_UNFINISHED = (",", "(", "[", "=", "\\", " :")
_FINISHED = (";", "}")
_MEMBER_KINDS = {Kind.FUNCTION: Kind.METHOD, Kind.VARIABLE: Kind.FIELD}
_CONSTANT_NAME = r"_*[A-Z][A-Z0-9_]+|k[A-Z]\w*"


class Declaration(NamedTuple):
    line: int
    """An index into the lines given."""
    name: str
    """The last part only."""
    kind: Kind
    scope: tuple[str, ...]
    """The enclosing classes and enums, outermost first, and the owner in `void Gear::turn(`."""
    namespace: tuple[str, ...] = ()
    """The enclosing C++ namespaces that were seen."""
    has_whole_namespace: bool = True
    """False when C++ text above was not seen, so that outer namespaces may be missing."""
    target: str = ""
    """What an import or an alias binds, or a page documents, as written."""


class _Line(NamedTuple):
    number: int
    written: str
    code: str
    """Without its indent, comments and strings."""
    indent: int
    previous: str
    """The code of the last line that had any."""


class Scanner:
    def __init__(self, path: str, indent_step: int | None = None, is_stripped: bool = False) -> None:
        self.found: list[Declaration] = []
        self._language = language_of(path)
        self._blocks = Blocks(path, indent_step)
        self._is_stripped = is_stripped
        self._namespaces = Namespaces()
        self._has_namespaces = any(rule.kind == Kind.NAMESPACE for rule in self._language.rules.rules)
        self._has_gap = False

    def skip_gap(self, heading: str, is_same_block: bool) -> None:
        """`heading` is from the next hunk's header. `is_same_block`: no top-level line was skipped."""
        self._has_gap = True
        self._blocks.skip_gap(heading, is_same_block)
        opener = self._blocks.open[-1].opener
        if opener and opener.rule.kind == Kind.NAMESPACE and not is_same_block:
            self._namespaces.skip_gap(opener.parts)
        else:
            self._namespaces.skip_gap(())

    def read(self, numbers: Sequence[int], lines: Sequence[str]) -> None:
        is_neutral = re.compile(NEUTRAL_LINE).match
        codes = blank_prose(self._language, lines, self._has_gap)
        previous = ""
        in_directive = False
        body_indent = self._body_indent()
        for number, written, indented in zip(numbers, lines, codes, strict=False):
            code = indented.lstrip()
            if in_directive or code.startswith("#"):
                if not in_directive:
                    self._read_directive(number, written, previous)
                in_directive = code.endswith("\\")
                previous = code if code.startswith("#ifndef") else ""
            elif code:
                if not (indented.startswith(body_indent) or is_neutral(code)):
                    self._read_line(_Line(number, written, code, indent_of(indented), previous))
                    body_indent = self._body_indent()
                if self._has_namespaces and ("{" in code or "}" in code):
                    self._namespaces.count_braces(code, written)
                previous = code

    def _body_indent(self) -> tuple[str, ...]:
        return () if self._is_stripped else self._blocks.body_indent()

    def _read_directive(self, number: int, line: str, previous: str) -> None:
        found = self._language.rules.match(line)
        if not found:
            return
        opens_file = not self.found and not self._has_gap
        is_guard = opens_file and previous == f"#ifndef {found.name}" and line.rstrip().endswith(found.name)
        if not is_guard:
            self.found.append(Declaration(number, found.name, Kind.MACRO, ()))

    def _read_line(self, line: _Line) -> None:
        if self._is_stripped:
            self._read_alone(line)
            return
        closed = self._blocks.close(line.indent)
        parent = self._blocks.parent(line.indent)
        if parent.holds == Holds.LIST and self._is_past_list(line, parent):
            parent = self._blocks.open[-1] = parent._replace(holds=Holds.MEMBERS)
        if parent.holds == Holds.LIST:
            self._read_list(line, parent)
        elif parent.holds != Holds.CODE and (closed or not line.previous.endswith(_UNFINISHED)):
            self._read_statement(line, parent, closed)

    def _read_alone(self, line: _Line) -> None:
        found = self._language.rules.match(line.written)
        if found and not line.indent and _is_credible(found, FILE):
            self._declare(line, found, FILE)
        elif found and found.rule.trust != Trust.DOUBTFUL:
            self._declare(line, found, UNKNOWN)

    def _read_statement(self, line: _Line, parent: OpenBlock, closed: OpenBlock | None) -> None:
        found = self._language.rules.match(line.written)
        if found and line.code.startswith("}"):
            self._read_name_after_block(line, found, parent, closed)
            return
        block = OpenBlock(line.indent, Holds.CODE)
        if found and _is_credible(found, parent):
            self._declare(line, found, parent)
            block = opened_by(found, line.written, parent)
            is_member = found.rule.kind in (Kind.FUNCTION, Kind.CONSTRUCTOR)
            if is_member and parent.holds == Holds.UNKNOWN and line.indent > parent.indent + 1:
                # So the block that is out of sight is a class, and its other members count too.
                self._blocks.open.append(OpenBlock(line.indent - 1, Holds.MEMBERS, parent.scope))
        elif self._language.is_documentation:
            return
        if not line.code.endswith(_FINISHED):
            self._blocks.open.append(block)

    def _read_name_after_block(
        self, line: _Line, found: Matched, parent: OpenBlock, closed: OpenBlock | None
    ) -> None:
        """`} Gear;` names the members of a `typedef struct {` above it."""
        if closed is None or closed.holds == Holds.CODE or parent.holds == Holds.UNKNOWN:
            return
        depth = len(parent.scope)
        for at in reversed(range(len(self.found))):
            scope = self.found[at].scope
            if scope[: depth + 1] != (*parent.scope, HIDDEN) or closed.scope[depth:] != (HIDDEN,):
                break
            self.found[at] = self.found[at]._replace(scope=(*parent.scope, found.name, *scope[depth + 1 :]))
        self._declare(line, found, parent)

    def _is_past_list(self, line: _Line, block: OpenBlock) -> bool:
        """A Java enum goes on with members after its constants."""
        if line.previous.endswith(";"):
            return True
        found = self._language.rules.match(line.written)
        if not found or not block.opener or block.opener.rule.kind != Kind.ENUM:
            return False
        return found.name == block.opener.name or not self._language.list_rules.match(line.written)

    def _read_list(self, line: _Line, block: OpenBlock) -> None:
        found = self._language.list_rules.match(line.written)
        if found and block.opener:
            self._declare_list(line.number, found.list, block.opener, block.scope)
            if line.code.count("(") > line.code.count(")") or line.code.endswith(("{", "=")):
                self._blocks.open.append(OpenBlock(line.indent, Holds.CODE))

    def _declare(self, line: _Line, found: Matched, parent: OpenBlock) -> None:
        kind = found.rule.kind
        if kind == Kind.NAMESPACE:
            self._declare_namespace(line.number, found)
            return
        scope = parent.scope + found.owners
        if kind and found.name:
            self._add(line.number, found.name, _exact_kind(found, kind, parent), scope, found.target)
        if found.list:
            inner = opened_by(found, line.written, parent).scope if kind == Kind.ENUM else scope
            self._declare_list(line.number, found.list, found, inner)

    def _declare_namespace(self, number: int, found: Matched) -> None:
        if found.name:
            self._add(number, found.name, Kind.NAMESPACE, ())
            self.found[-1] = self.found[-1]._replace(namespace=self._namespaces.names + found.owners)
        self._namespaces.enter(found.parts)

    def _declare_list(self, number: int, text: str, opener: Matched, scope: tuple[str, ...]) -> None:
        kind = opener.rule.kind or Kind.VARIABLE
        if kind == Kind.ENUM:
            kind = Kind.CONSTANT
        elif kind == Kind.VARIABLE and scope:
            kind = Kind.FIELD
        source = opener.target
        if source and not source.endswith((".", "::")):
            source += "."
        for name, written in split_list(text):
            self._add(number, name, kind, scope, source + written if kind == Kind.IMPORT else "")

    def _add(self, number: int, name: str, kind: Kind, scope: tuple[str, ...], target: str = "") -> None:
        is_whole = not (self._has_gap and self._has_namespaces)
        self.found.append(Declaration(number, name, kind, scope, self._namespaces.names, is_whole, target))


def _is_credible(found: Matched, parent: OpenBlock) -> bool:
    is_sure = found.rule.trust == Trust.SURE
    if parent.holds == Holds.UNKNOWN:
        return is_sure
    if found.rule.kind == Kind.IMPORT:
        return parent.holds == Holds.ITEMS
    if found.rule.kind == Kind.CONSTRUCTOR:
        return is_sure or _is_named_for_class(found, parent)
    return True


def _is_named_for_class(found: Matched, parent: OpenBlock) -> bool:
    return (parent.scope + found.owners)[-1:] == (found.name,)


def _exact_kind(found: Matched, kind: Kind, parent: OpenBlock) -> Kind:
    if kind == Kind.FUNCTION and _is_named_for_class(found, parent):
        return Kind.CONSTRUCTOR
    if kind == Kind.VARIABLE and re.fullmatch(_CONSTANT_NAME, found.name):
        return Kind.CONSTANT
    is_member = found.owner or parent.holds != Holds.ITEMS
    return _MEMBER_KINDS.get(kind, kind) if is_member else kind
