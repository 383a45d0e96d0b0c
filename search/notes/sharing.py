"""Shares the notes of a long period among the cores, a family of languages to each."""

from collections import Counter
from functools import partial
from itertools import islice
from pathlib import Path

from indexer.code.languages import language_of
from indexer.index.interface import Index
from indexer.index.packed_commit import paths_in
from indexer.location import IndexAddress
from search.api import History
from search.changes.listing import Changes
from search.notes.build import SourceNotes
from search.notes.family import Family, family_of
from search.notes.period import Notes
from search.query.filters import Filters
from search.query.query import Query
lazy from indexer.index.workers import count_cores, worker_map

_FEWEST_COMMITS = 100
_FEWEST_FILES = 100  # in those commits. A worker takes as long to start as reading so many


def shared_notes(history: History, changes: Changes, *, folded: bool) -> Notes:
    """The same as `changes.notes`."""
    busy = _busy_families(history.index, changes.filters)
    handed_out = busy[1 : count_cores()] if busy[1:] and not changes.query.limit else []
    if not handed_out:
        return changes.notes(folded=folded)
    work = partial(_read_family, history.home, history.address, changes.query)
    with worker_map(len(handed_out) + 1) as run_each:
        theirs = run_each(work, handed_out)
        own = (family for family in Family if family not in handed_out)
        by_family, documentation = changes.read(own, with_documentation=True)
        by_family.update(zip(handed_out, theirs, strict=True))
    return changes.join(by_family, documentation, folded=folded)


def _busy_families(index: Index, filters: Filters) -> list[Family]:
    """The busiest first, going by the newest commits."""
    period = filters.period
    if index.totals(period).commits < _FEWEST_COMMITS:
        return []
    paths = (
        path for commit in islice(index.candidates(period), _FEWEST_COMMITS) for path in paths_in(commit)
    )
    counts = Counter(
        family_of(path) for path in paths if language_of(path).interface and filters.admits_path(path)
    )
    return [family for family, files in counts.most_common() if files >= _FEWEST_FILES]


def _read_family(home: Path, address: IndexAddress, query: Query, family: Family) -> SourceNotes:
    with History(home, address) as history:
        by_family, _ = history.changes(query).read([family], with_documentation=False)
        return by_family[family]
