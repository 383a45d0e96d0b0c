"""The Python API, on which the command is built."""

import os
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self, cast
lazy from copy import copy

from indexer.index.engines import open_index
from indexer.index.interface import Index, Selection
from indexer.index.whoosh.manifest import manifest_file
from indexer.location import IndexAddress, find_home, find_index
from indexer.store.crawl_state import SourceStatus
from indexer.store.database import FILE_NAME, Store
from search.activity import MonthActivity, find_months
from search.answer import Answer
from search.budget import UNLIMITED, Budget, BudgetedIndex
from search.coverage import Coverage
from search.query.filters import Filters
from search.query.kinds import checked_text, read_error
from search.query.query import Query, checked
from search.query.repositories import Repositories
from search.summary.of_query import QuerySummary
from search.summary.subject import Summary
from search.verdicts.rule import Verdict
lazy from search.changes.listing import Changes
lazy from search.releases import Release, find_releases

_SUMMARY_ROWS = 10


class History:
    """A read-only view of a data folder and its index. A Whoosh index stays as it was when opened.

    Raises IndexUnusable when the index needs a rebuild, which any `dsearch` command then does,
    and ClusterError whenever an OpenSearch index fails.
    """

    def __init__(
        self, home: str | os.PathLike[str] | None = None, index: str | IndexAddress | None = None
    ) -> None:
        self.home, self.address = find_home(home), find_index(index)
        self._stamp = _stamp(self.home)
        self._budget = UNLIMITED
        # The store is not kept open: SQLite's side files would outlive a backup that is restored over it.
        with closing(Store.open(self.home)) as store, ExitStack() as opened:
            self.index = opened.enter_context(closing(open_index(store, self.address)))
            self._gaps = _find_gaps(store, self.index)
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._opened.close()

    def within(self, budget: Budget) -> History:
        """A view whose answers end early, with `stopped_at` set, or else raise OutOfTime. Do not close it."""
        view = copy(self)
        view._budget = budget
        view.index = cast(Index, BudgetedIndex(self.index, budget))
        return view

    def search(self, query: Query | str, *, arrived_after: int = 0) -> Answer:
        """The history of a symbol, page or commit, as events. Raises BadQuery."""
        return Answer(self.index, checked(query), self._gaps, arrived_after, self._budget)

    def summary(self, query: Query | str) -> list[Summary]:
        """A row for each definition or page that the query can mean, the likeliest first. Raises BadQuery."""
        return [subject.row for subject in self.summarise(query).subjects]

    def summarise(self, query: Query | str) -> QuerySummary:
        """The same, with all that text tells of each."""
        query, missing = read_error(checked(query))
        checked_text(query)
        repositories = Repositories(self.index)
        filters = Filters(self.index, repositories, query)
        return QuerySummary(self.index, repositories, filters, query, missing, query.limit or _SUMMARY_ROWS)

    def export(self, query: Query) -> Answer:
        """A search or, without a text, every changed file, noise included."""
        query = checked(query)
        return self.search(query._replace(noise=query.noise or query.text is None))

    def changes(self, query: Query) -> Changes:
        """What came, went or changed within the query's dates, range and filters."""
        query = checked(query)
        noise = query.noise or Verdict.NOISE in query.verdicts
        return Changes(
            self.index, self.search(query._replace(text=None, verdicts=(), limit=None, noise=noise)), query
        )

    def sources(self) -> list[SourceStatus]:
        """Of every store that writes to the index."""
        others = (source for report in self.index.other_stores for source in report.sources)
        return sorted([*read_store(self.home).sources, *others], key=lambda source: source.name)

    @cached_property
    def months(self) -> list[MonthActivity]:
        """Every month from the first to the last that is held or known to be missing."""
        return find_months(self.index.days(Selection()), self.sources())

    def releases(self) -> list[Release]:
        """Oldest first."""
        return find_releases(self.index)

    def months_searched(self, answer: Answer) -> list[MonthActivity]:
        """The same, within an answer's dates and filters."""
        searched = answer.filters.commits
        return (
            self.months if searched.is_everything else find_months(self.index.days(searched), self.sources())
        )

    @property
    def version(self) -> object:
        """Equal for two views of the same data."""
        return (
            tuple(self._stamp),
            self.index.indexed_through,
            tuple(report.written_at for report in self.index.other_stores),
        )

    def is_current(self) -> bool:
        """False once a writer has changed the folder or the index."""
        return self._stamp == _stamp(self.home) and self.index.is_current()

    def coverage(self) -> Coverage:
        """What the whole store holds and lacks."""
        return self._gaps._replace(searched=self.index.totals(Selection()))


class StoreContents(NamedTuple):
    mails: int
    sources: list[SourceStatus]


def read_store(home: Path) -> StoreContents:
    """What this machine holds, without opening any index."""
    with closing(Store.open(home)) as store:
        return StoreContents(store.count_mails(), store.sources.statuses())


def _find_gaps(store: Store, index: Index) -> Coverage:
    others = index.other_stores
    theirs = [source for report in others for source in report.sources]
    arrivals = store.last_arrival() + sum(report.last_arrival for report in others)
    return Coverage(
        unread_mails=sum(index.not_understood.values()),
        unindexed_mails=arrivals - index.indexed_through - sum(report.indexed_through for report in others),
        unfetched_mails=store.sources.unfetched_mails() + sum(source.unfetched_mails for source in theirs),
        failed_months=store.sources.failed_months() + sum(len(source.failed_months) for source in theirs),
        pending_months=store.sources.pending_months() + sum(len(source.pending_months) for source in theirs),
        store_is_empty=not arrivals,
    )


def _stamp(home: Path) -> list[tuple[int, int, int]]:
    """A change leaves a new manifest, or a write to the store or its log. Readers leave an empty log."""
    stamps = []
    for path in (manifest_file(home), home / FILE_NAME, home / f"{FILE_NAME}-wal"):
        with suppress(OSError):
            status = path.stat()
            # Not the time of modification, which a restored backup may bring along.
            stamps += [(status.st_ino, status.st_ctime_ns, status.st_size)] if status.st_size else []
    return stamps
