"""The default index: Whoosh pieces in the data folder, read as they were when it was opened."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from indexer.errors import IndexUnusable
from indexer.index.document import ANNOUNCED, CLIPPED, REWRITTEN, WHOLE, unpack_commit
from indexer.index.interface import EARLIEST, LATEST, AnyOf, Field, Holdings, Selection
from indexer.index.manifest import Manifest, check_piece, index_folder, load_manifest
from indexer.index.piece import Piece
from indexer.model import Commit
from indexer.packing import zstd
from indexer.store import Store
from indexer.words import fold

_FOLDED_FIELDS = (Field.CHANGED, Field.NOISE, Field.HASH)


class LocalIndex:
    def __init__(self, folder: Path, manifest: Manifest, *, thoroughly: bool = False) -> None:
        self.indexed_through = manifest.indexed_through
        self.unread = manifest.unread
        self.pieces = []
        with ExitStack() as opened:
            for entry in manifest.pieces:
                check_piece(folder, entry, thoroughly=thoroughly)
                try:
                    self.pieces.append(Piece(folder / entry.name, entry.deleted))
                except Exception as error:  # damaged pickles raise anything
                    raise IndexUnusable(f"a file of the index cannot be read ({error})") from error
                opened.callback(self.pieces[-1].close)
            self._opened = opened.pop_all()

    @classmethod
    def open(cls, home: Path, store: Store, *, thoroughly: bool = False) -> "LocalIndex":
        """Raises IndexUnusable. Pieces that a writer merges away meanwhile are no fault."""
        folder = index_folder(home)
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

    def candidates(
        self, *selections: Selection, excluding: Sequence[Selection] = (), oldest_first: bool = False
    ) -> Iterator[Commit]:
        found = [
            (piece.dates[number], piece.positions[number], at, number)
            for at, piece in enumerate(self.pieces)
            for number in _select_any(piece, selections) - _select_any(piece, excluding)
        ]
        found.sort(reverse=not oldest_first)
        for _, tied in groupby(found, key=itemgetter(0, 1)):
            yield from self._in_order([(self.pieces[at], number) for *_, at, number in tied], oldest_first)

    def _in_order(self, tied: list[tuple[Piece, int]], oldest_first: bool) -> Iterator[Commit]:
        """Loads each twice rather than holding all of one second in memory."""
        if len(tied) > 1:
            tied.sort(key=lambda place: load(*place).order, reverse=not oldest_first)
        return (load(piece, number) for piece, number in tied)

    def vocabulary(self, field: Field, containing: str = "") -> set[str]:
        terms: set[str] = set()
        wanted = fold(containing)
        for piece in self.pieces:
            text = piece.vocabulary(field)
            if not wanted:
                terms.update(text.decode().split("\n"))
            elif field in _FOLDED_FIELDS or text.isascii():
                terms.update(
                    _lines_with(text, text if field in _FOLDED_FIELDS else text.lower(), wanted.encode())
                )
            else:
                terms.update(term for term in text.decode().split("\n") if wanted in fold(term))
        return terms - {""}

    def holdings(self, selection: Selection) -> Holdings:
        dates: list[int] = []
        gaps: list[int] = []
        flaws: Counter[int] = Counter()
        for piece in self.pieces:
            numbers = _select(piece, selection)
            whole = len(numbers) == len(piece)
            dates += piece.dates if whole else map(piece.dates.__getitem__, numbers)
            gaps += piece.gaps if whole else map(piece.gaps.__getitem__, numbers)
            flaws.update(filter(None, piece.flaws if whole else map(piece.flaws.__getitem__, numbers)))
        whole_count, announced = gaps.count(WHOLE), gaps.count(ANNOUNCED)
        return Holdings(
            commits=len(dates),
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
            cut_commits=len(gaps) - whole_count - announced,
            files_without_diff=sum(gaps) - whole_count * WHOLE - announced * ANNOUNCED,
            announced_commits=announced,
            clipped_commits=sum(count for flaw, count in flaws.items() if flaw & CLIPPED),
            rewritten_commits=sum(count for flaw, count in flaws.items() if flaw & REWRITTEN),
        )


def load(piece: Piece, number: int) -> Commit:
    try:
        return unpack_commit(piece.packed(number))
    except zstd.ZstdError:
        raise IndexUnusable("a commit in the index is damaged") from None


def _select_any(piece: Piece, selections: Sequence[Selection]) -> set[int]:
    return set().union(*(_select(piece, selection) for selection in selections))


def _select(piece: Piece, selection: Selection) -> Collection[int]:
    numbers: Collection[int] = _having(piece, selection.groups) if selection.groups else piece.live()
    if (selection.since, selection.until) != (EARLIEST, LATEST):
        numbers = [at for at in numbers if selection.since <= piece.dates[at] <= selection.until]
    if selection.flawed:
        numbers = [at for at in numbers if piece.gaps[at] != WHOLE or piece.flaws[at]]
    if selection.arrived_after:
        numbers = [at for at in numbers if piece.arrivals[at] > selection.arrived_after]
    return numbers


def _having(piece: Piece, groups: Sequence[AnyOf]) -> set[int]:
    numbers: set[int] | None = None
    for group in sorted(groups, key=len):
        having = set().union(*(piece.documents(field, term.encode()) for field, term in group))
        numbers = having if numbers is None else numbers & having
        if not numbers:
            break
    return (numbers or set()) - piece.deleted


def _lines_with(text: bytes, searched: bytes, wanted: bytes) -> Iterator[str]:
    """`searched` is `text` in lower case."""
    at = searched.find(wanted)
    while at >= 0:
        end = text.find(b"\n", at)
        end = len(text) if end < 0 else end
        yield text[text.rfind(b"\n", 0, at) + 1 : end].decode()
        at = searched.find(wanted, end + 1)
