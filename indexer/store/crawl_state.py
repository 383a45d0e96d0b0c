"""Remembered sources and how far each is crawled. Changes last once the store is committed."""

import json
import sqlite3
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

SCHEMA = """
CREATE TABLE source (
    name TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    base_url TEXT NOT NULL,
    list_name TEXT NOT NULL,
    since TEXT,
    until TEXT,
    delay REAL,
    -- For archives that resume from one point, not month by month.
    position TEXT,
    -- The archive asked not to be contacted before this time.
    not_before INTEGER NOT NULL DEFAULT 0,
    last_success INTEGER,
    last_error TEXT
) WITHOUT ROWID;
-- A version is whatever the archive changes along with a month: a count, a size or a date.
CREATE TABLE source_month (
    source TEXT NOT NULL REFERENCES source ON DELETE CASCADE,
    month TEXT NOT NULL,
    version TEXT NOT NULL,
    crawled_version TEXT,
    crawled_at INTEGER NOT NULL DEFAULT 0,
    unfetched INTEGER NOT NULL DEFAULT 0,
    revisit_at INTEGER,
    error TEXT,
    PRIMARY KEY (source, month)
) WITHOUT ROWID;
-- The key is the archive's own name for a mail. Misses are the crawls that failed to get it.
CREATE TABLE source_mail (
    source TEXT NOT NULL REFERENCES source ON DELETE CASCADE,
    month TEXT NOT NULL,
    key TEXT NOT NULL,
    held INTEGER NOT NULL,
    misses INTEGER NOT NULL,
    retry_at INTEGER,
    PRIMARY KEY (source, month, key)
) WITHOUT ROWID;
"""

_MONTHS = "source_month JOIN source ON name = source"
_FAILED = "error IS NOT NULL"
_PENDING = """error IS NULL AND crawled_version IS NOT version
              AND month BETWEEN coalesce(since, month) AND coalesce(until, month)"""


class Source(NamedTuple):
    """A list in an archive. `kind` names its spider; `since` and `until` are months, as `2025-08`."""

    name: str
    kind: str
    base_url: str
    list_name: str
    since: str | None = None
    until: str | None = None
    delay: float | None = None

    @property
    def names_its_list(self) -> bool:
        """Otherwise the archive must first be asked which list, or lists, it stands for."""
        return bool(self.list_name) and not self.list_name.startswith("*")

    def covers(self, address: str) -> bool:
        """Whether this source is `*@DOMAIN`, and the address is in that domain."""
        return self.list_name.startswith("*@") and address.endswith(self.list_name[1:])

    def wants(self, month: str) -> bool:
        return (self.since or month) <= month <= (self.until or month)


class SourceMonth(NamedTuple):
    """`revisit_at` is when mail that the last crawl could not get is worth another try."""

    month: str
    version: str
    crawled_version: str | None
    crawled_at: int
    unfetched: int
    revisit_at: int | None
    error: str | None

    @property
    def is_due(self) -> bool:
        is_finished = self.version == self.crawled_version and self.error is None
        return not is_finished or _has_come(self.revisit_at)


class Miss(NamedTuple):
    """How many crawls failed to get a mail, and when to ask again. None means never."""

    times: int
    retry_at: int | None

    @property
    def is_due(self) -> bool:
        return _has_come(self.retry_at)


def _has_come(moment: int | None) -> bool:
    return moment is not None and moment <= time.time()


class SourceStatus(NamedTuple):
    name: str
    first_month: str | None
    last_month: str | None
    mails: int
    last_success: int | None
    last_error: str | None
    failed_months: tuple[str, ...]
    pending_months: tuple[str, ...]
    unfetched_mails: int


class Sources:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def remembered(self) -> dict[str, Source]:
        rows = self._db.execute(f"SELECT {', '.join(Source._fields)} FROM source ORDER BY name")
        return {row[0]: Source._make(row) for row in rows}

    def remember(self, source: Source) -> None:
        self._db.execute(
            f"""INSERT INTO source ({", ".join(Source._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (name) DO UPDATE
                SET since = excluded.since, until = excluded.until, delay = excluded.delay""",
            source,
        )

    def forget(self, name: str) -> None:
        """Drop a source and its progress, not its mail."""
        self._db.execute("DELETE FROM source WHERE name = ?", (name,))

    def progress(self, name: str) -> Progress:
        return Progress(self._db, name)

    def not_before(self, base_url: str) -> int:
        """The time until which this archive asked not to be contacted."""
        return self._number("SELECT coalesce(max(not_before), 0) FROM source WHERE base_url = ?", base_url)

    def failed_months(self) -> int:
        return self._number(f"SELECT count(*) FROM source_month WHERE {_FAILED}")

    def pending_months(self) -> int:
        """Months in a source's wanted range that are new or changed, and not yet crawled."""
        return self._number(f"SELECT count(*) FROM {_MONTHS} WHERE {_PENDING}")

    def unfetched_mails(self) -> int:
        """Mails that an archive lists or counts, but does not hand out."""
        return self._number("SELECT total(unfetched) FROM source_month")

    def statuses(self) -> list[SourceStatus]:
        rows = self._db.execute("SELECT name, last_success, last_error FROM source ORDER BY name")
        return [self._status(*row) for row in rows.fetchall()]

    def _status(self, name: str, last_success: int | None, last_error: str | None) -> SourceStatus:
        held = "SELECT min(month), max(month), count(*) FROM source_mail WHERE source = ? AND held"
        first, last, mails = self._db.execute(held, (name,)).fetchone()
        failed, pending = self._months(name, _FAILED), self._months(name, _PENDING)
        unfetched = self._number("SELECT total(unfetched) FROM source_month WHERE source = ?", name)
        return SourceStatus(name, first, last, mails, last_success, last_error, failed, pending, unfetched)

    def _months(self, name: str, condition: str) -> tuple[str, ...]:
        query = f"SELECT month FROM {_MONTHS} WHERE name = ? AND {condition} ORDER BY month"
        return tuple(month for (month,) in self._db.execute(query, (name,)))

    def _number(self, query: str, *values: str) -> int:
        return int(self._db.execute(query, values).fetchone()[0])


class Progress:
    """What the crawls of one source have done."""

    def __init__(self, db: sqlite3.Connection, name: str) -> None:
        self._db = db
        self._name = name

    def list_months(self, versions: Mapping[str, str]) -> list[SourceMonth]:
        """Record the months that the archive has now, and return them newest first."""
        for gone in {month.month for month in self.months()} - versions.keys():
            self._run("DELETE FROM source_month WHERE source = ? AND month = ?", gone)
        for month, version in versions.items():
            self._run(
                """INSERT INTO source_month (source, month, version) VALUES (?, ?, ?)
                   ON CONFLICT (source, month) DO UPDATE SET version = excluded.version""",
                month,
                version,
            )
        return self.months()

    def months(self) -> list[SourceMonth]:
        query = (
            f"SELECT {', '.join(SourceMonth._fields)} FROM source_month WHERE source = ? ORDER BY month DESC"
        )
        return [SourceMonth._make(row) for row in self._run(query)]

    def reopen_month(self, month: str) -> None:
        """Have it crawled again from its start."""
        self._run("UPDATE source_month SET crawled_version = NULL WHERE source = ? AND month = ?", month)

    def finish_month(self, month: str, *, unfetched: int, revisit_at: int | None) -> None:
        self._db.execute(
            """UPDATE source_month
               SET crawled_version = version, crawled_at = ?, unfetched = ?, revisit_at = ?, error = NULL
               WHERE source = ? AND month = ?""",
            (int(time.time()), unfetched, revisit_at, self._name, month),
        )

    def fail_month(self, month: str, error: str) -> None:
        query = "UPDATE source_month SET error = ? WHERE source = ? AND month = ?"
        self._db.execute(query, (error, self._name, month))

    def held(self, month: str) -> set[str]:
        rows = self._run("SELECT key FROM source_mail WHERE source = ? AND month = ? AND held", month)
        return {key for (key,) in rows}

    def misses(self, month: str) -> dict[str, Miss]:
        query = "SELECT key, misses, retry_at FROM source_mail WHERE source = ? AND month = ? AND NOT held"
        return {key: Miss(*miss) for key, *miss in self._run(query, month)}

    def hold(self, month: str, key: str) -> None:
        """Call it after the mail is added to the store, so that no commit has this without that."""
        self._run("REPLACE INTO source_mail VALUES (?, ?, ?, TRUE, 0, NULL)", month, key)

    def miss(self, month: str, key: str, miss: Miss) -> None:
        self._run("REPLACE INTO source_mail VALUES (?, ?, ?, FALSE, ?, ?)", month, key, *miss)

    def expect(self, month: str, key: str) -> bool:
        """Make a listed mail due, unless it is known. Says whether it is new."""
        query = "INSERT OR IGNORE INTO source_mail VALUES (?, ?, ?, FALSE, 0, 0)"
        return self._run(query, month, key).rowcount > 0

    def counts(self) -> dict[str, int]:
        """How many mails of each month are known, whether held or not."""
        return dict(self._run("SELECT month, count(*) FROM source_mail WHERE source = ? GROUP BY month"))

    def position(self) -> Any:
        """What the source's spider last gave to `set_position`, or None."""
        (text,) = self._run("SELECT max(position) FROM source WHERE name = ?").fetchone()
        return json.loads(text) if text else None

    def set_position(self, position: object) -> None:
        self._db.execute("UPDATE source SET position = ? WHERE name = ?", (json.dumps(position), self._name))

    def finish(self, error: str | None, not_before: int = 0) -> None:
        self._db.execute(
            """UPDATE source SET last_success = coalesce(?, last_success), last_error = ?, not_before = ?
               WHERE name = ?""",
            (None if error else int(time.time()), error, not_before, self._name),
        )

    def _run(self, query: str, *values: str | int | None) -> sqlite3.Cursor:
        return self._db.execute(query, (self._name, *values))
