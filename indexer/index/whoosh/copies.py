"""Replaces the commits that have several documents by one merged document each."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path

from indexer.copies import merge_all
from indexer.index.whoosh.build import Written, write_segments
from indexer.index.whoosh.manifest import Manifest, SegmentEntry
from indexer.index.whoosh.reader import WhooshIndex, load
from indexer.index.workers import count_workers, worker_map

_Places = list[tuple[int, int]]
"""One commit's documents: each one's segment, by its place in the manifest, and its number there."""
_UNPACKED_PER_BYTE = 5


def merge_copies(folder: Path, manifest: Manifest, new: Sequence[Written], *, parallel: bool) -> Manifest:
    unfinished = {name for written in new for name in written.unfinished}
    groups, size = [], 0
    with closing(WhooshIndex(folder, manifest)) as index:
        segments = index.segments
        for name in sorted({name for written in new for name in written.names}):
            places = [(at, number) for at, segment in enumerate(segments) for number in segment.named(name)]
            if len(places) > 1 or name in unfinished:
                groups.append(places)
                size += sum(len(segments[at].packed(number)) for at, number in places)
        for at, number in chain.from_iterable(groups):
            segments[at].deleted.add(number)
        kept = [
            entry._replace(deleted=sorted(segment.deleted))
            for entry, segment in zip(manifest.segments, segments, strict=True)
            if len(segment.deleted) < len(segment)
        ]
    workers = count_workers(size * _UNPACKED_PER_BYTE) if parallel else 1
    shares = filter(None, (groups[turn::workers] for turn in range(workers)))
    with worker_map(workers) as run_each:
        merged = list(chain.from_iterable(run_each(partial(_write_merged, folder, manifest), shares)))
    return manifest._replace(segments=kept + merged)


def _write_merged(folder: Path, manifest: Manifest, groups: list[_Places]) -> list[SegmentEntry]:
    with closing(WhooshIndex(folder, manifest)) as index:
        copies = ([load(index.segments[at], number) for at, number in places] for places in groups)
        return write_segments(folder, chain.from_iterable(map(merge_all, copies))).segments
