"""A repository's lineage as an index holds it: a table to look commits up in, then the evidence.

The table is a line of JSON, then a sorted row for each commit that has anything to tell: its hash, and the
number of its standing in the JSON's list.
"""

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from indexer.lineage.evidence import HASH_DIGITS, from_lines
from indexer.model import Parents, Push
from indexer.store.packing import pack, unpack

_LENGTH_BYTES = 4
_NUMBER_DIGITS = 6
_ROW_BYTES = HASH_DIGITS + _NUMBER_DIGITS


class Standing(NamedTuple):
    """What later pushes, or a clone, have added to what a commit's own mail said."""

    release: str = ""
    left: str = ""
    """The branches that it was taken off, with blanks between them."""
    joined: str = ""
    """The default branch, if only a clone shows it there."""
    discarded: bool = False
    only_tagged: bool = False
    """It was pushed with a tag, and to no branch."""


class Lineage:
    def __init__(self, packed: bytes = b"") -> None:
        table_end = _LENGTH_BYTES + int.from_bytes(packed[:_LENGTH_BYTES])
        self._packed_evidence = packed[table_end:]
        table = unpack(packed[_LENGTH_BYTES:table_end]) if packed else b'[[],"",[]]'
        head, _, self._rows = table.partition(b"\n")
        tags, default_branch, standings = json.loads(head)
        self.tags: list[str] = tags
        self.default_branch: str = default_branch
        """Empty until a clone has shown it."""
        self._standings = [Standing._make(fields) for fields in standings]

    def standing(self, digits: str) -> Standing:
        wanted = digits[:HASH_DIGITS].encode()
        place = bisect_left(range(0, len(self._rows), _ROW_BYTES), wanted, key=self._hash_at) * _ROW_BYTES
        is_found = self._hash_at(place).startswith(wanted)
        is_ambiguous = self._hash_at(place + _ROW_BYTES).startswith(wanted)
        return self._standing_at(place) if is_found and not is_ambiguous else Standing()

    def standings(self) -> Iterator[tuple[str, Standing]]:
        for place in range(0, len(self._rows), _ROW_BYTES):
            yield self._hash_at(place).decode().rstrip(), self._standing_at(place)

    @cached_property
    def evidence_lines(self) -> set[bytes]:
        return set(unpack(self._packed_evidence).split(b"\n")) if self._packed_evidence else set()

    def evidence(self) -> list[Push | Parents]:
        return from_lines(sorted(self.evidence_lines))

    def _hash_at(self, place: int) -> bytes:
        return self._rows[place : place + HASH_DIGITS]

    def _standing_at(self, place: int) -> Standing:
        return self._standings[int(self._rows[place + HASH_DIGITS : place + _ROW_BYTES], 16)]


def pack_lineage(
    evidence_lines: list[bytes], tags: list[str], default_branch: str, standings: Mapping[str, Standing]
) -> bytes:
    numbers = {standing: number for number, standing in enumerate(sorted(set(standings.values())))}
    rows = (
        f"{digits:<{HASH_DIGITS}}{numbers[standings[digits]]:0{_NUMBER_DIGITS}x}"
        for digits in sorted(standings)
    )
    table = pack("".join([json.dumps([tags, default_branch, list(numbers)]), "\n", *rows]).encode())
    return len(table).to_bytes(_LENGTH_BYTES) + table + pack(b"\n".join(evidence_lines))
