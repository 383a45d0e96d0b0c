"""Brings Whoosh up to date with the store. Killed at any point, it leaves the last manifest valid."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from math import log
from pathlib import Path

from indexer import limits
from indexer.index.build import finish_piece, index_arrivals, write_pieces
from indexer.index.interface import Selection, Unread
from indexer.index.local import LocalIndex, load
from indexer.index.manifest import (
    Manifest,
    PieceEntry,
    index_folder,
    load_usable,
    new_piece_folder,
    save_manifest,
    sweep,
)
from indexer.index.whoosh_piece.reader import Piece
from indexer.index.whoosh_piece.writer import PieceWriter
from indexer.index.workers import work_in_rounds
from indexer.merge import merge_all
from indexer.model import Commit
from indexer.store import Store

_SMALLEST_TIER_BYTES = limits.MIB // 4
_LARGE_PIECE_BYTES = 4 * limits.MIB
_FULL_PIECE_BYTES = 256 * limits.MIB  # a Whoosh column ends at 4 GiB


def update_local(store: Store, *, rebuild: bool, parallel: bool, advance: Callable[[int], None]) -> Unread:
    folder = index_folder(store.home)
    folder.mkdir(exist_ok=True)
    folder.chmod(0o700)
    live = load_usable(folder, store)
    if live:
        sweep(folder, live.pieces)
    if rebuild or not live:
        store.watches.recheck_all()  # old mail may now be read differently
        store.commit()
    try:
        manifest = live if live and not rebuild else Manifest(store.fingerprint(0), 0, {}, [])
        # A rebuild leaves searches the old index until it is done.
        manifest, unread = _extend(folder, store, manifest, parallel, advance, publish=not (rebuild and live))
        _publish(folder, manifest)
    finally:
        # Also after a failure, when a full disk most needs the room back.
        if current := load_usable(folder, store):
            sweep(folder, current.pieces)
    return unread


def _extend(
    folder: Path,
    store: Store,
    manifest: Manifest,
    parallel: bool,
    advance: Callable[[int], None],
    *,
    publish: bool,
) -> tuple[Manifest, Unread]:
    unread: Unread = []
    work = partial(index_arrivals, folder)
    for last, size, built in work_in_rounds(work, store, manifest.indexed_through, parallel=parallel):
        met = [mail for share in built for mail in share.unread]
        counts = Counter(manifest.unread) + Counter(why for _, why in met)
        pieces = manifest.pieces + [piece for share in built for piece in share.pieces]
        manifest = Manifest(store.fingerprint(last), last, dict(counts), pieces)
        manifest = _merge_copies(folder, manifest, {name for share in built for name in share.names})
        if publish:
            manifest = _publish(folder, manifest)
        unread += met
        advance(size)
    while crowded := _find_crowded_tier(manifest.pieces):
        manifest = _merge_pieces(folder, manifest, crowded)
        if publish:
            manifest = _publish(folder, manifest)
            sweep(folder, manifest.pieces)
    return manifest, unread


def _publish(folder: Path, manifest: Manifest) -> Manifest:
    if not manifest.holdings:
        with closing(LocalIndex(folder, manifest)) as index:
            manifest = manifest._replace(holdings=index.holdings(Selection()))
    save_manifest(folder, manifest)
    return manifest


def _merge_copies(folder: Path, manifest: Manifest, new_names: set[str]) -> Manifest:
    """Replace the commits that now have several documents by one merged document each."""
    with closing(LocalIndex(folder, manifest)) as index:
        merged, _ = write_pieces(folder, _take_copies(index.pieces, sorted(new_names)))
        kept = [
            entry._replace(deleted=sorted(piece.deleted))
            for entry, piece in zip(manifest.pieces, index.pieces, strict=True)
            if len(piece.deleted) < len(piece)
        ]
    return manifest._replace(pieces=kept + merged)


def _take_copies(pieces: list[Piece], names: list[str]) -> Iterator[Commit]:
    for name in names:
        places = [(piece, number) for piece in pieces for number in piece.named(name)]
        if len(places) > 1:
            yield from merge_all([load(piece, number) for piece, number in places])
            for piece, number in places:
                piece.deleted.add(number)


def _find_crowded_tier(pieces: list[PieceEntry]) -> list[PieceEntry]:
    """Each piece costs a search time to open; each merge copies. Tiers four times apart bound both."""
    tiers = defaultdict(list)
    for entry in pieces:
        if entry.size < _FULL_PIECE_BYTES:
            tiers[int(log(max(entry.size / _SMALLEST_TIER_BYTES, 1), 4))].append(entry)
    for _, tier in sorted(tiers.items()):
        # Large pieces wait longer, so that an import on many cores does not end in copying them all.
        if len(tier) > (24 if tier[0].size > _LARGE_PIECE_BYTES else 3):
            return tier[:9]
    return []


def _merge_pieces(folder: Path, manifest: Manifest, chosen: list[PieceEntry]) -> Manifest:
    writer = PieceWriter(new_piece_folder(folder))
    with closing(LocalIndex(folder, manifest._replace(pieces=chosen))) as index:
        writer.absorb(index.pieces)
    others = [entry for entry in manifest.pieces if entry not in chosen]
    return manifest._replace(pieces=[*others, finish_piece(writer)])
