"""What a rule for one line of source is, and how a table of rules is matched."""

import re
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from functools import cached_property
from itertools import groupby
from typing import NamedTuple


class Kind(StrEnum):
    CLASS = auto()
    """Also a struct, interface, trait, record, object or union."""
    ENUM = auto()
    TYPE = auto()
    """An alias or typedef."""
    FUNCTION = auto()
    METHOD = auto()
    CONSTRUCTOR = auto()
    CONSTANT = auto()
    """Also an enumerator."""
    VARIABLE = auto()
    FIELD = auto()
    MACRO = auto()
    IMPORT = auto()
    NAMESPACE = auto()
    OBJECT = auto()
    """A name that a page documents."""


class Holds(Enum):
    """What the lines indented below a line are."""

    CODE = auto()
    """Statements or a value: nothing in them is declared to the outside."""
    MEMBERS = auto()
    ITEMS = auto()
    """Functions that are not methods, though their block has a name, as in a Rust `mod`."""
    SIBLINGS = auto()
    """They count as if they were not indented, as under a Python `if`."""
    LIST = auto()
    """Bare names: enumerators, or the rest of an import."""
    UNKNOWN = auto()


class Rule(NamedTuple):
    """`pattern` is matched after the indent, and must not match a line end. It can have these groups:

    name    the declared name
    owner   what qualifies it: `Gear::` in `void Gear::turn(`
    list    more names, with commas between them
    target  what an alias stands for, or where an import is from
    """

    kind: Kind | None
    """None for a line that only opens a block."""
    pattern: str
    holds: Holds = Holds.CODE
    deepest: int = 40
    """The largest indent. A pattern that locals match too needs a small one, to keep them out of the index."""
    needs_scope: bool = False
    """A local or a statement can look the same, so it counts only where the enclosing block is known."""


class Matched(NamedTuple):
    rule: Rule
    name: str
    owner: str
    list: str
    target: str


LONGEST_LINE = 400
"""Longer lines are data. They are not tried, which bounds the time that any pattern takes on a line."""

_GROUP = re.compile(r"\(\?P<(\w+)>")
_NOT_NAMES = re.compile(r""""[^"]*"|'[^']*'|/\*.*?\*/|//.*|#.*|\([^()]*\)|\{[^{}]*\}|<[^<>]*>""")
_LISTED = re.compile(r"(?:^|,)[\s*&]*+([^\W\d][\w.:]*+)(?: as (\w+))?\s*(?=$|[,=;(){}\[\\\0])")


class RuleTable:
    """Rules as one pattern, in which the first that fits wins. It is compiled on first use."""

    def __init__(self, *rules: Rule) -> None:
        self.rules = rules

    def match(self, line: str) -> Matched | None:
        found = self._for_line.match(line)
        return self._read(found) if found else None

    def match_changed(self, hunks: str) -> Iterator[Matched]:
        return map(self._read, self._for_hunks.finditer("\n" + hunks))

    def _read(self, found: re.Match[str]) -> Matched:
        rule, groups = self._groups[found.lastgroup]
        name, owner, names, target = found.group(*groups)
        return Matched(rule, name or "", owner or "", names or "", target or "")

    @cached_property
    def _groups(self) -> dict[str | None, tuple[Rule, list[str]]]:
        table: dict[str | None, tuple[Rule, list[str]]] = {}
        for number, rule in enumerate(self.rules):
            own = _GROUP.findall(rule.pattern)
            groups = [f"{group}{number}" if group in own else "nothing" for group in Matched._fields[1:]]
            table[f"rule{number}"] = rule, groups
        return table

    @cached_property
    def _for_line(self) -> re.Pattern[str]:
        return re.compile(self._joined())

    @cached_property
    def _for_hunks(self) -> re.Pattern[str]:
        return re.compile(rf"\n[-+]{self._joined()}", re.MULTILINE)

    def _joined(self) -> str:
        choices = []
        for deepest, run in groupby(enumerate(self.rules), lambda pair: pair[1].deepest):
            patterns = "|".join(_numbered(rule.pattern, number) for number, rule in run)
            choices.append(rf"[ \t]{{0,{deepest}}}+(?=\S)(?:{patterns})")
        choices.append("(?!)(?P<nothing>)")  # never matches, and stands in for the groups that a rule lacks
        return rf"(?!.{{{LONGEST_LINE}}})(?:{'|'.join(choices)})"


def _numbered(pattern: str, number: int) -> str:
    """Groups need names of their own. The empty one at the end tells which rule matched."""
    renamed = _GROUP.sub(rf"(?P<\g<1>{number}>", pattern)
    return f"(?:{renamed})(?P<rule{number}>)"


def split_list(text: str) -> list[tuple[str, str]]:
    """(name, what it stands for): `a = f(1, 2), b as c` gives (a, a) and (c, b)."""
    count = 1
    while count:  # brackets nest
        text, count = _NOT_NAMES.subn("", text)
    names = []
    for written, alias in _LISTED.findall(text):
        if not alias:
            written = written.partition(".")[0]  # `import os.path` binds `os`
        names.append((alias or written.rpartition("::")[2], written))
    return names
