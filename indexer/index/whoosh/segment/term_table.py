"""Writes Whoosh's table of terms in bulk. Whoosh's own way costs several calls for each posting.

The table is a hash file in the style of CDB:

    header    Magic bytes and the kind of hash.
    records   In order of their keys: the key's length, the value's length, the key, the value.
    buckets   256 hash tables of (hash, position of a record). The hash's last byte picks the bucket.
    trailer   Where the buckets are, a dictionary of "extras", and each record's position, for ordered scans.

A key is the field's number in two bytes, then the term's key. A value is Whoosh's statistics of the term,
then the numbers of the documents that have it. We write the records; Whoosh writes the rest on closing.
"""

import pickle
import struct
from array import array
from collections.abc import Iterable
from typing import Any
from zlib import crc32

from indexer.index.whoosh.segment import FIELDS, import_whoosh

Postings = Iterable[tuple[bytes, list[int]]]
"""Keys in order, each with its documents in order."""

_HashWriter = import_whoosh("whoosh.filedb.filetables").HashWriter
_STATISTICS = import_whoosh("whoosh.codec.whoosh3").W3TermInfo._struct
_RECORD_LENGTHS = struct.Struct("!ii")
_CRC32 = 1  # Whoosh's number for this hash, which is faster than its default, MD5


class TermTable:
    """Takes over the table that a Whoosh writer has opened."""

    def __init__(self, whoosh_writer: Any) -> None:
        self._table = whoosh_writer.fieldwriter._tindex
        self._file = self._table.dbfile
        self._file.seek(0)
        _HashWriter.__init__(self._table, self._file, hashtype=_CRC32)  # writes the header again
        self.extras: dict[str, Any] = self._table.extras
        self.extras["fieldmap"] = {field: number for number, field in enumerate(FIELDS)}
        # Hashes and positions in turn. Whoosh's lists of tuples take eight times the memory.
        self._buckets = [array("q") for _ in self._table.buckets]

    def write_field(self, field_number: int, postings: Postings) -> bytearray:
        """Call it in the order of the fields. Returns the keys, one to a line."""
        prefix = field_number.to_bytes(2)
        write, position = self._file.file.write, self._file.tell()
        add_to_bucket = [bucket.fromlist for bucket in self._buckets]
        keys, positions = bytearray(), array("q")
        value_by_only_document: dict[int, bytes] = {}  # most terms are in one commit, and share their value
        for key, documents in postings:
            if len(documents) > 1:
                value = _encode_value(documents)
            elif documents[0] in value_by_only_document:
                value = value_by_only_document[documents[0]]
            else:
                value = value_by_only_document[documents[0]] = _encode_value(documents)
            keys += key + b"\n"
            table_key = prefix + key
            hashed = crc32(table_key)
            add_to_bucket[hashed & 255]([hashed, position])
            positions.append(position)
            position += write(_RECORD_LENGTHS.pack(len(table_key), len(value)) + table_key + value)
        self._table.index.array = array("q", self._table.index.array) + positions
        return keys

    def hand_back(self) -> None:
        """Give Whoosh the buckets in its own form, one at a time, for when its writer commits."""
        self._file.write = self._file.file.write  # saves a call for each slot of each bucket
        self._table.buckets = (list(zip(flat[::2], flat[1::2], strict=True)) for flat in self._buckets)


def _encode_value(documents: list[int]) -> bytes:
    """As Whoosh writes a term whose postings are inlined: every weight is 1, and no lengths are kept."""
    is_inlined, count = True, len(documents)
    total_weight, shortest, longest, top_weight = count, 0, 0, 1
    statistics: bytes = _STATISTICS.pack(
        is_inlined, total_weight, count, shortest, longest, top_weight, documents[0], documents[-1]
    )
    weights = values = None
    return statistics + pickle.dumps((documents, weights, values), 2)
