"""Reads a segment through Whoosh's table and column readers. Its searcher takes ten times as long to open."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import chain
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

from indexer.errors import damage_as_error
from indexer.index.document import Facts, term_key
from indexer.index.interface import Field
from indexer.index.whoosh.segment import FIELDS, FILE_STEM, import_whoosh
from indexer.index.whoosh.segment.plain_pickle import PlainFile, load_plain
from indexer.index.words import fold
from indexer.store.packing import unpack

_OrderedHashReader = import_whoosh("whoosh.filedb.filetables").OrderedHashReader
_VarBytesColumn = import_whoosh("whoosh.columns").VarBytesColumn

TERM_STATISTICS_BYTES = 23  # Whoosh puts these before a term's inlined postings
_MANY_KEYS = 500
_SMALL_FIELDS = (Field.PATH, Field.RENAMED, Field.CAME_OR_WENT, Field.NAME)
_FACTS = len(Facts._fields)
_PREFIXES = {field: number.to_bytes(2, "big") for number, field in enumerate(FIELDS)}


class Segment:
    """Opens all its files at once, so that it stays readable when a merge deletes them."""

    def __init__(self, folder: Path, deleted: Iterable[int] = ()) -> None:
        self.deleted = set(deleted)
        self._keys: dict[str, frozenset[bytes]] = {}
        with damage_as_error(), ExitStack() as opened:
            names = (f"{FILE_STEM}.trm", f"{FILE_STEM}.commit.col", "vocabulary")
            terms, self._column, self._vocabulary = (
                opened.enter_context((folder / n).open("rb", buffering=512)) for n in names
            )
            self._terms = _OrderedHashReader(PlainFile(terms), terms.seek(0, os.SEEK_END))
            with (folder / "facts").open("rb", buffering=0) as facts:
                self._facts = memoryview(mmap(facts.fileno(), 0, access=ACCESS_READ)).cast("q")
            self.close = opened.pop_all().close
        columns = (self._facts[at::_FACTS] for at in range(_FACTS))
        self.dates, self.positions, self.gaps, self.flaws, self.arrivals, self.clipped_pages = columns

    def __len__(self) -> int:
        return len(self.dates)

    def live(self) -> Sequence[int]:
        return [at for at in range(len(self)) if at not in self.deleted] if self.deleted else range(len(self))

    def documents(self, field: str, keys: set[bytes]) -> list[int]:
        """Those with any of the terms that have these keys, deleted ones included. Some may repeat."""
        # For hundreds of keys, reading the list of those held costs less than looking for the others.
        if len(keys) > _MANY_KEYS and field in _SMALL_FIELDS:
            if field not in self._keys:
                self._keys[field] = frozenset(self.vocabulary(field).split(b"\n"))
            keys = keys & self._keys[field]
        with damage_as_error():
            values = {self._terms.get(_PREFIXES[field] + key) for key in keys}
            return list(chain.from_iterable(map(_postings, filter(None, values))))

    def named(self, name: str) -> list[int]:
        return sorted(set(self.documents(Field.NAME, {term_key(name.encode())})) - self.deleted)

    def spellings(self, field: str, term: str) -> Iterator[str]:
        wanted = _PREFIXES[field] + fold(term).encode()
        with damage_as_error():
            for key in self._terms.keys_from(wanted):
                folded, _, spelled = key[2:].partition(b"\0")
                if key[:2] + folded != wanted:
                    return
                yield (spelled or folded).decode()

    def keys_starting(self, field: str, start: bytes) -> Iterator[bytes]:
        wanted = _PREFIXES[field] + start
        with damage_as_error():
            for key in self._terms.keys_from(wanted):
                if not key.startswith(wanted):
                    return
                yield key[2:]

    def all_postings(self) -> Iterator[tuple[bytes, list[int]]]:
        """By field number and key, in order."""
        single: dict[bytes, list[int]] = {}  # most terms are in one commit, and share their value
        with damage_as_error():
            for key, value in self._terms.items():
                documents = single.get(value) or _postings(value)
                if len(documents) == 1:
                    single[value] = documents
                yield key, documents

    def vocabulary(self, field: str) -> bytes:
        """The field's keys, one to a line."""
        return self._paths if field == Field.PATH else self._read_vocabulary(field)

    @cached_property
    def _paths(self) -> bytes:
        """One answer scans them several times."""
        return self._read_vocabulary(Field.PATH)

    def _read_vocabulary(self, field: str) -> bytes:
        with damage_as_error():
            start, end = self._terms.extras["vocabulary"].get(field, (0, 0))
            self._vocabulary.seek(start)
            return unpack(self._vocabulary.read(end - start)) if end else b""

    def facts(self, number: int) -> Facts:
        return Facts._make(self._facts[number * _FACTS : (number + 1) * _FACTS])

    def packed(self, number: int) -> bytes:
        packed: bytes = self._commits[number]
        return packed

    @cached_property
    def _commits(self) -> Any:
        length = self._column.seek(0, os.SEEK_END)
        return _VarBytesColumn().reader(PlainFile(self._column), 0, length, len(self))


def _postings(value: bytes) -> list[int]:
    numbers: list[int] = load_plain(value[TERM_STATISTICS_BYTES:])[0]
    return numbers
