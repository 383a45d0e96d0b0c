"""Finds a symbol or literal text in lines, and says which index terms a commit needs to hold it."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

lazy import re2  # it scans at three times the speed of `re`, and without the GIL

from indexer.index.interface import MANY_TERMS, AnyOf, Field, Index, Prefilter
from indexer.index.words import ESCAPES, WORD_CHARACTER, find_plain_terms, fold, follows_escape, joins_word

Span = tuple[int, int]
MOST_ALTERNATIVES = 1000
"""Past this many terms, looking each up costs more than judging the commits that they would rule out."""

_NAME_WITH_STAR = re.compile(r"(?=.*\w)(?=.*\*)[\w.:*/()-]+")
_STAR = "zq0star0qz"  # stands in for `*` while the query is split into words
_AFTER_ESCAPE = "|".join(f"(?<={escape})" for escape in ESCAPES)


class Matcher(Protocol):
    @property
    def prefilter(self) -> Prefilter | None:
        """None when the index's terms already tell enough."""

    def may_match(self, text: str) -> bool:
        """A quick test on many lines at once, markers and all. Never wrongly False."""

    def possible_lines(self, text: str) -> list[int]:
        """The same test, giving the numbers of the lines that pass."""

    def spans(self, line: str) -> list[Span]: ...

    def required_terms(self, index: Index, fields: Sequence[Field]) -> list[AnyOf]: ...


class TextMatcher:
    """Literal text that starts and ends at the edges of words. In a name, `*` is any part of a word."""

    def __init__(self, text: str, *, case_sensitive: bool) -> None:
        self._text = text
        self._case_sensitive = case_sensitive
        self._wild = "*" in text and _NAME_WITH_STAR.fullmatch(text) is not None
        self._pieces = re.split(r"\*+", text) if self._wild else text.split()
        self._starts_word, ends_word = (edge.isascii() and joins_word(edge) for edge in (text[0], text[-1]))
        self._end = r"\b" if ends_word else ""
        source = _wildcard_pattern(self._pieces) if self._wild else self._literal_pattern()
        # With ASCII rules for ASCII text, lower-casing bytes is all the folding that a quick test needs.
        flags = (re.ASCII if text.isascii() else 0) | (0 if case_sensitive else re.IGNORECASE)
        self._pattern = re.compile(source, flags)
        longest = max(self._pieces, key=len)
        self._anchor = longest if case_sensitive else fold(longest)

    def _literal_pattern(self) -> str:
        first, *others = map(re.escape, self._pieces)
        if self._starts_word and self._text.isascii():
            # Most false starts then never reach `spans`' own loop. Looking back only after the word has
            # matched is several times as quick as looking at each character.
            after_escape = "|".join(f"(?<={escape}{first})" for escape in ESCAPES)
            first += rf"(?:(?<!\w{first})|{after_escape})"
        return r"(?u:\s)++".join([first, *others]) + (self._end if self._text.isascii() else "")

    @cached_property
    def prefilter(self) -> Prefilter | None:
        text = self._text
        if text.isidentifier() or not (self._case_sensitive or text.isascii()):
            return None
        pieces = [re.escape(piece.encode()) for piece in self._pieces]
        whole = (rb"[\w\x80-\xff]*" if self._wild else rb"[\s\v\x1c-\x1f\x80-\xff]+").join(pieces)
        # RE2 is several times as fast on a pattern that starts with a literal, so that one goes first.
        quick = self._scanner(max(pieces, key=len) if self._wild else whole)
        start = rf"(?:\b|{'|'.join(ESCAPES)})" if self._starts_word else ""  # RE2 cannot look behind
        strict = self._scanner(start.encode() + whole + self._end.encode())
        return lambda data: quick(data) and strict(data)

    def _scanner(self, pattern: bytes) -> Prefilter:
        options = re2.Options()
        options.case_sensitive, options.encoding = self._case_sensitive, re2.Options.Encoding.LATIN1
        options.log_errors = False
        scan: Prefilter = re2.compile(pattern, options).search
        return scan

    def may_match(self, text: str) -> bool:
        return bool(self.prefilter(text.encode())) if self.prefilter else self._anchor in self._compared(text)

    def possible_lines(self, text: str) -> list[int]:
        anchor = self._anchor
        return [at for at, line in enumerate(self._compared(text).split("\n")) if anchor in line]

    def _compared(self, text: str) -> str:
        if self._case_sensitive:
            return text
        return text.encode().lower().decode() if self._text.isascii() and not text.isascii() else fold(text)

    def spans(self, line: str) -> list[Span]:
        spans = []
        found = self._pattern.search(line)
        while found:
            start, end = found.span()
            starts_inside = _splits_word(line, start) and not follows_escape(line, start)
            if starts_inside or _splits_word(line, end):
                end = start + 1
            else:
                spans.append((start, end))
            found = self._pattern.search(line, end)
        return spans

    def required_terms(self, index: Index, fields: Sequence[Field]) -> list[AnyOf]:
        text = re.sub(r"\*+", _STAR, self._text) if self._wild else self._text
        groups: list[AnyOf | None] = []
        for term in (term.decode() for term in sorted(find_plain_terms(text))):
            if self._wild and _STAR in term:
                if "." not in term:
                    groups.append(words_like(index, fields, term.split(_STAR), exact=self._case_sensitive))
            elif self._case_sensitive:
                groups.append([(field, term) for field in fields])
            else:
                groups.append([(field, word) for field in fields for word in index.spellings(field, term)])
        return [group for group in groups if group is not None]


def words_like(
    index: Index, fields: Sequence[Field], pieces: Sequence[str], *, exact: bool = False
) -> AnyOf | None:
    """Indexed words made of these pieces with anything between. None when that would not narrow."""
    longest = max(pieces, key=len)
    if len(longest) < 3 or "".join(pieces).isdigit():  # the index shortens numbers
        return None
    same = str if exact else fold
    shape = re.compile(_joined([same(piece) for piece in pieces], "[^.]"))
    words = [(field, word) for field in fields for word in index.vocabulary(field, longest, whole=False)]
    if len(words) >= MANY_TERMS:
        return None
    group = [(field, word) for field, word in words if shape.fullmatch(same(word))]
    return group if len(group) <= MOST_ALTERNATIVES else None


def _wildcard_pattern(pieces: Sequence[str]) -> str:
    character = f"(?u-i:{WORD_CHARACTER})"
    at_word_start = not pieces[0] or joins_word(pieces[0][0])
    return (f"(?:(?<!{character})|{_AFTER_ESCAPE})" if at_word_start else "") + _joined(pieces, character)


def _joined(pieces: Sequence[str], character: str) -> str:
    """Inner pieces commit to their first place, so that many stars cannot make matching slow."""
    first, *inner, last = map(re.escape, pieces)
    return first + "".join(f"(?>{character}*?{piece})" for piece in inner) + f"{character}*{last}"


def _splits_word(line: str, at: int) -> bool:
    return at > 0 and joins_word(line[at - 1]) and joins_word(line[at : at + 1])
