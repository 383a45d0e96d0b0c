"""CSV or JSONL for a search, an export or a period's changes. A long answer is shared among the cores."""

from collections import Counter
from collections.abc import Callable, Iterator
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
from search.coverage import Tally
from search.present.formats import FORMATS
from search.query.query import Query
from search.records import Record
lazy from indexer.index.workers import count_cores, worker_map

_FEWEST_COMMITS_SHARED, _COMMITS_PER_SHARE = 1000, 400
_COST_OF_CHANGES = 6  # a commit's declarations take so many times as long as its records
_Span = tuple[int, int]


class _Job(NamedTuple):
    ask: Callable[[History, Query], Answer | Changes]
    query: Query
    form: str

    def lines(self, found: Answer | Changes) -> Iterator[str]:
        if isinstance(found, Changes):
            return FORMATS[self.form](CHANGE_COLUMNS, (change.row for change in found))
        return FORMATS[self.form](Record._fields, found.records())


class Rows[Found: Answer | Changes]:
    """Iterate once. The coverage and remarks of `found` are final after that. Raises BadQuery when made."""

    def __init__(
        self, history: History, ask: Callable[[History, Query], Found], query: Query, form: str
    ) -> None:
        """`ask` is `History.search`, `History.export` or `History.changes`."""
        self._history = history
        self._job = _Job(ask, query, form)
        self.found = ask(history, query)

    def __iter__(self) -> Iterator[str]:
        query, found = self._job.query, self.found
        cost = _COST_OF_CHANGES if isinstance(found, Changes) else 1
        days = Counter() if query.limit else found.days_to_share()
        if days.total() * cost < _FEWEST_COMMITS_SHARED or count_cores() == 1:
            yield from self._job.lines(found)
            return
        spans = list(_spans(days, _COMMITS_PER_SHARE // cost))
        work = partial(_write_span, self._history.home, self._history.address, self._job)
        with worker_map(count_cores()) as run_each:
            shares = run_each(work, spans if query.oldest_first else reversed(spans))
            for number, (lines, tally) in enumerate(shares):
                found.add(tally)
                has_second_heading = number > 0 and self._job.form == "csv"
                yield "".join(islice(lines, has_second_heading, None))
        if isinstance(found, Answer):
            found.conclude()


def _spans(days: Counter[int], commits_each: int) -> Iterator[_Span]:
    """Together they cover all time, oldest first."""
    start, commits = EARLIEST, 0
    for day in sorted(days):
        if commits > commits_each:
            yield start, day * DAY - 1
            start, commits = day * DAY, 0
        commits += days[day]
    yield start, LATEST


def _write_span(home: Path, address: IndexAddress, job: _Job, span: _Span) -> tuple[list[str], Tally]:
    with History(home, address) as history:
        found = job.ask(history, job.query)
        found.keep_to(*span)
        return list(job.lines(found)), found.tally
