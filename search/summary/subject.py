"""One thing that a query can mean, with its state: a row of the summary, and what text adds to the row."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from indexer.model import Commit, FileChange
from search.query.dates import iso_time
lazy from search.summary.definitions import Definition


class State(StrEnum):
    PRESENT = "present"
    REMOVED = "removed"
    MOVED = "moved"
    UNKNOWN = "unknown"


class Summary(NamedTuple):
    """One row of `--summary`. docs/summary.md explains the columns; None means unknown or not so."""

    name: str
    kind: str | None
    repo: str
    path: str | None
    state: State
    date: str | None
    commit: str | None
    release: str | None
    replaced_by: str | None
    added_date: str | None
    added_commit: str | None
    added_release: str | None


class Doubt(NamedTuple):
    """A commit changed the file, but its mail lacks all or part of that diff."""

    commit: Commit
    file: FileChange
    points_to_removal: bool = False


class DiffLines(NamedTuple):
    """Some hunk lines of one file in one commit."""

    commit: Commit
    path: str
    lines: list[int]


class Subject(NamedTuple):
    name: str
    kind: str
    repo: str
    path: str
    state: State
    ended: Commit | None = None
    """If the state is unknown, the commit that may have ended it."""
    gone_by: Commit | None = None
    """If the state is unknown, a later commit after which it was surely gone."""
    added: Commit | None = None
    doubts: Sequence[Doubt] = ()
    """Why the state is unknown, the likeliest first."""
    remark: str = ""
    later: Sequence[Subject] = ()
    """What it became, through each rename. A name that is only known from uses has no path."""
    files: frozenset[str] = frozenset()
    """For a module: the paths whose history is its own."""
    lines: Sequence[DiffLines] = ()
    """For a declared name: those that changed its declaration. None at all, where it only moved."""
    definitions: Sequence[Definition] = ()

    @property
    def row(self) -> Summary:
        return Summary(
            name=self.name,
            kind=self.kind or None,
            repo=self.repo,
            path=self.path or None,
            state=self.state,
            date=iso_time(self.ended.date) if self.ended else None,
            commit=self.ended.hash if self.ended else None,
            release=(self.ended.release or None) if self.ended else None,
            replaced_by=self.later[-1].name if self.later else None,
            added_date=iso_time(self.added.date) if self.added else None,
            added_commit=self.added.hash if self.added else None,
            added_release=(self.added.release or None) if self.added else None,
        )
