"""Reads the mail of another store for `dsearch import`, whole or damaged, and never writes to it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from indexer.errors import DamagedFile, NotMail
from indexer.store.database import refuse_newer_format, unpack_intact
from indexer.store.pages import MAGIC, Cell, Pages

_DIGEST_BYTES = 32
_FORMAT_IN_HEADER = slice(60, 64)
_NO_ACCESS = ("SQLITE_CANTOPEN", "SQLITE_READONLY")  # as for a store with a log on a read-only disk


class StoredMail(NamedTuple):
    """One arrival of a mail."""

    raw: bytes
    list_name: str
    url: str


class _Row(NamedTuple):
    """One arrival, as it was found. Of a lost mail, only the digest or the number may be left."""

    name: bytes | int
    packed: bytes = b""
    list_name: str = ""
    url: str = ""


def holds_stored_mail(path: Path) -> bool:
    """Tells a store that has lost its first page, and with it SQLite's mark, from other files."""
    with path.open("rb") as file:
        return any(_unpack(row) is not None for row in _salvage(Pages(file)))


def read_other_store(path: Path) -> Iterator[StoredMail]:
    """Yields all that passes its digest. After that, raises DamagedFile if the store is damaged.

    Raises NotMail for another kind of database, and StoreUnusable for a newer format.
    """
    other = _OtherStore(path.resolve())
    known, saved = set(), set()
    given = set()
    for row in other.rows():
        known.add(row.name)
        arrival = (row.name, row.list_name, row.url)
        if arrival not in given and (raw := _unpack(row)) is not None:
            given.add(arrival)
            saved.add(row.name)
            yield StoredMail(raw, row.list_name, row.url)
    if other.is_damaged or saved != known:
        raise DamagedFile(f"this store is damaged; mails read: {len(saved):,}, lost: {len(known - saved):,}")


def _unpack(row: _Row) -> bytes | None:
    return unpack_intact(row.packed, row.name) if isinstance(row.name, bytes) else None


class _OtherStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._log = Path(f"{path}-wal")
        self.is_damaged = False

    def rows(self) -> Iterator[_Row]:
        """Of a damaged store, some come more than once."""
        try:
            yield from self._query()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # a message may quote damaged text
            self.is_damaged = not getattr(error, "sqlite_errorname", "").startswith(_NO_ACCESS)
            yield from self._scan()

    def _query(self) -> Iterator[_Row]:
        # Only `immutable` makes no files beside the store, but it ignores a log and any running writer.
        access = "mode=ro" if self._log.exists() else "immutable=1"
        with closing(sqlite3.connect(f"{self._path.as_uri()}?{access}", timeout=30, uri=True)) as db:
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if "identity" in tables:
                refuse_newer_format(db.execute("PRAGMA user_version").fetchone()[0], self._path)
            if not {"mail", "arrival"} <= tables:
                raise NotMail("it is an SQLite file, but not a dsearch store")
            if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError
            query = """SELECT digest, packed, list_name, url FROM arrival
                       LEFT JOIN mail ON mail.id = mail_id ORDER BY arrival.id"""
            for values in db.execute(query):
                if tuple(map(type, values)) != (bytes, bytes, str, str):
                    raise sqlite3.DatabaseError
                yield _Row._make(values)

    def _scan(self) -> Iterator[_Row]:
        with self._path.open("rb") as file:
            header = file.read(_FORMAT_IN_HEADER.stop)
            if header.startswith(MAGIC):
                refuse_newer_format(int.from_bytes(header[_FORMAT_IN_HEADER]), self._path)
            # Also without the log, because a log that belongs to another version of the file is damage.
            yield from _salvage(Pages(file))
            if self._log.exists():
                with self._log.open("rb") as log:
                    yield from _salvage(Pages(file, log))


def _salvage(pages: Pages) -> Iterator[_Row]:
    """Tells rows by their shape. The two unique indexes repeat all that matters but the mail's bytes."""
    cells: dict[int, Cell] = {}
    digests: dict[int, bytes] = {}
    arrivals: dict[int, tuple[int, str, str]] = {}
    for cell, row in pages.rows():
        match row:
            case [int(mail), None, bytes(digest), int(), bytes()] if len(digest) == _DIGEST_BYTES:
                cells[mail] = cell
                digests[mail] = digest
            case [bytes(digest), int(mail)] if len(digest) == _DIGEST_BYTES:
                digests.setdefault(mail, digest)
            case [int(arrival), None, int(mail), str(list_name), str(url), 0 | 1]:
                arrivals[arrival] = (mail, list_name, url)
            case [int(mail), str(list_name), str(url), int(arrival)]:
                arrivals.setdefault(arrival, (mail, list_name, url))
    in_order = [arrivals[arrival] for arrival in sorted(arrivals)]
    without_arrival = digests.keys() - {mail for mail, _, _ in in_order}
    in_order += [(mail, "", "") for mail in sorted(without_arrival)]
    for mail, list_name, url in in_order:
        packed = pages.row(cells[mail])[-1] if mail in cells else b""
        assert isinstance(packed, bytes)
        yield _Row(digests.get(mail, mail), packed, list_name, url)
