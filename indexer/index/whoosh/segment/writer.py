"""Writes a segment, from new commits or by merging others. The package's docstring lists its files."""

import heapq
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from indexer.index.document import Facts, term_key
from indexer.index.interface import Field
from indexer.index.whoosh.segment import FIELDS, FILE_STEM, import_whoosh
from indexer.index.whoosh.segment.reader import Segment
from indexer.index.whoosh.segment.term_table import Postings, TermTable
from indexer.store.packing import pack

_columns = import_whoosh("whoosh.columns")
_fields = import_whoosh("whoosh.fields")
_codec = import_whoosh("whoosh.codec.whoosh3")
_filestore = import_whoosh("whoosh.filedb.filestore")
_index = import_whoosh("whoosh.index")


class _Codec(_codec.W3Codec):  # type: ignore[name-defined, misc]
    """Gives the segment's files a known name."""

    def new_segment(self, storage: object, indexname: str) -> object:
        return _codec.W3Segment(_codec.W3Codec(), indexname, segid=FILE_STEM.partition("_")[2])


class _EmptyIndex(_index.FileIndex):  # type: ignore[name-defined, misc]
    """Whoosh's own writes its table of contents and loads it again: a pickle, which could be swapped."""

    def __init__(self, folder: Path, schema: object) -> None:
        self.storage = _filestore.FileStorage(str(folder))
        self.indexname = FILE_STEM.partition("_")[0]
        self._schema = schema

    def _read_toc(self) -> object:
        return _index.TOC(self._schema, segments=[], generation=0)


class SegmentWriter:
    """Use either `add` or `absorb`, then `finish`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        self.folder = folder
        self.postings = 0
        self._whoosh = _open_whoosh_writer(folder)
        self._table = TermTable(self._whoosh)
        self._vocabulary = bytearray()
        self._vocabulary_spans: dict[str, tuple[int, int]] = {}
        self._facts = array("q")
        self._documents_by_term: dict[str, dict[bytes, list[int]]] = {
            field: defaultdict(list) for field in FIELDS
        }

    @property
    def terms(self) -> int:
        return sum(map(len, self._documents_by_term.values()))

    def add(self, packed: bytes, facts: Facts, terms: dict[Field, set[bytes]]) -> None:
        number = self._add_document(packed, facts)
        for field, found in terms.items():
            documents = self._documents_by_term[field]
            self.postings += len(found)
            for term in found:
                documents[term].append(number)

    def absorb(self, segments: Sequence[Segment]) -> None:
        """Copy the live commits of other segments, holding one term's postings in memory at a time."""
        streams = []
        for segment in segments:
            new_numbers = {}
            for old in segment.live():
                new_numbers[old] = self._add_document(segment.packed(old), segment.facts(old))
            streams.append(_renumbered(segment.all_postings(), new_numbers))
        merged = _joined(heapq.merge(*streams, key=itemgetter(0)))
        for field_prefix, entries in groupby(merged, key=lambda entry: entry[0][:2]):
            postings = ((table_key[2:], documents) for table_key, documents in entries)
            self._write_field(int.from_bytes(field_prefix), postings)

    def finish(self) -> None:
        for field_number, field in enumerate(FIELDS):
            if by_term := self._documents_by_term.pop(field):
                by_key = dict(zip(map(term_key, by_term), by_term.values(), strict=True))
                self._write_field(field_number, ((key, by_key[key]) for key in sorted(by_key)))
        self._table.extras["vocabulary"] = self._vocabulary_spans
        self._table.hand_back()
        self._whoosh.commit(merge=False)
        (self.folder / "facts").write_bytes(self._facts.tobytes())
        (self.folder / "vocabulary").write_bytes(self._vocabulary)

    def _add_document(self, packed: bytes, facts: Facts) -> int:
        """Returns its number."""
        number = len(self._facts) // len(facts)
        self._whoosh.add_document(commit=packed)
        self._facts.extend(facts)
        return number

    def _write_field(self, field_number: int, postings: Postings) -> None:
        keys = self._table.write_field(field_number, postings)
        start = len(self._vocabulary)
        self._vocabulary += pack(keys, tightly=True)
        self._vocabulary_spans[FIELDS[field_number]] = (start, len(self._vocabulary))


def _open_whoosh_writer(folder: Path) -> Any:
    # With its offsets always written, the column opens without reading every document's length.
    commit_column = _fields.COLUMN(_columns.VarBytesColumn(write_offsets_cutoff=0))
    schema = _fields.Schema(commit=commit_column, **{field: _fields.ID() for field in FIELDS})
    return _EmptyIndex(folder, schema).writer(codec=_Codec(), compound=False)


def _renumbered(postings: Postings, new_numbers: dict[int, int]) -> Iterator[tuple[bytes, list[int]]]:
    """Drops the documents that have no new number."""
    for key, old in postings:
        if new := [new_numbers[number] for number in old if number in new_numbers]:
            yield key, new


def _joined(postings: Postings) -> Iterator[tuple[bytes, list[int]]]:
    """One entry for each run of equal keys."""
    for key, entries in groupby(postings, key=itemgetter(0)):
        yield key, [number for _, documents in entries for number in documents]
