"""The record: raw mail in one SQLite file, from which the index can always be rebuilt."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote
lazy from hashlib import sha256  # searches open the store too, and never hash

from indexer.errors import StoreUnusable
from indexer.store import crawl_state, watches
from indexer.store.packing import ZstdError, pack, unpack

FORMAT = 2
FILE_NAME = "store.sqlite3"
_WAIT_SECONDS = 30

_SCHEMA = """
CREATE TABLE identity (id TEXT NOT NULL);
INSERT INTO identity VALUES (lower(hex(randomblob(16))));

CREATE TABLE mail (
    id INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    size INTEGER NOT NULL,
    packed BLOB NOT NULL
);
-- A known mail arrives again when it brings a new list or link. The index follows this table.
CREATE TABLE arrival (
    id INTEGER PRIMARY KEY,
    mail_id INTEGER NOT NULL REFERENCES mail,
    list_name TEXT NOT NULL,
    url TEXT NOT NULL,
    is_first INTEGER NOT NULL,
    UNIQUE (mail_id, list_name, url)
);
"""


class Arrival(NamedTuple):
    """A stored mail, and where it came from. `id` grows with each arrival."""

    id: int
    list_name: str
    url: str
    is_first: bool
    size: int
    packed: bytes


def mail_digest(raw: bytes) -> bytes:
    """Equal for copies that differ only in line ends, as one from an mbox and one from a file do."""
    return sha256((raw.replace(b"\r\n", b"\n") if b"\r" in raw else raw).rstrip(b"\n")).digest()


class PackedMail(NamedTuple):
    digest: bytes
    size: int
    packed: bytes


def pack_mail(raw: bytes) -> PackedMail:
    """Most of the work of storing, and it lets go of the GIL."""
    return PackedMail(mail_digest(raw), len(raw), pack(raw, tightly=True))


def unpack_intact(packed: bytes, digest: bytes) -> bytes | None:
    """None when the bytes are not those that were stored."""
    try:
        raw = unpack(packed)
    except ZstdError:
        return None
    return raw if mail_digest(raw) == digest else None


def is_intact(packed: bytes, digest: bytes) -> bool:
    return unpack_intact(packed, digest) is not None


class Store:
    """Changes last once `commit` returns. Only the holder of the writer's lock makes any."""

    def __init__(self, home: Path, db: sqlite3.Connection, *, exists: bool = True) -> None:
        self.home = home
        self.db = db
        self.exists = exists
        self.sources = crawl_state.Sources(db)
        self.watches = watches.Watches(db)

    @classmethod
    def open(cls, home: Path, *, create: bool = False) -> Store:
        """A writer passes `create`, which also upgrades an older format.

        Without it, a store that does not exist reads as empty and leaves no file behind.
        """
        path = home / FILE_NAME
        if create and not path.exists():
            _create_file(path)
        if not path.exists():
            return cls(home, _create_tables(sqlite3.connect(":memory:")), exists=False)
        # Even a reader makes files beside a store in WAL mode, unless told that it cannot change.
        frozen = not create and not os.access(home, os.W_OK) and not Path(f"{path}-wal").exists()
        # Not Path.as_uri, which loads all of urllib and ssl.
        address = f"file://{quote(bytes(path.absolute()))}?immutable={int(frozen)}"
        db = sqlite3.connect(address, timeout=_WAIT_SECONDS, uri=True)
        try:
            found = _check_format(db, path)
            db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
            # The formats differ only in what watches have reported, which readers never look at.
            if create and found == 1:
                db.executescript(f"BEGIN; {watches.UPGRADE_FROM_FORMAT_1} PRAGMA user_version = 2; COMMIT;")
        except BaseException:
            db.close()
            raise
        return cls(home, db)

    def close(self) -> None:
        self.db.close()

    def commit(self) -> None:
        self.db.commit()
        self.empty_log(wait_seconds=0)  # so that a killed writer, too, leaves all in the one file

    def empty_log(self, wait_seconds: int = _WAIT_SECONDS) -> None:
        """Move what is committed from the `-wal` file into the store's own.

        If a reader is still in the way after the wait, the last connection to close does it.
        """
        self.db.execute(f"PRAGMA busy_timeout = {wait_seconds * 1000}")
        with suppress(sqlite3.OperationalError):  # as on a full disk; the log keeps it safe until later
            self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        self.db.execute(f"PRAGMA busy_timeout = {_WAIT_SECONDS * 1000}")

    def rollback(self) -> None:
        self.db.rollback()

    def identity(self) -> str:
        return str(self.db.execute("SELECT id FROM identity").fetchone()[0])

    def fingerprint(self, arrival: int) -> str:
        """Ties an index to its store. A restored backup reuses numbers, but for other mail."""
        query = """SELECT identity.id || hex(coalesce(digest, '')) FROM identity
                   LEFT JOIN arrival ON arrival.id = ? LEFT JOIN mail ON mail.id = mail_id"""
        return str(self.db.execute(query, (arrival,)).fetchone()[0])

    def add(self, mail: PackedMail, list_name: str = "", url: str = "") -> bool:
        """Keep a mail, and say whether it is new."""
        known = self.db.execute("SELECT id, packed FROM mail WHERE digest = ?", (mail.digest,)).fetchone()
        if known:
            mail_id, packed = known
            if packed != mail.packed and not is_intact(packed, mail.digest):
                self.db.execute("UPDATE mail SET packed = ? WHERE id = ?", (mail.packed, mail_id))
        else:
            mail_id = self.db.execute("INSERT INTO mail VALUES (NULL, ?, ?, ?)", mail).lastrowid
        if not known or list_name or url:
            arrival = (mail_id, list_name, url, not known)
            self.db.execute("INSERT OR IGNORE INTO arrival VALUES (NULL, ?, ?, ?, ?)", arrival)
        return not known

    def last_arrival(self) -> int:
        return int(self.db.execute("SELECT coalesce(max(id), 0) FROM arrival").fetchone()[0])

    def count_mails(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM arrival WHERE is_first").fetchone()[0])

    def bytes_after(self, arrival: int) -> int:
        query = "SELECT total(size) FROM arrival JOIN mail ON mail.id = mail_id WHERE arrival.id > ?"
        return int(self.db.execute(query, (arrival,)).fetchone()[0])

    def damaged_mails(self) -> list[str]:
        """The link, or else the number, of each mail whose bytes are not those that were stored."""
        query = "SELECT id, packed, digest, (SELECT max(url) FROM arrival WHERE mail_id = mail.id) FROM mail"
        rows = self.db.execute(query)
        return [
            url or f"number {number}" for number, packed, digest, url in rows if not is_intact(packed, digest)
        ]

    def sizes_after(self, arrival: int) -> Iterator[tuple[int, int]]:
        """Each later arrival, with the bytes of its mail."""
        query = """SELECT arrival.id, size FROM arrival JOIN mail ON mail.id = mail_id
                   WHERE arrival.id > ? ORDER BY arrival.id"""
        return self.db.execute(query, (arrival,))

    def arrivals(self, ids: Iterable[int]) -> Iterator[Arrival]:
        query = """SELECT arrival.id, list_name, url, is_first, size, packed
                   FROM arrival JOIN mail ON mail.id = mail_id WHERE arrival.id = ?"""
        return (Arrival._make(row) for number in ids for row in self.db.execute(query, (number,)))


def _create_tables(db: sqlite3.Connection) -> sqlite3.Connection:
    db.executescript(
        f"BEGIN; {_SCHEMA} {crawl_state.SCHEMA} {watches.SCHEMA} PRAGMA user_version = {FORMAT}; COMMIT;"
    )
    return db


def _create_file(path: Path) -> None:
    """Built aside and renamed, so that a store without tables is always damage, never a killed start."""
    draft = path.with_name(f"{path.name}.new")
    for leftover in path.parent.glob(f"{draft.name}*"):
        leftover.unlink()
    for orphan in (Path(f"{path}-wal"), Path(f"{path}-shm")):
        if orphan.exists():  # SQLite would replay a former store's log into the new one
            orphan.replace(f"{orphan}.old")
    os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
    db = sqlite3.connect(draft)
    try:
        # In WAL mode a search reads while a crawl writes.
        _create_tables(db).execute("PRAGMA journal_mode = WAL")
    finally:
        db.close()
    draft.replace(path)


def _check_format(db: sqlite3.Connection, path: Path) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    refuse_newer_format(found, path)
    if found < 1:
        raise StoreUnusable(f"{path} is empty or not a dsearch store; restore it from a backup, or delete it")
    return found


def refuse_newer_format(found: int, path: Path) -> None:
    if found > FORMAT:
        raise StoreUnusable(
            f"{path} has store format {found}, from a newer dsearch; this one reads format {FORMAT}. "
            "Upgrade dsearch."
        )
