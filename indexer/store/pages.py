"""Reads the rows of an SQLite file page by page, without SQLite, which gives up at a damaged page.

It follows no tree and needs no schema, so a lost page costs only what was on it. The layout is that of
https://www.sqlite.org/fileformat2.html. Any row may be garbage: the caller checks what it takes.
"""

import os
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO, NamedTuple

MAGIC = b"SQLite format 3\0"
_PAGE_BYTES = 4096  # SQLite's default, which every store has
_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH = 13, 10, 2
_HEADER_BYTES = {_TABLE_LEAF: 8, _INDEX_LEAF: 8, _INDEX_BRANCH: 12}
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_LOG_HEADER = struct.Struct("!16x8s8x")  # its salt
_FRAME_HEADER = struct.Struct("!II8s8x")  # the page, whether it ends a commit, the salt

Value = int | str | bytes | None


class Cell(NamedTuple):
    """Where a row is."""

    page: int
    offset: int


class Pages:
    def __init__(self, file: BinaryIO, log: BinaryIO | None = None) -> None:
        """With the write-ahead log, its committed pages stand in for the file's."""
        self._file = file
        self._log = log
        self._places_in_log = _find_logged_pages(log) if log else {}
        pages_in_file = -(-file.seek(0, os.SEEK_END) // _PAGE_BYTES)
        self._numbers = {*range(1, pages_in_file + 1), *self._places_in_log}

    def rows(self) -> Iterator[tuple[Cell, list[Value]]]:
        """Of all tables and indexes. A table's row starts with its rowid; an index's ends with it."""
        for number in sorted(self._numbers):
            page = self._read_page(number)
            if page[0] not in _HEADER_BYTES:
                continue
            start = _HEADER_BYTES[page[0]]
            count = int.from_bytes(page[3:5])
            for at in range(start, min(start + 2 * count, _PAGE_BYTES), 2):
                cell = Cell(number, int.from_bytes(page[at : at + 2]))
                with suppress(IndexError, ValueError):
                    yield cell, self.row(cell)

    def row(self, cell: Cell) -> list[Value]:
        page = self._read_page(cell.page)
        kind = page[0]
        at = cell.offset + (4 if kind == _INDEX_BRANCH else 0)  # past the number of a child page
        size, at = _read_varint(page, at)
        values: list[Value] = []
        if kind == _TABLE_LEAF:
            rowid, at = _read_varint(page, at)
            values.append(rowid)
        end = at + _bytes_on_page(size, kind)
        record = page[at:end]
        if len(record) < size:
            record += self._read_overflow(int.from_bytes(page[end : end + 4]), size - len(record))
        return values + _parse_record(record)

    def _read_overflow(self, number: int, size: int) -> bytes:
        """Shorter than `size` when the chain of pages is broken."""
        data, seen = bytearray(), set()
        while len(data) < size and number in self._numbers and number not in seen:
            seen.add(number)
            page = self._read_page(number)
            number = int.from_bytes(page[:4])
            data += page[4:]
        return bytes(data[:size])

    def _read_page(self, number: int) -> bytes:
        if self._log and number in self._places_in_log:
            file, place = self._log, self._places_in_log[number]
        else:
            file, place = self._file, (number - 1) * _PAGE_BYTES
        file.seek(place)
        return file.read(_PAGE_BYTES).ljust(_PAGE_BYTES, b"\0")


def _find_logged_pages(log: BinaryIO) -> dict[int, int]:
    """Where the log has the last committed version of each page."""
    size = log.seek(0, os.SEEK_END)
    if size < _LOG_HEADER.size:
        return {}
    log.seek(0)
    (salt,) = _LOG_HEADER.unpack(log.read(_LOG_HEADER.size))
    committed: dict[int, int] = {}
    pending: dict[int, int] = {}
    frame_bytes = _FRAME_HEADER.size + _PAGE_BYTES
    for place in range(_LOG_HEADER.size, size - frame_bytes + 1, frame_bytes):
        log.seek(place)
        number, ends_commit, its_salt = _FRAME_HEADER.unpack(log.read(_FRAME_HEADER.size))
        if its_salt != salt:
            continue  # left from an earlier use of the log
        pending[number] = log.tell()
        if ends_commit:
            committed.update(pending)
            pending.clear()
    return committed


def _bytes_on_page(size: int, kind: int) -> int:
    """How much of a record stays in its cell. The rest overflows to other pages."""
    most = _PAGE_BYTES - 35 if kind == _TABLE_LEAF else (_PAGE_BYTES - 12) * 64 // 255 - 23
    least = (_PAGE_BYTES - 12) * 32 // 255 - 23
    if size <= most:
        return size
    filling_whole_pages = least + (size - least) % (_PAGE_BYTES - 4)
    return filling_whole_pages if filling_whole_pages <= most else least


def _parse_record(record: bytes) -> list[Value]:
    """A header gives each value's type and size, and the values follow."""
    header_end, at = _read_varint(record, 0)
    values: list[Value] = []
    end = header_end
    while at < header_end:
        code, at = _read_varint(record, at)
        if code in _CONSTANTS:
            values.append(_CONSTANTS[code])
        elif code in _INTEGER_BYTES:
            start, end = end, end + _INTEGER_BYTES[code]
            values.append(int.from_bytes(record[start:end], signed=True))
        elif code < 12:
            raise ValueError("neither an integer, a text nor a blob")
        else:
            length, is_text = divmod(code - 12, 2)
            start, end = end, end + length
            values.append(_parse_text(record[start:end], length) if is_text else record[start:end])
    return values


def _parse_text(data: bytes, length: int) -> str:
    if len(data) < length or b"\0" in data:
        raise ValueError("part of it was on a lost page")
    return data.decode()


def _read_varint(data: bytes, start: int) -> tuple[int, int]:
    """The number, and where it ends."""
    number = 0
    for at in range(start, start + 8):
        number = number << 7 | data[at] & 127
        if data[at] < 128:
            return number, at + 1
    raise ValueError("larger than any size or rowid in a store")
