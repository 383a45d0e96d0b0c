"""The default index: Whoosh pieces in the data folder, read as they were when it was opened."""

import heapq
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby, starmap
from operator import itemgetter
from pathlib import Path

from indexer.errors import IndexUnusable
from indexer.index.document import WHOLE, decode_commit, key_spelling, sum_facts, term_key
from indexer.index.interface import DAY, EARLIEST, LATEST, Field, Holdings, Selection, Sieve, keys_by_field
from indexer.index.manifest import Manifest, check_piece, index_folder, load_manifest
from indexer.index.sifting import Place, sift
from indexer.index.whoosh_piece.reader import Piece, damage_as_error
from indexer.model import Commit, path_ending
from indexer.packing import unpack
from indexer.store import Store
from indexer.words import fold


class LocalIndex:
    other_stores = ()

    def __init__(self, folder: Path, manifest: Manifest, *, thoroughly: bool = False) -> None:
        self.indexed_through = self.arrival_mark = manifest.indexed_through
        self.unread = manifest.unread
        self._all_holdings = manifest.holdings
        self.pieces = []
        with ExitStack() as opened:
            for entry in manifest.pieces:
                check_piece(folder, entry, thoroughly=thoroughly)
                self.pieces.append(Piece(folder / entry.name, entry.deleted))
                opened.callback(self.pieces[-1].close)
            self._opened = opened.pop_all()

    @classmethod
    def open(cls, store: Store, *, thoroughly: bool = False) -> "LocalIndex":
        """Raises IndexUnusable. Pieces that a writer merges away meanwhile are no fault."""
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
        sieve: Sieve | None = None,
    ) -> Iterator[Commit]:
        wanted, unwanted = list(map(_Selector, selections)), list(map(_Selector, excluding))
        streams = []
        for piece in self.pieces:
            if numbers := _select_any(piece, wanted):
                numbers -= _select_any(piece, unwanted)
                streams.append(_by_date(piece, numbers, oldest_first))
        found: Iterator[Place] = heapq.merge(*streams, key=itemgetter(0), reverse=not oldest_first)
        for _, same_second in groupby(sift(found, sieve) if sieve else found, key=itemgetter(0)):
            places = sorted(
                ((p.positions[at], p, at) for _, p, at in same_second),
                key=itemgetter(0),
                reverse=not oldest_first,
            )
            for _, tied in groupby(places, key=itemgetter(0)):
                yield from _load_in_order([place[1:] for place in tied], oldest_first)

    def vocabulary(self, field: Field, containing: str = "", *, whole: bool = True) -> set[str]:
        wanted = fold(containing).encode()
        keys = (key for piece in self.pieces for key in _lines_with(piece.vocabulary(field), wanted))
        return {key_spelling(key.decode()) for key in keys}

    def paths_like(self, text: str) -> set[str]:
        return self.vocabulary(Field.PATH, path_ending(text))

    def spellings(self, field: Field, term: str) -> set[str]:
        return {spelling for piece in self.pieces for spelling in piece.spellings(field, term)}

    def holdings(self, selection: Selection) -> Holdings:
        return (selection.is_everything and self._all_holdings) or self._count(selection)

    def days(self, selection: Selection) -> dict[int, tuple[int, int]]:
        selector = _Selector(selection)
        places = [
            (piece.dates[at] // DAY, piece.gaps[at]) for piece in self.pieces for at in selector.select(piece)
        ]
        with_gap = Counter(day for day, gap in places if gap != WHOLE)
        return {day: (count, with_gap[day]) for day, count in Counter(day for day, _ in places).items()}

    def _count(self, selection: Selection) -> Holdings:
        dates: list[int] = []
        gaps: Counter[int] = Counter()
        flaws: Counter[int] = Counter()
        selector = _Selector(selection)
        for piece in self.pieces:
            numbers = selector.select(piece)
            whole = len(numbers) == len(piece)
            dates += piece.dates if whole else map(piece.dates.__getitem__, numbers)
            gaps.update(piece.gaps if whole else map(piece.gaps.__getitem__, numbers))
            flaws.update(filter(None, piece.flaws if whole else map(piece.flaws.__getitem__, numbers)))
        return sum_facts(dates, gaps, flaws)


def load(piece: Piece, number: int) -> Commit:
    with damage_as_error():
        return decode_commit(unpack(piece.packed(number)))


def _by_date(piece: Piece, numbers: set[int], oldest_first: bool) -> Iterator[Place]:
    for number in sorted(numbers, key=piece.dates.__getitem__, reverse=not oldest_first):
        yield piece.dates[number], piece, number


def _load_in_order(tied: list[tuple[Piece, int]], oldest_first: bool) -> Iterator[Commit]:
    """Tied commits are loaded twice rather than all held in memory."""
    if len(tied) > 1:
        tied = sorted(tied, key=lambda place: load(*place).order, reverse=not oldest_first)
    return (load(*place) for place in tied)


class _Selector:
    """Applies a selection to one piece after another."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._groups = [keys_by_field(group, term_key) for group in sorted(selection.groups, key=len)]

    def select(self, piece: Piece) -> Collection[int]:
        selection = self._selection
        numbers: Collection[int] = self._having(piece) if self._groups else piece.live()
        if (selection.since, selection.until) != (EARLIEST, LATEST):
            numbers = [at for at in numbers if selection.since <= piece.dates[at] <= selection.until]
        if selection.flawed:
            numbers = [at for at in numbers if piece.gaps[at] != WHOLE or piece.flaws[at]]
        if selection.arrived_after:
            numbers = [at for at in numbers if piece.arrivals[at] > selection.arrived_after]
        return numbers

    def _having(self, piece: Piece) -> set[int]:
        numbers: set[int] | None = None
        for keys in self._groups:
            having = set().union(*starmap(piece.documents, keys.items()))
            numbers = having if numbers is None else numbers & having
            if not numbers:
                break
        return (numbers or set()) - piece.deleted


def _select_any(piece: Piece, selectors: Sequence[_Selector]) -> set[int]:
    return set().union(*(selector.select(piece) for selector in selectors))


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
