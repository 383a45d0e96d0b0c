"""The index's mapping, and a commit as one of its documents."""

from base64 import b64decode, b64encode
from hashlib import sha256

from indexer.errors import ClusterError
from indexer.index.document import Facts, find_all_terms, find_facts, term_key
from indexer.index.interface import VERSION, Field
from indexer.index.opensearch.connection import Connection, Json, Refused
from indexer.index.packed_commit import pack_commit
from indexer.index.words import fold
from indexer.model import Commit

PACKED, TIE_BREAK, STORE, LONG_TERMS = "packed", "tie_break", "store", "long_terms"
FRAGMENT_CHARACTERS = 100
"""So much of a text is looked for within terms. OpenSearch limits the length of a pattern."""
HASHED = "\0"
"""Starts the hash that stands in for a term past Lucene's limit. The term's pieces are in LONG_TERMS."""
_TERM_BYTES = 32_766  # Lucene's limit
_SURELY_SHORT_BYTES = _TERM_BYTES // 8  # folding can triple a term, and its key has both forms
_PIECE_CHARACTERS = 4000
_NAME_CHARACTERS = 1000

NO_COMMIT = b"\0"
EMPTY_SLOT: Json = {PACKED: b64encode(NO_COMMIT).decode()}
"""It has no date, so no search finds it. Deleting it would hide the slots after it."""

_MAPPING: Json = {
    "_meta": {"dsearch": VERSION},
    "dynamic": "strict",
    "_source": {"enabled": False},  # it would store the terms a second time
    "properties": {
        PACKED: {"type": "binary", "store": True},
        TIE_BREAK: {"type": "keyword", "index": False},
        STORE: {"type": "keyword"},
        LONG_TERMS: {"type": "keyword", "doc_values": False},
        **{fact: {"type": "long"} for fact in Facts._fields},
        **{field.value: {"type": "keyword"} for field in Field},
    },
}


def check_index(connection: Connection, *, create: bool = False) -> bool:
    """Raises ClusterError unless this version of dsearch made the index. True when it did so just now."""
    address, created = connection.address, False
    try:
        found = connection.request("GET", "_mapping")
    except Refused as error:
        if error.kind != "index_not_found_exception":
            raise
        if not create:
            raise ClusterError(
                f"there is no index {address}; check its name. The first mail that a writer sends creates it"
            ) from None
        created = _create(connection)
        found = connection.request("GET", "_mapping")
    match list(found.values()):
        case [{"mappings": {"_meta": {"dsearch": version}}}]:
            if version != VERSION:
                raise ClusterError(
                    f"{address} was written by {'an older' if version < VERSION else 'a newer'} dsearch; "
                    'use that version, or choose a new name and run "dsearch reindex" on each writer'
                )
        case _:
            raise ClusterError(
                f"{address} was not made by dsearch; choose a new name, "
                "and set its shards and replicas in an index template"
            )
    return created


def _create(connection: Connection) -> bool:
    try:
        connection.request("PUT", "", {"mappings": _MAPPING})
    except Refused as error:
        if error.kind != "resource_already_exists_exception":  # another writer was first
            raise
        return False
    return True


def as_document(commit: Commit) -> Json:
    facts = find_facts(commit)
    document = {
        PACKED: b64encode(pack_commit(commit)).decode(),
        TIE_BREAK: _tie_break(commit),
        **facts._asdict(),
    }
    for field, terms in find_all_terms(commit, facts).items():
        document[field] = list(map(cluster_key, terms))
        if max(map(len, terms), default=0) > _SURELY_SHORT_BYTES:
            pieces = [piece for term in terms if is_too_long(term) for piece in _pieces(term)]
            document.setdefault(LONG_TERMS, []).extend(f"{field} {piece}" for piece in pieces)
    return document


def _tie_break(commit: Commit) -> str:
    """Sorts as the rest of `Commit.order` does, after date and position."""
    repo, digits = commit.repo[:_NAME_CHARACTERS], commit.hash[:_NAME_CHARACTERS]
    return f"{commit.authored:012}{repo}\0{digits}\0{commit.side:09}"


def packed_in(hit: Json) -> bytes:
    return b64decode(hit["fields"][PACKED][0])


def cluster_key(term: bytes) -> str:
    key = term_key(term)
    return key.decode() if len(key) <= _TERM_BYTES else HASHED + sha256(term).hexdigest()


def is_too_long(term: bytes) -> bool:
    return cluster_key(term).startswith(HASHED)


def _pieces(term: bytes) -> list[str]:
    """They overlap, so that any fragment of the term lies whole in one of them."""
    folded = fold(term.decode())
    starts = range(0, len(folded), _PIECE_CHARACTERS - FRAGMENT_CHARACTERS)
    return [folded[start : start + _PIECE_CHARACTERS] for start in starts]
