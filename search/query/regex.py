"""Regular expressions on RE2, which takes linear time whatever the pattern."""

import re
import warnings
from collections.abc import Iterable, Sequence
from re import _constants as syntax  # type: ignore[attr-defined]
from re import _parser as python_parser  # type: ignore[attr-defined]
from typing import Any

import re2

from indexer.errors import BadQuery
from indexer.index.interface import AnyOf, Field, Index, Prefilter
from indexer.index.words import fold
from search.query.matcher import Span, words_like

_FRAGMENT = re.compile(r"[a-z0-9_]{3,}")
_NEEDS_LINE_EDGES = re.compile(r"(?<!\[)\^|\$|\\[AzB]|\\\[\^")
_ESCAPE = re.compile(r"\\[pP]\{[^}]*\}|\\[pP].|\\.|\(\?P?<\w+>|\(\?[imsU-]+")


def has_capital(pattern: str) -> bool:
    """For smart case, where `\\S` is no capital."""
    return any(character.isupper() for character in _ESCAPE.sub("", pattern))


class RegexMatcher:
    def __init__(self, pattern: str, *, case_sensitive: bool) -> None:
        options = re2.Options()
        options.case_sensitive = case_sensitive
        options.log_errors = False
        options.never_capture = True
        try:
            self._pattern = re2.compile(pattern, options)
        except re2.error as error:
            reason = (
                error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else error.args[0]
            )
            raise BadQuery(f"bad regular expression (RE2 syntax): {reason}") from None
        self._required = _required_fragments(pattern)
        self.prefilter: Prefilter | None = None
        if not _NEEDS_LINE_EDGES.search(pattern):
            self.prefilter = re2.compile(pattern.encode(), options).search

    def may_match(self, text: str) -> bool:
        if self.prefilter:
            return bool(self.prefilter(text.encode()))
        folded = fold(text) if self._required else ""
        return all(any(fragment in folded for fragment in choice) for choice in self._required)

    def possible_lines(self, text: str) -> list[int]:
        return [at for at, line in enumerate(text.split("\n")) if self.may_match(line)]

    def spans(self, line: str) -> list[Span]:
        return [found.span() for found in self._pattern.finditer(line) if found.end() > found.start()]

    def required_terms(self, index: Index, fields: Sequence[Field]) -> list[AnyOf]:
        groups: list[AnyOf] = []
        for choice in self._required:
            words = [words_like(index, fields, ["", fragment, ""]) for fragment in choice]
            if None not in words:
                groups.append([term for group in words for term in group or ()])
        return groups


def _required_fragments(pattern: str) -> list[set[str]]:
    """Sets of word fragments, of each of which every match holds one.

    RE2's binding hides its parse tree, so Python's parser stands in where the two syntaxes agree.
    """
    if "[:" in pattern:
        return []
    try:
        with warnings.catch_warnings(action="ignore"):
            return _in_sequence(python_parser.parse(pattern))
    except re.error, RecursionError, OverflowError:
        return []


def _in_sequence(nodes: Iterable[tuple[Any, Any]]) -> list[set[str]]:
    required = []
    literal = ""
    for kind, value in nodes:
        literal += chr(value) if kind is syntax.LITERAL else " "
        if kind is syntax.SUBPATTERN or (kind in (syntax.MAX_REPEAT, syntax.MIN_REPEAT) and value[0] > 0):
            required += _in_sequence(value[-1])
        elif kind is syntax.BRANCH:
            branches = [_in_sequence(branch) for branch in value[1]]
            if all(branches):
                required.append(set().union(*(branch[0] for branch in branches)))
    fragments = sorted(_FRAGMENT.findall(fold(literal)), key=len, reverse=True)
    return [{fragment} for fragment in fragments] + required
