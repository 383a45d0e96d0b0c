"""What a rule for one line of source is, and how a table of rules is matched."""

import re
from collections.abc import Iterator
from enum import Enum, StrEnum, auto
from functools import cached_property, lru_cache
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
    """The line that opened the block is out of sight."""


class Trust(Enum):
    """How much context a match needs."""

    SURE = auto()
    """It counts even where the enclosing block is out of sight."""
    LIKELY = auto()
    """It counts on a line by itself, but not where it is indented too far for the block that is in sight."""
    DOUBTFUL = auto()
    """Locals look the same, so an indented line counts only in a known block."""


class LineRule(NamedTuple):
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
    trust: Trust = Trust.SURE
    deepest: int = 40
    """The largest indent. A small one keeps locals that look the same out of the index."""


class Matched(NamedTuple):
    rule: LineRule
    name: str
    owner: str
    list: str
    target: str

    @property
    def written_name(self) -> str:
        """With its owner, where the line spells them as one: `Gear::turn`."""
        return self.owner + self.name if self.owner.endswith((".", "::")) else self.name

    @property
    def owners(self) -> tuple[str, ...]:
        """`Gear<T>::Tooth::` gives Gear, Tooth."""
        return tuple(re.findall(r"(\w+)(?:<.*?>)?(?:::|\.|$)", self.owner)) if self.owner else ()

    @property
    def parts(self) -> tuple[str, ...]:
        return (*self.owners, self.name) if self.name else ()


_REMEMBERED_LINES = 20_000
_LONGEST_LINE = 400
"""Longer lines are data. They are not tried, which bounds the time that any pattern takes on a line."""

# A `#define` is declared to the outside even in a function.
_DEEPER = r"[ \t]++(?!# *define).*"
# The rest of a function's first line, and its body on the same side.
_OWN_BODY = rf"(?:[^;}}\n]*+$(?>(?:\n(?P=side)(?:(?P=indent){_DEEPER}|\r?$))*))?"
# Both sides of a body, from where a hunk starts in it.
_REST_OF_BODY = rf".*(?>(?:\n[-+ ](?:{_DEEPER}|\r?$))*)"

_GROUP = re.compile(r"\(\?P<(\w+)>")
_NOT_NAMES = re.compile(r""""[^"]*"|'[^']*'|/\*.*?\*/|//.*|#.*|\([^()]*\)|\{[^{}]*\}|<[^<>]*>""")
_LISTED = re.compile(r"(?:^|,)[\s*&]*+([^\W\d][\w.:]*+)(?: as (\w+))?\s*(?=$|[,=;(){}\[\\\0])")


class RuleTable:
    """Rules as one pattern, in which the first that fits wins. It is compiled on first use."""

    def __init__(self, *rules: LineRule, code_heading: str = "(?!)", statement: str = "(?!)") -> None:
        """`code_heading` matches the heading of a hunk that starts in a top-level function or call.

        `statement` matches common lines that no rule needs to be tried on. It only saves time.
        """
        self.rules = rules
        self.code_heading = code_heading
        self._statement = statement
        # A line is met again on the diff's other side, and in each version of its file.
        self._remembered_match = lru_cache(_REMEMBERED_LINES)(self._match)

    def match(self, line: str) -> Matched | None:
        """A long line is not remembered: minified files would fill the memory."""
        return self._remembered_match(line) if len(line) < _LONGEST_LINE else self._match(line)

    def _match(self, line: str) -> Matched | None:
        found = self._for_line.match(line)
        return self._read(found) if found else None

    def match_changed(self, hunks: str) -> Iterator[Matched]:
        """In one pass, which steps over the bodies of functions."""
        for found in self._for_hunks.finditer("\n" + hunks):
            if found.lastgroup:
                yield self._read(found)

    def _read(self, found: re.Match[str]) -> Matched:
        rule, groups = self._groups[found.lastgroup]
        name, owner, names, target = found.group(*groups)
        return Matched(rule, name or "", owner or "", names or "", target or "")

    @cached_property
    def _groups(self) -> dict[str | None, tuple[LineRule, list[str]]]:
        table: dict[str | None, tuple[LineRule, list[str]]] = {}
        for number, rule in enumerate(self.rules):
            own = _GROUP.findall(rule.pattern)
            groups = [f"{group}{number}" if group in own else "nothing" for group in Matched._fields[1:]]
            table[f"rule{number}"] = rule, groups
        return table

    @cached_property
    def _for_line(self) -> re.Pattern[str]:
        return re.compile(self._joined(after_function=""))

    @cached_property
    def _for_hunks(self) -> re.Pattern[str]:
        changed_line = rf"(?P<side>[-+])(?=(?P<indent>[ \t]*+)[^\s/*)]){self._joined(_OWN_BODY)}"
        hunk_in_code = rf"@@ [^@\n]++@@ (?:{self.code_heading}){_REST_OF_BODY}"
        return re.compile(rf"\n(?:{changed_line}|{hunk_in_code})", re.MULTILINE)

    def _joined(self, after_function: str) -> str:
        choices = []
        for deepest, run in groupby(enumerate(self.rules), lambda pair: pair[1].deepest):
            patterns = "|".join(_numbered(rule, number, after_function) for number, rule in run)
            choices.append(rf"[ \t]{{0,{deepest}}}+(?=\S)(?:{patterns})")
        choices.append("(?!)(?P<nothing>)")  # never matches, and stands in for the groups that a rule lacks
        return rf"(?![ \t]*+(?:{self._statement})|.{{{_LONGEST_LINE}}})(?:{'|'.join(choices)})"


def _numbered(rule: LineRule, number: int, after_function: str) -> str:
    """Groups need names of their own. The empty one at the end tells which rule matched."""
    renamed = _GROUP.sub(rf"(?P<\g<1>{number}>", rule.pattern)
    body = after_function if rule.kind in (Kind.FUNCTION, Kind.CONSTRUCTOR) else ""
    return f"{renamed}{body}(?P<rule{number}>)"


def split_list(text: str) -> list[tuple[str, str]]:
    """(name, what it stands for): `a = f(1, 2), b as c` gives (a, a) and (c, b)."""
    if text.startswith(";"):
        return []
    count = 1
    while count:  # brackets nest
        text, count = _NOT_NAMES.subn("", text)
    names = []
    for written, alias in _LISTED.findall(text):
        if not alias:
            written = written.partition(".")[0]  # `import os.path` binds `os`
        names.append((alias or written.rpartition("::")[2], written))
    return names
