"""Writes a piece. Terms are inverted here and written in bulk: Whoosh's own way costs a call per posting."""

import heapq
import pickle
import struct
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from zlib import crc32

from indexer.index.document import Facts, term_key
from indexer.index.interface import Field
from indexer.index.whoosh_piece import FIELDS, SEGMENT, import_whoosh
from indexer.index.whoosh_piece.reader import Piece
from indexer.packing import pack

_columns, _fields, _codec, _filestore, _filetables = (
    import_whoosh(f"whoosh.{name}")
    for name in ("columns", "fields", "codec.whoosh3", "filedb.filestore", "filedb.filetables")
)
_STATISTICS = _codec.W3TermInfo._struct
_LENGTHS = struct.Struct("!ii")
_CRC32 = 1

Postings = Iterable[tuple[bytes, list[int]]]
"""Keys in order, each with its documents in order."""


class _Codec(_codec.W3Codec):  # type: ignore[name-defined, misc]
    """Gives the segment's files a known name."""

    def new_segment(self, storage: object, indexname: str) -> object:
        return _codec.W3Segment(_codec.W3Codec(), indexname, segid=SEGMENT.partition("_")[2])


class PieceWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        self.folder = folder
        self.postings = 0
        schema = _fields.Schema(
            commit=_fields.COLUMN(_columns.VarBytesColumn(write_offsets_cutoff=0)),
            **{field: _fields.ID() for field in FIELDS},
        )
        storage = _filestore.FileStorage(str(folder))
        self._writer = storage.create_index(schema).writer(codec=_Codec(), compound=False)
        self._table = self._writer.fieldwriter._tindex
        # Starts the table of terms again, with a hash that is faster than Whoosh's default, MD5.
        self._table.dbfile.seek(0)
        _filetables.HashWriter.__init__(self._table, self._table.dbfile, hashtype=_CRC32)
        self._table.extras.update(fieldmap={field: at for at, field in enumerate(FIELDS)}, vocabulary={})
        self._vocabulary = bytearray()
        self._buckets = [array("q") for _ in self._table.buckets]
        """Hashes and positions in turn. Whoosh's lists of tuples take eight times the memory."""
        self._facts = array("q")
        self._inverted: dict[str, dict[bytes, list[int]]] = {field: defaultdict(list) for field in FIELDS}

    @property
    def terms(self) -> int:
        return sum(map(len, self._inverted.values()))

    def add(self, packed: bytes, facts: Facts, terms: dict[Field, set[bytes]]) -> None:
        number = self._add_document(packed, facts)
        for field, found in terms.items():
            inverted = self._inverted[field]
            self.postings += len(found)
            for term in found:
                inverted[term].append(number)

    def absorb(self, pieces: Sequence[Piece]) -> None:
        """Copy the live commits of other pieces, holding one term's postings in memory at a time."""
        streams = []
        for piece in pieces:
            numbers = {old: self._add_document(piece.packed(old), piece.facts(old)) for old in piece.live()}
            streams.append(_renumbered(piece.all_postings(), numbers))
        merged = _joined(heapq.merge(*streams, key=itemgetter(0)))
        for prefix, entries in groupby(merged, key=lambda entry: entry[0][:2]):
            self._write_field(int.from_bytes(prefix), ((key[2:], numbers) for key, numbers in entries))

    def finish(self) -> None:
        for at, field in enumerate(FIELDS):
            if inverted := self._inverted.pop(field):
                keyed = dict(zip(map(term_key, inverted), inverted.values(), strict=True))
                keys = sorted(keyed)
                self._write_field(at, zip(keys, map(keyed.__getitem__, keys), strict=True))
        self._table.dbfile.write = self._table.dbfile.file.write  # called for each slot of the hash table
        self._table.buckets = (list(zip(flat[::2], flat[1::2], strict=True)) for flat in self._buckets)
        self._writer.commit(merge=False)
        (self.folder / "facts").write_bytes(self._facts.tobytes())
        (self.folder / "vocabulary").write_bytes(self._vocabulary)

    def _add_document(self, packed: bytes, facts: Facts) -> int:
        self._writer.add_document(commit=packed)
        self._facts.extend(facts)
        return len(self._facts) // len(facts) - 1

    def _write_field(self, field_number: int, postings: Postings) -> None:
        """Does what the table's `add` does, without its three writes and a `tell` for each term."""
        prefix = field_number.to_bytes(2)
        write, position = self._table.dbfile.file.write, self._table.dbfile.tell()
        add_to_bucket = [bucket.fromlist for bucket in self._buckets]
        keys, positions = bytearray(), array("q")
        single: dict[int, bytes] = {}  # most terms are in one commit, and share their value
        for key, numbers in postings:
            if len(numbers) > 1:
                value = _inlined(numbers)
            elif not (value := single.get(numbers[0], b"")):
                value = single[numbers[0]] = _inlined(numbers)
            keys += key + b"\n"
            key = prefix + key
            hashed = crc32(key)
            add_to_bucket[hashed & 255]([hashed, position])
            positions.append(position)
            position += write(_LENGTHS.pack(len(key), len(value)) + key + value)
        self._table.index.array = array("q", self._table.index.array) + positions
        start = len(self._vocabulary)
        self._vocabulary += pack(keys)
        self._table.extras["vocabulary"][FIELDS[field_number]] = (start, len(self._vocabulary))


def _inlined(numbers: list[int]) -> bytes:
    statistics: bytes = _STATISTICS.pack(True, len(numbers), len(numbers), 0, 0, 1, numbers[0], numbers[-1])
    return statistics + pickle.dumps((numbers, None, None), 2)


def _renumbered(postings: Postings, numbers: dict[int, int]) -> Iterator[tuple[bytes, list[int]]]:
    for key, old in postings:
        if new := [numbers[number] for number in old if number in numbers]:
            yield key, new


def _joined(postings: Postings) -> Iterator[tuple[bytes, list[int]]]:
    for key, entries in groupby(postings, key=itemgetter(0)):
        yield key, [number for _, numbers in entries for number in numbers]
