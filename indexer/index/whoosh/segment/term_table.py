"""Writes Whoosh's table of terms in bulk. Whoosh's own way costs several calls for each posting.

The table is a hash file in the style of CDB:

    header    Magic bytes and the kind of hash.
    records   In order of their keys: the key's length, the value's length, the key, the value.
    buckets   256 hash tables of (hash, position of a record). The hash's last byte picks the bucket.
    trailer   Where the buckets are, a dictionary of "extras", and each record's position, for ordered scans.

A key is the field's number in two bytes, then the term's key. A value is Whoosh's statistics of the term,
then the numbers of the documents that have it. We write records and buckets; Whoosh writes the trailer.
"""

import pickle
import pickletools
import struct
from array import array
from collections.abc import Iterable
from itertools import batched
from typing import Any
from zlib import crc32

from indexer.index.whoosh.segment import FIELDS, import_whoosh

Postings = Iterable[tuple[bytes, list[int]]]
"""Keys in order, each with its documents in order."""

_HashWriter = import_whoosh("whoosh.filedb.filetables").HashWriter
_STATISTICS = import_whoosh("whoosh.codec.whoosh3").W3TermInfo._struct
_RECORD_LENGTHS = struct.Struct("!ii")
_SLOT = struct.Struct("!Iq")
_EMPTY_SLOT = bytes(_SLOT.size)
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
        self._positions = array("q")

    def write_field(self, field_number: int, postings: Postings) -> bytearray:
        """Call it in the order of the fields. Returns the keys, one to a line."""
        prefix = field_number.to_bytes(2)
        write, position = self._file.file.write, self._file.tell()
        add_to_bucket = [bucket.fromlist for bucket in self._buckets]
        keys, positions = bytearray(), self._positions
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
        return keys

    def hand_back(self) -> None:
        """For when Whoosh's writer commits."""
        self._table._write_hashes = self._write_buckets
        is_small = self._file.tell() < 1 << 32
        self._table.index.array = array("I" if is_small else "q", self._positions)

    def _write_buckets(self) -> None:
        """With a third of the slots empty, where Whoosh leaves half."""
        for flat in self._buckets:
            slots = [_EMPTY_SLOT] * (len(flat) // 2 * 3 // 2 + 1)
            for hashed, position in batched(flat, 2, strict=True):
                place = (hashed >> 8) % len(slots)
                while slots[place] is not _EMPTY_SLOT:
                    place = (place + 1) % len(slots)
                slots[place] = _SLOT.pack(hashed, position)
            self._table.directory.append((self._file.tell(), len(slots)))
            self._file.write(b"".join(slots))


def _encode_value(documents: list[int]) -> bytes:
    """As Whoosh writes a term whose postings are inlined: every weight is 1, and no lengths are kept."""
    is_inlined, count = True, len(documents)
    total_weight, shortest, longest, top_weight = count, 0, 0, 1
    statistics: bytes = _STATISTICS.pack(
        is_inlined, total_weight, count, shortest, longest, top_weight, documents[0], documents[-1]
    )
    weights = values = None
    postings = pickle.dumps((documents, weights, values), 2)
    if count == 1:  # as for most terms. Such values are made once for each document
        postings = pickletools.optimize(postings)
    return statistics + postings.removeprefix(pickle.PROTO + b"\2")
