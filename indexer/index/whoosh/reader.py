"""The default index: Whoosh segments in the data folder, read as they were when it was opened."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, groupby, islice, starmap
from math import inf
from operator import itemgetter
from pathlib import Path

from indexer.errors import IndexUnusable, damage_as_error
from indexer.index.document import WHOLE, key_spelling, sum_facts, term_key
from indexer.index.interface import (
    DAY,
    EARLIEST,
    LATEST,
    AnyOf,
    Field,
    Prefilter,
    Selection,
    Totals,
    keys_by_field,
)
from indexer.index.packed_commit import unpack_commit
from indexer.index.whoosh.lineage_file import LineageFile
from indexer.index.whoosh.manifest import Manifest, check_segment, index_folder, load_manifest
from indexer.index.whoosh.prefilter import Place, apply_prefilter
from indexer.index.whoosh.segment.reader import Segment
from indexer.index.words import fold
from indexer.lineage.table import Lineage
from indexer.model import Commit, path_ending
from indexer.store.database import Store


class WhooshIndex:
    other_stores = ()

    def __init__(self, folder: Path, manifest: Manifest, *, thoroughly: bool = False) -> None:
        self.indexed_through = self.arrival_mark = manifest.indexed_through
        self.not_understood, self.examples = manifest.not_understood, manifest.examples
        self._all_totals = manifest.totals
        self.segments = []
        self._lineage: LineageFile | None = None
        with ExitStack() as opened:
            for entry in manifest.segments:
                check_segment(folder, entry, thoroughly=thoroughly)
                self.segments.append(Segment(folder / entry.name, entry.deleted))
                opened.callback(self.segments[-1].close)
            for entry in manifest.lineage:
                check_segment(folder, entry, thoroughly=thoroughly)
                self._lineage = opened.enter_context(closing(LineageFile(folder / entry.name)))
            self._opened = opened.pop_all()

    @classmethod
    def open(cls, store: Store, *, thoroughly: bool = False) -> WhooshIndex:
        """Raises IndexUnusable. Segments that a writer merges away meanwhile are no fault."""
        folder = index_folder(store.home)
        manifest = load_manifest(folder, store)
        while True:
            try:
                return cls(folder, manifest, thoroughly=thoroughly)
            except IndexUnusable:
                tried, manifest = manifest, load_manifest(folder, store)
                if manifest == tried:
                    raise

    def close(self) -> None:
        self._opened.close()

    def is_current(self) -> bool:
        return True  # only this machine changes it, and `History` watches the data folder

    def candidates(
        self,
        *selections: Selection,
        excluding: Sequence[Selection] = (),
        oldest_first: bool = False,
        prefilter: Prefilter | None = None,
    ) -> Iterator[Commit]:
        wanted, unwanted = list(map(_Selector, selections)), list(map(_Selector, excluding))
        streams = []
        for segment in self.segments:
            if numbers := _select_any(segment, wanted):
                numbers -= _select_any(segment, unwanted)
                streams.append(_by_date(segment, numbers, oldest_first))
        found: Iterator[Place] = heapq.merge(*streams, key=itemgetter(0), reverse=not oldest_first)
        for _, same_second in groupby(
            apply_prefilter(found, prefilter) if prefilter else found, key=itemgetter(0)
        ):
            places = sorted(
                ((p.positions[at], p, at) for _, p, at in same_second),
                key=itemgetter(0),
                reverse=not oldest_first,
            )
            for _, tied in groupby(places, key=itemgetter(0)):
                yield from _load_in_order([place[1:] for place in tied], oldest_first)

    def vocabulary(self, field: Field, containing: str = "", *, whole: bool = True) -> set[str]:
        wanted = fold(containing).encode()
        keys = (key for segment in self.segments for key in _lines_with(segment.vocabulary(field), wanted))
        return {key_spelling(key.decode()) for key in keys}

    def paths_like(self, text: str) -> set[str]:
        return self.vocabulary(Field.PATH, path_ending(text))

    def spellings(self, field: Field, term: str) -> set[str]:
        return {spelling for segment in self.segments for spelling in segment.spellings(field, term)}

    def terms_starting(self, field: Field, start: str) -> set[str]:
        keys = (
            key for segment in self.segments for key in segment.keys_starting(field, fold(start).encode())
        )
        return {key_spelling(key.decode()) for key in keys}

    def lineage(self, repo: str) -> Lineage:
        with damage_as_error():
            return Lineage(self._lineage.read(repo) if self._lineage else b"")

    def totals(self, selection: Selection) -> Totals:
        return (selection.is_everything and self._all_totals) or self._count(selection)

    def days(self, selection: Selection) -> dict[int, tuple[int, int]]:
        selector = _Selector(selection)
        places = [
            (segment.dates[at] // DAY, segment.gaps[at])
            for segment in self.segments
            for at in selector.select(segment)
        ]
        with_gap = Counter(day for day, gap in places if gap != WHOLE)
        return {day: (count, with_gap[day]) for day, count in Counter(day for day, _ in places).items()}

    def _count(self, selection: Selection) -> Totals:
        dates: list[int] = []
        gaps: Counter[int] = Counter()
        flaws: Counter[int] = Counter()
        clipped_pages = 0
        selector = _Selector(selection)
        for segment in self.segments:
            numbers = selector.select(segment)
            whole = len(numbers) == len(segment)
            dates += segment.dates if whole else map(segment.dates.__getitem__, numbers)
            gaps.update(segment.gaps if whole else map(segment.gaps.__getitem__, numbers))
            flaws.update(filter(None, segment.flaws if whole else map(segment.flaws.__getitem__, numbers)))
            clipped_pages += sum(
                segment.clipped_pages if whole else map(segment.clipped_pages.__getitem__, numbers)
            )
        return sum_facts(dates, gaps, flaws, clipped_pages)


def load(segment: Segment, number: int) -> Commit:
    with damage_as_error():
        return unpack_commit(segment.packed(number))


def _by_date(segment: Segment, numbers: set[int], oldest_first: bool) -> Iterator[Place]:
    for number in sorted(numbers, key=segment.dates.__getitem__, reverse=not oldest_first):
        yield segment.dates[number], segment, number


def _load_in_order(tied: list[tuple[Segment, int]], oldest_first: bool) -> Iterator[Commit]:
    """Tied commits are loaded twice rather than all held in memory."""
    if len(tied) > 1:
        tied = sorted(tied, key=lambda place: load(*place).order, reverse=not oldest_first)
    return (load(*place) for place in tied)


class _Selector:
    """Applies a selection to one segment after another."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._groups = [keys_by_field(group, term_key) for group in sorted(selection.groups, key=_cost)]

    def select(self, segment: Segment) -> Collection[int]:
        selection = self._selection
        numbers: Collection[int] = self._having(segment) if self._groups else segment.live()
        if (selection.since, selection.until) != (EARLIEST, LATEST):
            numbers = [at for at in numbers if selection.since <= segment.dates[at] <= selection.until]
        if selection.arrived_after:
            numbers = [at for at in numbers if segment.arrivals[at] > selection.arrived_after]
        return numbers

    def _having(self, segment: Segment) -> set[int]:
        numbers: set[int] | None = None
        for keys in self._groups:
            having = chain.from_iterable(starmap(segment.documents, keys.items()))
            numbers = set(having) if numbers is None else numbers.intersection(having)
            if not numbers:
                break
        return (numbers or set()) - segment.deleted


def _cost(group: AnyOf) -> float:
    """A repository is one term, but has most of the commits."""
    return inf if any(field is Field.REPO for field, _ in islice(group, 1)) else len(group)


def _select_any(segment: Segment, selectors: Sequence[_Selector]) -> set[int]:
    return set().union(*(selector.select(segment) for selector in selectors))


def _lines_with(text: bytes, wanted: bytes) -> Iterator[bytes]:
    """Every line of `text` ends with a line break."""
    if not wanted:
        yield from text.split(b"\n")[:-1]
        return
    at = text.find(wanted)
    while at >= 0:
        end = text.index(b"\n", at)
        yield text[text.rfind(b"\n", 0, at) + 1 : end]
        at = text.find(wanted, end + 1)
