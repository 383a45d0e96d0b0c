"""Saved searches, and which changes each has reported. Changes last once the store is committed."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from indexer.model import SHORTENED, Commit, is_revision, same_hash, same_path

_REPORTED = """
-- Only a Subversion revision has a repo. What store format 1 recorded has neither a repo nor a verdict.
CREATE TABLE reported (
    watch_id INTEGER NOT NULL REFERENCES watch ON DELETE CASCADE,
    hash TEXT NOT NULL,
    repo TEXT NOT NULL,
    path TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (watch_id, hash, repo, path, verdict)
) WITHOUT ROWID;
"""
SCHEMA = f"""
-- The search is a JSON object of the query's fields.
-- upgraded_at is the last arrival in store format 1, until the verdicts of that time are recovered.
CREATE TABLE watch (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    search TEXT NOT NULL UNIQUE,
    checked_through INTEGER NOT NULL,
    upgraded_at INTEGER
);
{_REPORTED}
"""
UPGRADE_FROM_FORMAT_1 = f"""
ALTER TABLE watch ADD COLUMN upgraded_at INTEGER;
UPDATE watch SET upgraded_at = (SELECT max(id) FROM arrival) WHERE id IN (SELECT watch_id FROM reported);
ALTER TABLE reported RENAME TO old_reported;
{_REPORTED}
INSERT INTO reported SELECT DISTINCT watch_id, hash, '', path, '' FROM old_reported;
DROP TABLE old_reported;
"""


class Watch(NamedTuple):
    id: int
    search: str
    checked_through: int
    """Commits with no later arrival than this have been reported."""


class WatchMatch(NamedTuple):
    """What a watch says about one file of a commit."""

    path: str
    verdict: str


class _Report(NamedTuple):
    hash: str
    repo: str
    path: str
    verdict: str


class Watches:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def all(self) -> list[Watch]:
        rows = self._db.execute("SELECT id, search, checked_through FROM watch ORDER BY id")
        return [Watch._make(row) for row in rows]

    def add(self, search: str, checked_through: int) -> Watch:
        query = "INSERT INTO watch (search, checked_through) VALUES (?, ?)"
        return Watch(
            self._db.execute(query, (search, checked_through)).lastrowid or 0, search, checked_through
        )

    def remove(self, watch: Watch) -> None:
        self._db.execute("DELETE FROM watch WHERE id = ?", (watch.id,))

    def mark_checked(self, watch: Watch, arrival: int) -> None:
        self._db.execute("UPDATE watch SET checked_through = ? WHERE id = ?", (arrival, watch.id))

    def recheck_all(self) -> None:
        self._db.execute("UPDATE watch SET checked_through = 0")

    def unreported(self, watch: Watch, commit: Commit, matches: Collection[WatchMatch]) -> set[WatchMatch]:
        # The name that answers give a repository grows once another of that name arrives.
        repos = {_repo_key(commit), commit.repo}
        verdicts_by_path = defaultdict(set)
        for report in self._reports(watch, commit):
            if report.repo in repos:
                verdicts_by_path[report.path].add(report.verdict)
        spellings = _find_spellings(verdicts_by_path, matches)
        return {
            match
            for match in matches
            if not any(match.verdict in verdicts_by_path[path] for path in spellings[match.path])
        }

    def mark_reported(self, watch: Watch, commit: Commit, matches: Iterable[WatchMatch]) -> None:
        rows = ((watch.id, commit.hash, _repo_key(commit), *match) for match in matches)
        self._db.executemany("INSERT OR IGNORE INTO reported VALUES (?, ?, ?, ?, ?)", rows)

    def fill_in_verdicts(self, watch: Watch, commit: Commit, matches: Collection[WatchMatch]) -> None:
        """Take what was reported without a verdict to have had that of these matches."""
        bare = {report.path: report for report in self._reports(watch, commit) if not report.verdict}
        spellings = _find_spellings(bare, matches)
        query = "DELETE FROM reported WHERE watch_id = ? AND (hash, repo, path, verdict) = (?, ?, ?, ?)"
        for match in matches:
            for path in spellings[match.path]:
                self._db.execute(query, (watch.id, *bare[path]))
                self.mark_reported(watch, commit, [match])

    def upgraded_at(self) -> int | None:
        """The last arrival in store format 1, while the verdicts of that time are still to be recovered."""
        arrival: int | None = self._db.execute("SELECT max(upgraded_at) FROM watch").fetchone()[0]
        return arrival

    def finish_upgrade(self) -> None:
        self._db.execute("UPDATE watch SET upgraded_at = NULL")

    def _reports(self, watch: Watch, commit: Commit) -> list[_Report]:
        """An earlier copy may have had a shorter hash."""
        query = "SELECT hash, repo, path, verdict FROM reported WHERE watch_id = ? AND hash BETWEEN ? AND ?"
        rows = self._db.execute(query, (watch.id, commit.hash[:7], commit.hash))
        return [report for report in map(_Report._make, rows) if same_hash(report.hash, commit.hash)]


def _repo_key(commit: Commit) -> str:
    """A hash names a git commit wherever it is; a revision number needs its repository."""
    return (commit.full_repo or commit.repo) if is_revision(commit.hash) else ""


def _find_spellings(known: Collection[str], matches: Collection[WatchMatch]) -> dict[str, list[str]]:
    """For each match's path, the known paths that stand for it. An earlier copy may have shortened it."""
    paths = {match.path for match in matches}
    shortened = [old for old in known if old.startswith(SHORTENED) and old not in paths]
    spellings = {path: [old for old in shortened if same_path(old, path)] for path in paths}
    for path in paths.intersection(known):
        spellings[path].append(path)
    return spellings
