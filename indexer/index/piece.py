"""The only module that talks to Whoosh. A piece is a Whoosh index of one segment that never changes.

It has a document per commit, with the packed commit in a column. Beside Whoosh's files lie the
documents' Facts as one array, and each field's vocabulary as one text, so that both are searched
without a Python loop.
"""

import os
import pickle
import warnings
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

from indexer.errors import IndexUnusable
from indexer.index.document import Facts
from indexer.index.interface import HASH_PREFIX, Field
from indexer.packing import pack, unpack, zstd

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's source has escapes that newer Pythons warn about
    from whoosh import columns, fields
    from whoosh.codec.whoosh3 import W3TermInfo
    from whoosh.filedb.filestore import FileStorage
    from whoosh.reading import TermNotFound

_NAME_FIELD = "name"
_FACTS = len(Facts._fields)
_TERM_INFO = W3TermInfo._struct


def name_term(repo: str, digits: str) -> str:
    """Shared by all copies of a commit, however short their hashes."""
    return f"{repo} {digits[:HASH_PREFIX]}"


class PieceWriter:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700)
        self.folder = folder
        self.postings = 0
        schema = fields.Schema(
            commit=fields.COLUMN(columns.VarBytesColumn(write_offsets_cutoff=0)),
            **{str(field): fields.ID() for field in (*Field, _NAME_FIELD)},
        )
        self._writer = FileStorage(str(folder)).create_index(schema).writer()
        self._facts = array("q")
        self._inverted: dict[str, dict[bytes, list[int]]] = {
            str(field): defaultdict(list) for field in (*Field, _NAME_FIELD)
        }

    @property
    def terms(self) -> int:
        return sum(map(len, self._inverted.values()))

    def add(self, name: str, packed: bytes, facts: Facts, terms: dict[Field, set[bytes]]) -> None:
        number = self._add_document(packed, facts)
        self._inverted[_NAME_FIELD][name.encode()].append(number)
        for field, found in terms.items():
            inverted = self._inverted[field]
            self.postings += len(found)
            for term in found:
                inverted[term].append(number)

    def absorb(self, pieces: Sequence["Piece"]) -> None:
        """Copy the live commits of other pieces, holding one term's postings in memory at a time."""
        renumbered = [
            {old: self._add_document(piece.packed(old), piece.facts(old)) for old in piece.live()}
            for piece in pieces
        ]
        for field in self._inverted:
            vocabularies = [set(piece.vocabulary(field).split(b"\n")) for piece in pieces]
            self._write_field(field, _joined_postings(field, pieces, vocabularies, renumbered))
        self._inverted = {}

    def finish(self) -> None:
        for field, inverted in self._inverted.items():
            self._write_field(field, ((term, inverted[term]) for term in sorted(inverted)))
        self._writer.commit(merge=False)
        (self.folder / "facts").write_bytes(self._facts.tobytes())

    def _add_document(self, packed: bytes, facts: Facts) -> int:
        self._writer.add_document(commit=packed)
        self._facts.extend(facts)
        return len(self._facts) // _FACTS - 1

    def _write_field(self, field: str, postings: Iterable[tuple[bytes, list[int]]]) -> None:
        """Write each term's documents inline, in one call. Whoosh's own way costs a call per posting."""
        writer = self._writer.fieldwriter
        writer.start_field(field, self._writer.schema[field])
        add, prefix = writer._tindex.add, writer._fieldid.to_bytes(2, "big")
        vocabulary = []
        for term, numbers in postings:
            count = len(numbers)
            info = _TERM_INFO.pack(True, count, count, 0, 0, 1, numbers[0], numbers[-1])
            add(prefix + term, info + pickle.dumps((numbers, None, None), 2))
            vocabulary.append(term)
        writer.finish_field()
        (self.folder / f"{field}.terms").write_bytes(pack(b"\n".join(vocabulary)))


def _joined_postings(
    field: str, pieces: Sequence["Piece"], vocabularies: list[set[bytes]], renumbered: list[dict[int, int]]
) -> Iterator[tuple[bytes, list[int]]]:
    for term in sorted(set().union(*vocabularies)):
        numbers = [
            new[old]
            for piece, vocabulary, new in zip(pieces, vocabularies, renumbered, strict=True)
            if term in vocabulary
            for old in piece.documents(field, term)
            if old in new
        ]
        if numbers:
            yield term, numbers


class Piece:
    """Opens all its files at once, so that it stays readable when a merge deletes them."""

    def __init__(self, folder: Path, deleted: Iterable[int] = ()) -> None:
        self.deleted = set(deleted)
        with ExitStack() as opened:
            self._vocabularies = {
                str(field): opened.enter_context((folder / f"{field}.terms").open("rb", buffering=0))
                for field in (*Field, _NAME_FIELD)
            }
            facts = array("q", (folder / "facts").read_bytes())
            self._reader = FileStorage(os.fspath(folder), readonly=True).open_index().reader()
            opened.callback(self._reader.close)
            self.close = opened.pop_all().close
        self._facts = facts
        self.dates, self.positions, self.gaps, self.flaws, self.arrivals = (
            facts[at::_FACTS] for at in range(_FACTS)
        )

    def __len__(self) -> int:
        return len(self.dates)

    def live(self) -> Sequence[int]:
        return [at for at in range(len(self)) if at not in self.deleted] if self.deleted else range(len(self))

    def documents(self, field: str, term: bytes) -> list[int]:
        """In ascending order, deleted ones included."""
        try:
            numbers: list[int] = self._reader.term_info(field, term).inlined_postings()[0]
        except TermNotFound:
            return []
        except Exception as error:  # bytes that rotted in place, where no checksum was due
            raise IndexUnusable("a term in the index is damaged") from error
        return numbers

    def named(self, name: str) -> list[int]:
        return [at for at in self.documents(_NAME_FIELD, name.encode()) if at not in self.deleted]

    def vocabulary(self, field: str) -> bytes:
        """The field's terms, one to a line."""
        file = self._vocabularies[field]
        file.seek(0)
        try:
            return unpack(file.read())
        except zstd.ZstdError:
            raise IndexUnusable("a list of terms in the index is damaged") from None

    def facts(self, number: int) -> Facts:
        return Facts._make(self._facts[number * _FACTS : (number + 1) * _FACTS])

    def packed(self, number: int) -> bytes:
        return bytes(self._commits[number])

    @cached_property
    def _commits(self) -> Any:
        return self._reader.column_reader("commit", translate=False)
