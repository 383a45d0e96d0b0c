"""Reads one side of a file, stretch by stretch, and keeps the matches that their context bears out.

Scopes come from indentation, since the depth of braces is unknown in a fragment. Each line opens a block, which
lasts until a line that is indented no further. The innermost block decides what a line can declare.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.code.languages import language_of
from indexer.code.namespaces import Namespaces
from indexer.code.prose import blank_prose
from indexer.code.rules import Holds, Kind, Matched, split_list

HIDDEN = "?"
"""Stands in a scope for an enclosing level that the hunks do not show."""

# These say nothing by their indent: `public:`, a lone brace, and the `) -> int:` that ends a signature.
NEUTRAL_LINE = r"(?:public|protected|private|signals)(?: \w+)? ?:$|\{$|[)\]>]|where\b"
_UNFINISHED = (",", "(", "[", "=", "\\")
_MEMBER_KINDS = {Kind.FUNCTION: Kind.METHOD, Kind.VARIABLE: Kind.FIELD}
_USUAL_INDENT = 4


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
    """What an import or an alias binds, as written."""


class _Block(NamedTuple):
    indent: int
    holds: Holds
    scope: tuple[str, ...] = ()
    opener: Matched | None = None
    is_before_gap: bool = False
    """Lines were skipped since it opened, and they may have opened more blocks."""


_FILE = _Block(-1, Holds.ITEMS)


class Scanner:
    def __init__(self, path: str, indent_step: int = _USUAL_INDENT) -> None:
        self.found: list[Declaration] = []
        self._language = language_of(path)
        self._stem = path.rpartition("/")[2].partition(".")[0]
        self._step = indent_step
        self._blocks = [_FILE]
        self._namespaces = Namespaces()
        self._has_namespaces = any(rule.kind == Kind.NAMESPACE for rule in self._language.rules.rules)
        self._has_gap = False

    def skip_gap(self, heading: str, is_same_block: bool) -> None:
        """`heading` is from the next hunk's header. `is_same_block`: no top-level line was skipped."""
        self._has_gap = True
        found = self._language.rules.match(heading)
        is_namespace = found is not None and found.rule.kind == Kind.NAMESPACE
        self._namespaces.skip_gap(_parts(found) if found and is_namespace and not is_same_block else ())
        outermost = self._block_of_heading(heading, found)
        if is_same_block and outermost.holds == Holds.MEMBERS and len(self._blocks) > 1:
            # The heading is from the old file, so it does not know that the class was renamed.
            seen = self._blocks[1]
            outermost = seen if seen.indent == 0 and seen.holds == Holds.MEMBERS else outermost
        self._blocks = [_FILE, outermost._replace(is_before_gap=True)]

    def _block_of_heading(self, heading: str, found: Matched | None) -> _Block:
        if self._language.file_declares_stem:
            is_own = found is not None and found.rule.kind in (Kind.CLASS, Kind.ENUM)
            if not is_own or not heading.startswith(("class", "final", "interface", "enum", "abstract")):
                if not (found and found.name == self._stem and is_own):
                    return _Block(0, Holds.MEMBERS, (self._stem,))
        if re.match(r"(?:public|protected|private):|(?:async )?def \w+\((?:self|cls)\b", heading):
            return _Block(0, Holds.MEMBERS, (HIDDEN,))
        if found:
            return _opened_by(found, 0, _FILE)
        return _Block(0, Holds.CODE) if "(" in heading else _Block(0, Holds.UNKNOWN, (HIDDEN,))

    def read(self, numbers: Sequence[int], lines: Sequence[str]) -> None:
        is_neutral = re.compile(NEUTRAL_LINE).match
        codes = blank_prose(self._language, lines, self._has_gap)
        previous = ""
        in_macro = False
        for number, written, code in zip(numbers, lines, codes, strict=True):
            text = code.lstrip()
            if in_macro or text.startswith("#"):
                if not in_macro:
                    self._read_directive(number, written, previous)
                    previous = text if text.startswith(("#ifndef", "#if !defined")) else ""
                in_macro = text.endswith("\\")
                continue
            if not text:
                continue
            if not is_neutral(text):
                self._read_line(number, written, indent_of(code), previous)
            if self._has_namespaces and ("{" in text or "}" in text):
                self._namespaces.count_braces(code, written)
            previous = text

    def _read_directive(self, number: int, line: str, previous: str) -> None:
        found = self._language.rules.match(line)
        if not found:
            return
        has_value = bool(re.match(r"\(|[ \t]+[^\s/]", line.partition(found.name)[2]))
        is_tested = previous.startswith("#") and found.name in previous
        is_named_for_file = re.search(r"_(?:H|HH|HPP|INCLUDED)_*$", found.name)
        is_guard = (is_tested and is_named_for_file) or (not has_value and is_named_for_file)
        if not is_guard:
            self.found.append(Declaration(number, found.name, Kind.MACRO, ()))

    def _read_line(self, number: int, line: str, indent: int, previous: str) -> None:
        closed = None
        while self._blocks[-1].indent >= indent:
            closed = self._blocks.pop()
        parent = self._parent(indent)
        if parent.holds == Holds.CODE:
            return
        if parent.holds == Holds.LIST and self._read_list(number, line, indent, parent, previous):
            return
        parent = self._parent(indent)
        if previous.endswith(_UNFINISHED) and closed is None:
            return
        found = self._language.rules.match(line)
        if found and line.lstrip().startswith("}") and closed and closed.opener and not closed.opener.name:
            self._name_last_type(found.name, closed)
        if found and self._is_credible(found, parent):
            self._declare(number, found, parent)
            self._blocks.append(_opened_by(found, indent, parent))
        elif self._language.is_documentation or (parent.holds == Holds.UNKNOWN and not found):
            return
        else:
            self._blocks.append(_Block(indent, Holds.CODE))

    def _parent(self, indent: int) -> _Block:
        block = self._blocks[-1]
        if block.is_before_gap and block.holds != Holds.CODE and indent > block.indent + self._step:
            if block.holds == Holds.LIST and block.opener and block.opener.rule.kind == Kind.IMPORT:
                return block
            scope = block.scope if block.scope[-1:] == (HIDDEN,) else (*block.scope, HIDDEN)
            return _Block(block.indent, Holds.UNKNOWN, scope)
        return block

    def _read_list(self, number: int, line: str, indent: int, parent: _Block, previous: str) -> bool:
        """False when the list is over: a Java enum goes on with members."""
        found = self._language.list_rules.match(line)
        is_member = not found and self._language.rules.match(line)
        if is_member or (previous.endswith(";") and not parent.is_before_gap):
            self._blocks[-1] = parent._replace(holds=Holds.MEMBERS)
            return False
        if found and parent.opener and self._is_constructor(line, parent):
            self._blocks[-1] = parent._replace(holds=Holds.MEMBERS)
            return False
        if found and parent.opener:
            self._declare_list(number, found.list or found.name, parent.opener, parent.scope)
            self._blocks.append(_Block(indent, Holds.CODE))
        return True

    def _is_constructor(self, line: str, parent: _Block) -> bool:
        return bool(parent.scope) and line.lstrip().startswith(parent.scope[-1] + "(")

    def _name_last_type(self, name: str, block: _Block) -> None:
        """`typedef struct {` gets its name only after its members."""
        depth = len(block.scope)
        for at in reversed(range(len(self.found))):
            member = self.found[at]
            if member.line <= self._unnamed_line:
                break
            self.found[at] = member._replace(scope=(*member.scope[:depth], name, *member.scope[depth:]))

    _unnamed_line = -1

    def _is_credible(self, found: Matched, parent: _Block) -> bool:
        if parent.holds == Holds.UNKNOWN and found.rule.needs_scope:
            return False
        if found.rule.kind == Kind.IMPORT:
            return not parent.scope or parent.holds == Holds.ITEMS
        if found.rule.kind == Kind.CONSTRUCTOR:
            return _is_named_for_class(found, parent)
        return True

    def _declare(self, number: int, found: Matched, parent: _Block) -> None:
        kind = found.rule.kind
        if kind is None:
            return
        if kind == Kind.NAMESPACE:
            if found.name:
                self._add(number, found.name, kind, (), "", _parts(found)[:-1])
            self._namespaces.enter(_parts(found))
            return
        scope = parent.scope + _owners(found)
        if found.name:
            self._add(number, found.name, _exact_kind(found, kind, parent), scope, found.target)
        else:
            self._unnamed_line = number - 1
        if found.list:
            inner = (*scope, found.name) if kind == Kind.ENUM and found.name else scope
            self._declare_list(number, found.list, found, inner)

    def _declare_list(self, number: int, text: str, opener: Matched, scope: tuple[str, ...]) -> None:
        kind = opener.rule.kind or Kind.VARIABLE
        if kind == Kind.ENUM:
            kind = Kind.CONSTANT
        elif kind == Kind.VARIABLE and scope:
            kind = Kind.FIELD
        for name, written in split_list(text):
            joint = "." if opener.target and not opener.target.endswith((".", "::")) else ""
            self._add(
                number, name, kind, scope, opener.target + joint + written if kind == Kind.IMPORT else ""
            )

    def _add(
        self,
        number: int,
        name: str,
        kind: Kind,
        scope: tuple[str, ...],
        target: str,
        inner: tuple[str, ...] = (),
    ) -> None:
        is_whole = not (self._has_gap and self._has_namespaces)
        self.found.append(
            Declaration(number, name, kind, scope, self._namespaces.names + inner, is_whole, target)
        )


def indent_of(line: str) -> int:
    line = line.expandtabs(_USUAL_INDENT)
    return len(line) - len(line.lstrip())


def _owners(found: Matched) -> tuple[str, ...]:
    """`Gear<T>::Tooth::` gives Gear, Tooth."""
    return tuple(re.findall(r"(\w+)(?:<.*?>)?(?:::|\.|$)", found.owner)) if found.owner else ()


def _parts(found: Matched) -> tuple[str, ...]:
    return (*_owners(found), found.name) if found.name else ()


def _opened_by(found: Matched, indent: int, parent: _Block) -> _Block:
    holds = found.rule.holds
    if holds == Holds.SIBLINGS:
        return _Block(indent, parent.holds, parent.scope)
    is_scope = found.rule.kind in (Kind.CLASS, Kind.ENUM, None)
    return _Block(indent, holds, parent.scope + (_parts(found) if is_scope else ()), found)


def _is_named_for_class(found: Matched, parent: _Block) -> bool:
    return (parent.scope + _owners(found))[-1:] == (found.name.lstrip("~"),)


def _exact_kind(found: Matched, kind: Kind, parent: _Block) -> Kind:
    if kind == Kind.FUNCTION and _is_named_for_class(found, parent):
        return Kind.CONSTRUCTOR
    if kind == Kind.VARIABLE and re.fullmatch(r"_*[A-Z][A-Z0-9_]+|k[A-Z]\w*", found.name):
        return Kind.CONSTANT
    is_member = found.owner or parent.holds != Holds.ITEMS
    return _MEMBER_KINDS.get(kind, kind) if is_member else kind
