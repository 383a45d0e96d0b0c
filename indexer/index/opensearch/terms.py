"""Lists the index's terms. OpenSearch has no call for that, so they are aggregated from commits."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

from indexer.index.document import find_all_terms, find_facts, key_spelling
from indexer.index.interface import MANY_TERMS, Field
from indexer.index.opensearch.connection import Connection, Json
from indexer.index.opensearch.fetching import all_hits, search
from indexer.index.opensearch.mapping import (
    FRAGMENT_CHARACTERS,
    HASHED,
    LONG_TERMS,
    TIE_BREAK,
    is_too_long,
    packed_in,
)
from indexer.index.packed_commit import unpack_commit
from indexer.index.words import fold
from indexer.model import SHORTENED, path_ending

_COMMITS_PER_PROBE = 8
_ANY_SPELLING = "(\0.*)?"


def find_spellings(connection: Connection, field: Field, term: str) -> set[str]:
    """Asks a few commits at a time for keys between the known ones, so a common word costs no more."""
    folded = fold(term)
    pattern = _literal(folded) + (_ANY_SPELLING if len(folded) <= FRAGMENT_CHARACTERS else ".*")
    # The hint saves OpenSearch from first numbering all terms, which it would redo after each write.
    terms = {"field": field, "include": pattern, "size": MANY_TERMS, "execution_hint": "map"}
    keys: set[str] = set()
    while True:
        bounds = pairwise([f"{folded}\0", *sorted(keys - {folded}), f"{folded}\1"])
        gaps: list[Json] = [{"range": {field: {"gt": low, "lt": high}}} for low, high in bounds]
        gaps += [] if folded in keys else [{"term": {field: folded}}]
        reply = _aggregate(
            connection, {"bool": {"should": gaps}}, {"terms": terms}, terminate_after=_COMMITS_PER_PROBE
        )
        found = (bucket["key"] for bucket in reply["aggregations"]["keys"]["buckets"])
        new = {key for key in found if key.partition("\0")[0] == folded} - keys
        keys |= new
        if not (new and reply.get("terminated_early")):
            return set(map(key_spelling, keys))


def find_vocabulary(connection: Connection, field: Field, containing: str, *, whole: bool) -> set[str]:
    folded = fold(containing)
    return _matching(connection, field, f".*{_literal(folded)}.*", folded, whole=whole)


def find_starting(connection: Connection, field: Field, start: str) -> set[str]:
    folded = fold(start)
    terms = _matching(connection, field, f"{_literal(folded)}.*", folded, whole=False)
    return {
        term for term in terms if fold(term).startswith(folded)
    }  # the pattern has only a long text's start


def find_paths_like(connection: Connection, text: str) -> set[str]:
    """Asking only for the path's ending, as Whoosh does, would fetch every `index.html` there is."""
    end = fold(text).removeprefix(SHORTENED)[-FRAGMENT_CHARACTERS:]
    ending = fold(path_ending(text))
    start, _, rest = f"/{end}".rpartition(ending)
    tails = reduce(lambda inner, character: f"({inner}{_literal(character)})?", start, "")
    pattern = f".*{_literal(end)}.*|({_literal(SHORTENED)})?{tails}{_literal(ending + rest)}{_ANY_SPELLING}"
    return _matching(connection, Field.PATH, f"({pattern})", ending, whole=True)


def _matching(connection: Connection, field: Field, pattern: str, folded: str, *, whole: bool) -> set[str]:
    """Every key that fits the pattern holds `folded`."""
    query = {"regexp": {field: pattern}} if folded else {"exists": {"field": field}}
    terms = {"field": field, "size": MANY_TERMS, "include": pattern, "exclude": f"{_literal(HASHED)}.*"}
    found = _aggregate(connection, query, {"terms": terms})["aggregations"]["keys"]
    keys = [bucket["key"] for bucket in found["buckets"]]
    if whole and len(keys) == MANY_TERMS:
        keys = [k for k in _all_keys(connection, field, query) if folded in k and not k.startswith(HASHED)]
    return set(map(key_spelling, keys)).union(_long_terms(connection, field, pattern))


def _all_keys(connection: Connection, field: Field, query: Json) -> Iterator[str]:
    """Of the commits that match. Unlike the quicker aggregation, this one has pages but no pattern."""
    composite: Json = {"size": MANY_TERMS, "sources": [{"key": {"terms": {"field": field}}}]}
    while True:
        page = _aggregate(connection, query, {"composite": composite})["aggregations"]["keys"]
        yield from (bucket["key"]["key"] for bucket in page["buckets"])
        if len(page["buckets"]) < MANY_TERMS:
            return
        composite["after"] = page["after_key"]


def _long_terms(connection: Connection, field: Field, pattern: str) -> Iterator[str]:
    query = {"regexp": {LONG_TERMS: _literal(f"{field} ") + pattern}}
    for hit in all_hits(connection, query, [{TIE_BREAK: "asc"}], _COMMITS_PER_PROBE):
        commit = unpack_commit(packed_in(hit))
        terms = find_all_terms(commit, find_facts(commit))[field]
        yield from (term.decode() for term in terms if is_too_long(term))


def _aggregate(connection: Connection, query: Json, aggregation: Json, **more: int) -> Json:
    return search(connection, {"size": 0, "query": query, "aggs": {"keys": aggregation}, **more})


def _literal(text: str) -> str:
    """A Lucene pattern for the text's start."""
    return re.sub(r"\W", r"\\\g<0>", text[:FRAGMENT_CHARACTERS])
