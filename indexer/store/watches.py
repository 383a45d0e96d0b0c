"""Saved searches, and which changes each has reported. Changes last once the store is committed."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from indexer.model import same_hash, same_path

SCHEMA = """
-- The search is a JSON object of the query's fields.
CREATE TABLE watch (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    search TEXT NOT NULL UNIQUE,
    checked_through INTEGER NOT NULL
);
CREATE TABLE reported (
    watch_id INTEGER NOT NULL REFERENCES watch ON DELETE CASCADE,
    repo TEXT NOT NULL,
    hash TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (watch_id, repo, hash, path)
) WITHOUT ROWID;
"""


class Watch(NamedTuple):
    id: int
    search: str
    checked_through: int
    """Commits with no later arrival than this have been reported."""


class Watches:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> list[Watch]:
        return [Watch._make(row) for row in self._db.execute("SELECT * FROM watch ORDER BY id")]

    def add(self, search: str, checked_through: int) -> Watch:
        query = "INSERT INTO watch VALUES (NULL, ?, ?)"
        return Watch(
            self._db.execute(query, (search, checked_through)).lastrowid or 0, search, checked_through
        )

    def remove(self, watch: Watch) -> None:
        self._db.execute("DELETE FROM watch WHERE id = ?", (watch.id,))

    def mark_checked(self, watch: Watch, arrival: int) -> None:
        self._db.execute("UPDATE watch SET checked_through = ? WHERE id = ?", (arrival, watch.id))

    def recheck_all(self) -> None:
        self._db.execute("UPDATE watch SET checked_through = 0")

    def unreported(self, watch: Watch, repo: str, digits: str, paths: Iterable[str]) -> set[str]:
        """An earlier copy may have had a shorter hash, or a shortened path."""
        query = "SELECT hash, path FROM reported WHERE watch_id = ? AND repo = ? AND hash BETWEEN ? AND ?"
        rows = self._db.execute(query, (watch.id, repo, digits[:7], digits))
        known = {path for earlier, path in rows if same_hash(earlier, digits)}
        wanted = set(paths)
        earlier_spellings = known - wanted
        return {path for path in wanted - known if not any(same_path(old, path) for old in earlier_spellings)}

    def mark_reported(self, watch: Watch, repo: str, digits: str, paths: Iterable[str]) -> None:
        rows = ((watch.id, repo, digits, path) for path in paths)
        self._db.executemany("INSERT OR IGNORE INTO reported VALUES (?, ?, ?, ?)", rows)
