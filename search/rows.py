"""CSV or JSONL for an export or a period's changes. A long history is shared among the cores."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from indexer.index.interface import DAY, EARLIEST, LATEST
from indexer.location import IndexAddress
from search.answer import Answer
from search.api import History
from search.changes.listing import Changes
from search.changes.per_commit import CHANGE_COLUMNS
from search.coverage import Coverage, Tally
from search.present.formats import FORMATS
from search.query.query import Query
from search.records import Record
lazy from indexer.index.workers import count_cores, worker_map

_FEWEST_COMMITS_SHARED = 2000
_COMMITS_PER_SHARE = 400
_Span = tuple[int, int]


class _Job(NamedTuple):
    query: Query
    form: str
    of_changes: bool

    def ask(self, history: History) -> Answer | Changes:
        return history.changes(self.query) if self.of_changes else history.export(self.query)

    def lines(self, found: Answer | Changes) -> Iterator[str]:
        if isinstance(found, Changes):
            return FORMATS[self.form](CHANGE_COLUMNS, (change.row for change in found))
        return FORMATS[self.form](Record._fields, found.records())


class Rows:
    """Iterate once. `coverage` and `remarks` are final after that. Raises BadQuery when made."""

    def __init__(self, history: History, query: Query, form: str, *, of_changes: bool = False) -> None:
        self._history = history
        self._job = _Job(query, form, of_changes)
        self._found = self._job.ask(history)

    @property
    def coverage(self) -> Coverage:
        return self._found.coverage

    @property
    def remarks(self) -> list[str]:
        return self._found.remarks

    def __iter__(self) -> Iterator[str]:
        query, found = self._job.query, self._found
        is_whole = query.text is None and not query.limit and not query.paths
        if not is_whole or found.coverage.searched.commits < _FEWEST_COMMITS_SHARED or count_cores() == 1:
            yield from self._job.lines(found)
            return
        spans = list(_spans(self._history.index.days(found.filters.commits)))
        work = partial(_write_span, self._history.home, self._history.address, self._job)
        with worker_map(count_cores()) as run_each:
            shares = run_each(work, spans if query.oldest_first else reversed(spans))
            for number, (lines, tally) in enumerate(shares):
                found.add(tally)
                has_second_heading = number > 0 and self._job.form == "csv"
                yield "".join(islice(lines, has_second_heading, None))


def _spans(days: dict[int, tuple[int, int]]) -> Iterator[_Span]:
    """Together they cover all time, oldest first."""
    start, commits = EARLIEST, 0
    for day in sorted(days):
        if commits >= _COMMITS_PER_SHARE:
            yield start, day * DAY - 1
            start, commits = day * DAY, 0
        commits += days[day][0]
    yield start, LATEST


def _write_span(home: Path, address: IndexAddress, job: _Job, span: _Span) -> tuple[list[str], Tally]:
    with History(home, address) as history:
        found = job.ask(history)
        found.keep_to(*span)
        return list(job.lines(found)), found.tally
