"""Finds a symbol or literal text in lines, and says which index terms a commit needs to hold it."""

import re
from collections.abc import Sequence
from typing import Protocol

from indexer.index.interface import AnyOf, Field, Index
from indexer.words import WORD_CHARACTER, find_terms, fold, joins_word

Span = tuple[int, int]
MOST_ALTERNATIVES = 3000
"""Past this many terms, looking each up costs more than judging the commits that they would rule out."""

_NAME_WITH_STAR = re.compile(r"(?=.*\w)(?=.*\*)[\w.:*/()-]+")
_STAR = "zq0star0qz"  # stands in for `*` while the query is split into words


class Matcher(Protocol):
    def may_match(self, text: str) -> bool:
        """A quick test on many lines at once, markers and all. Never wrongly False."""

    def spans(self, line: str) -> list[Span]: ...

    def required_terms(self, index: Index, fields: Sequence[Field]) -> list[AnyOf]: ...


class TextMatcher:
    """Literal text that starts and ends at the edges of words. In a name, `*` is any part of a word."""

    def __init__(self, text: str, *, case_sensitive: bool) -> None:
        self._text = text
        self._case_sensitive = case_sensitive
        self._wild = _NAME_WITH_STAR.fullmatch(text) is not None
        pieces = re.split(r"\*+", text) if self._wild else text.split()
        source = _wildcard_pattern(pieces) if self._wild else r"\s++".join(map(re.escape, pieces))
        self._pattern = re.compile(source, 0 if case_sensitive else re.IGNORECASE)
        longest = max(pieces, key=len)
        self._anchor = longest if case_sensitive else fold(longest)

    def may_match(self, text: str) -> bool:
        return self._anchor in (text if self._case_sensitive else fold(text))

    def spans(self, line: str) -> list[Span]:
        spans = []
        found = self._pattern.search(line)
        while found:
            start, end = found.span()
            if _splits_word(line, start) or _splits_word(line, end):
                end = start + 1
            else:
                spans.append((start, end))
            found = self._pattern.search(line, end)
        return spans

    def required_terms(self, index: Index, fields: Sequence[Field]) -> list[AnyOf]:
        text = re.sub(r"\*+", _STAR, self._text) if self._wild else self._text
        groups: list[AnyOf] = []
        for term in (term.decode() for term in sorted(find_terms(text))):
            if not (self._wild and _STAR in term):
                groups.append([(field, term) for field in fields])
            elif "." not in term and (group := words_like(index, fields, term.split(_STAR))) is not None:
                groups.append(group)
        return groups


def words_like(index: Index, fields: Sequence[Field], pieces: Sequence[str]) -> AnyOf | None:
    """Indexed words made of these pieces with anything between. None when that would not narrow."""
    longest = max(pieces, key=len)
    if len(longest) < 2 or "".join(pieces).isdigit():  # the index shortens numbers
        return None
    shape = re.compile(_joined(pieces, "[^.]"))
    group = [
        (field, word)
        for field in fields
        for word in index.vocabulary(field, longest)
        if shape.fullmatch(word)
    ]
    return group if len(group) <= MOST_ALTERNATIVES else None


def _wildcard_pattern(pieces: Sequence[str]) -> str:
    character = f"(?-i:{WORD_CHARACTER})"
    at_word_start = not pieces[0] or joins_word(pieces[0][0])
    return (f"(?<!{character})" if at_word_start else "") + _joined(pieces, character)


def _joined(pieces: Sequence[str], character: str) -> str:
    """Inner pieces commit to their first place, so that many stars cannot make matching slow."""
    first, *inner, last = map(re.escape, pieces)
    return first + "".join(f"(?>{character}*?{piece})" for piece in inner) + f"{character}*{last}"


def _splits_word(line: str, at: int) -> bool:
    return at > 0 and joins_word(line[at - 1]) and joins_word(line[at : at + 1])
