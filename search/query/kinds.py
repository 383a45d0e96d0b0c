"""A query's text can be a symbol, a path or a hash. Each kind's lookup picks commits and judges them."""

import re
from collections.abc import Iterator, Sequence
from typing import Protocol

from indexer import limits
from indexer.errors import BadQuery
from indexer.index.interface import HASH_PREFIX, AnyOf, Field, Index
from indexer.model import Commit, Extent, FileChange, same_hash
from search.present.safe_text import encodable
from search.query.matcher import Matcher, TextMatcher
from search.query.messages import Reference, find_reference
from search.query.pasted_errors import Missing, missing_in_error
from search.query.paths import PathLookup, find_paths, is_at_url, is_url
from search.query.query import Query
from search.query.repositories import Repositories
from search.verdicts.file import judge_file
from search.verdicts.finding import Finding
from search.verdicts.moves import with_moves_between_files
from search.verdicts.rule import Verdict
from search.verdicts.symbol import judge_symbol
lazy from search.query.regex import RegexMatcher, has_capital  # only this kind of query pays for RE2

# A bare hash, a built-from revision, or the address of a commit on the web.
_HASH = re.compile(r"(?:\S*(?:@|/commits?/|[;?]h=))?([0-9a-f]{4,64}|r\d{1,12})(?:[#?/]\S*)?", re.IGNORECASE)


class Lookup(Protocol):
    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        """Terms that a commit needs; with `noise`, also for a finding that is noise."""

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        """Findings, each with its file's place in the commit."""


class EveryFile:
    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        return []

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        return enumerate(map(judge_file, commit.files))


class SymbolLookup:
    def __init__(self, index: Index, query: Query) -> None:
        self._index = index
        self._matcher = make_matcher(query)
        self.prefilter = self._matcher.prefilter

    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        return self._matcher.required_terms(self._index, (Field.CHANGED, Field.NOISE)[: 1 + noise])

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        files = commit.own_files
        judged = ((at, judge_symbol(file, self._matcher)) for at, file in enumerate(files))
        found = {at: finding for at, finding in judged if finding}
        return zip(found, with_moves_between_files(list(found.values()), files), strict=True)


class CommitLookup:
    """Whole commits: those of a pull request or a ticket, or all that the filters leave."""

    def __init__(self, reference: Reference | None = None) -> None:
        self.reference = reference

    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        return (self.reference.groups or [[]]) if self.reference else []

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        is_named = not self.reference or self.reference.names(commit)
        return _judge_whole(commit) if is_named else iter(())


def _judge_whole(commit: Commit) -> Iterator[tuple[int, Finding]]:
    """A commit with no file of its own still has a finding."""
    yield from enumerate(map(judge_file, commit.own_files))
    if not commit.own_files:
        known = commit.extent == Extent.LISTED or commit.is_merge
        yield -1, Finding(FileChange("", complete=known), Verdict.CHANGED if known else Verdict.UNKNOWN)


class HashLookup:
    """A commit's own hash, the revision that it was built from, or one of its blobs."""

    def __init__(self, index: Index, digits: str) -> None:
        self._digits = digits.lower()
        start = self._digits[:HASH_PREFIX]
        known = (index.spellings if len(start) == HASH_PREFIX or "r" in start else index.vocabulary)(
            Field.HASH, start
        )
        self.terms = [(Field.HASH, term) for term in known if self._same(term) or term == start]

    def groups(self, *, noise: bool) -> Sequence[AnyOf]:
        return [self.terms]

    def names(self, commit: Commit) -> bool:
        return self._same(commit.hash) or self._same(commit.revision)

    def judge(self, commit: Commit) -> Iterator[tuple[int, Finding]]:
        if self.names(commit):
            yield from _judge_whole(commit)
            return
        for at, file in enumerate(commit.own_files):
            if self._same(file.old_blob) or self._same(file.new_blob):
                yield at, judge_file(file)

    def _same(self, digits: str) -> bool:
        """Either may be the shorter, since mail abbreviates too."""
        return same_hash(self._digits, digits) or (
            len(digits) >= HASH_PREFIX and same_hash(digits, self._digits)
        )


def hash_lookup(index: Index, text: str) -> HashLookup | None:
    found = _HASH.fullmatch(text.strip())
    return HashLookup(index, found[1]) if found else None


def read_error(query: Query) -> tuple[Query, Missing | None]:
    """A pasted error stands for the name in it, in its own letter case."""
    may_be_error = query.text and not query.regex and query.read_as is None
    missing = missing_in_error(query.text or "") if may_be_error else None
    if not missing:
        return query, None
    return query._replace(text=missing.name, case_sensitive=query.case_sensitive is not False), missing


def error_notes(missing: Missing | None) -> list[str]:
    if not missing:
        return []
    caveat = " Its parameters are not compared: see the changes to its declaration." * missing.has_parameters
    return [f"Read as {missing.name}, the name in that error.{caveat}"]


def reference_notes(lookups: Sequence[Lookup]) -> list[str]:
    references = (lookup.reference for lookup in lookups if isinstance(lookup, CommitLookup))
    return [note for reference in references if reference for note in reference.notes]


def similar_path_notes(text: str, lookups: Sequence[Lookup]) -> list[str]:
    paths = [path for lookup in lookups if isinstance(lookup, PathLookup) for path in lookup.paths]
    if not paths or not is_url(text) or any(is_at_url(path, text) for path in paths):
        return []
    return [f"No page with that URL's whole path is held, only the similar {min(paths)}."]


def find_lookups(index: Index, query: Query, repositories: Repositories) -> list[Lookup]:
    """Where two lookups find the same file, the earlier one's finding stands."""
    if query.text is None:
        return [CommitLookup() if query.read_as == "commit" else EveryFile()]
    text = checked_text(query)
    if query.regex:
        return [SymbolLookup(index, query)]
    lookups: list[Lookup] = []
    reference = find_reference(index, repositories, text) if query.read_as in (None, "commit") else None
    if query.read_as == "commit":
        named = hash_lookup(index, text) or (CommitLookup(reference) if reference else None)
        if not named and repositories.has_tag(text):
            raise BadQuery(f'{text} is a tag; "dsearch changes {text}" tells what changed in it')
        if not named:
            raise BadQuery(f"{text!r} is not a hash of at least 4 digits, a revision like r123, nor #123")
        return [named]
    if reference and reference.groups:
        lookups.append(CommitLookup(reference))
    may_be_hash = query.read_as is None and (len(text) >= HASH_PREFIX or text[0] in "rR")
    if may_be_hash and (hashed := hash_lookup(index, text)) and hashed.terms:
        lookups.append(hashed)
    if query.read_as != "symbol":
        paths = find_paths(index, text, case_sensitive=is_case_sensitive(query))
        lookups += [PathLookup(index, repositories, paths)] if paths else []
    if query.read_as != "page":
        lookups.append(SymbolLookup(index, query))
    return lookups


def make_matcher(query: Query) -> Matcher:
    text = checked_text(query)
    if not query.regex:
        return TextMatcher(text, case_sensitive=is_case_sensitive(query))
    sensitive = has_capital(text) if query.case_sensitive is None else query.case_sensitive
    return RegexMatcher(text, case_sensitive=sensitive)


def is_case_sensitive(query: Query) -> bool:
    if query.case_sensitive is None:
        return any(character.isupper() for character in query.text or "")
    return query.case_sensitive


def checked_text(query: Query) -> str:
    text = encodable(query.text or "")
    if len(text) > limits.QUERY_CHARACTERS:
        raise BadQuery(f"the query is past the length limit of {limits.QUERY_CHARACTERS:,} characters")
    if not text.strip():
        raise BadQuery("the query is empty; give a symbol, a page or a hash")
    if query.regex and query.read_as not in (None, "symbol"):
        raise BadQuery("a regular expression searches changed lines; a path filter chooses the files")
    return text if query.regex else text.strip()
