"""Brings Whoosh up to date with the store. Killed at any point, it leaves the last manifest valid."""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from math import log
from pathlib import Path

from indexer import limits
from indexer.index.interface import NotUnderstood, Selection, with_examples
from indexer.index.whoosh.build import finish_segment, index_arrivals
from indexer.index.whoosh.copies import merge_copies
from indexer.index.whoosh.lineage_file import LineageFile, write_lineage_file
from indexer.index.whoosh.manifest import (
    Manifest,
    SegmentEntry,
    empty_manifest,
    index_folder,
    load_usable,
    new_segment_folder,
    save_manifest,
    sweep,
)
from indexer.index.whoosh.reader import WhooshIndex
from indexer.index.whoosh.segment.writer import SegmentWriter
from indexer.index.workers import work_in_rounds
from indexer.lineage.update import NewEvidence, joined, with_evidence
from indexer.store.database import Store

_SMALLEST_TIER_BYTES = limits.MIB // 4
_LARGE_SEGMENT_BYTES = 4 * limits.MIB
_FULL_SEGMENT_BYTES = 256 * limits.MIB  # a Whoosh column ends at 4 GiB


def update_whoosh(
    store: Store, *, rebuild: bool, parallel: bool, advance: Callable[[int], None]
) -> NotUnderstood:
    folder = index_folder(store.home)
    folder.mkdir(exist_ok=True)
    folder.chmod(0o700)
    live = load_usable(folder, store)
    if live:
        sweep(folder, live.folders)
    if rebuild or not live:
        store.watches.recheck_all()  # old mail may now be read differently
        store.commit()
    try:
        manifest = live if live and not rebuild else empty_manifest(store)
        # A rebuild leaves searches the old index until it is done.
        manifest, not_understood = _extend(
            folder, store, manifest, parallel, advance, publish=not (rebuild and live)
        )
        _publish(folder, manifest)
    finally:
        # Also after a failure, when a full disk most needs the room back.
        if current := load_usable(folder, store):
            sweep(folder, current.folders)
    return not_understood


def _extend(
    folder: Path,
    store: Store,
    manifest: Manifest,
    parallel: bool,
    advance: Callable[[int], None],
    *,
    publish: bool,
) -> tuple[Manifest, NotUnderstood]:
    not_understood: NotUnderstood = []
    work = partial(index_arrivals, folder)
    for last, size, built in work_in_rounds(work, store, manifest.indexed_through, parallel=parallel):
        met = [mail for share in built for mail in share.not_understood]
        counts = Counter(manifest.not_understood) + Counter(why for _, why in met)
        segments = manifest.segments + [segment for share in built for segment in share.written.segments]
        lineage = _with_evidence(folder, manifest.lineage, joined(share.evidence for share in built))
        examples = with_examples(manifest.examples, met)
        manifest = Manifest(store.fingerprint(last), last, dict(counts), examples, segments, lineage)
        manifest = merge_copies(folder, manifest, [share.written for share in built], parallel=parallel)
        if publish:
            manifest = _publish(folder, manifest)
        not_understood += met
        advance(size)
    while crowded := _find_crowded_tier(manifest.segments):
        manifest = _merge_segments(folder, manifest, crowded)
        if publish:
            manifest = _publish(folder, manifest)
            sweep(folder, manifest.folders)
    return manifest, not_understood


def _with_evidence(folder: Path, held: list[SegmentEntry], evidence: NewEvidence) -> list[SegmentEntry]:
    if not evidence:
        return held
    by_repo: dict[str, bytes] = {}
    for entry in held:
        with closing(LineageFile(folder / entry.name)) as file:
            by_repo = {repo: file.read(repo) for repo in file.places}
    for repo, lines in evidence.items():
        by_repo[repo] = with_evidence(by_repo.get(repo, b""), lines)
    return [write_lineage_file(folder, by_repo)]


def _publish(folder: Path, manifest: Manifest) -> Manifest:
    if not manifest.totals:
        with closing(WhooshIndex(folder, manifest)) as index:
            manifest = manifest._replace(totals=index.totals(Selection()))
    save_manifest(folder, manifest)
    return manifest


def _find_crowded_tier(segments: list[SegmentEntry]) -> list[SegmentEntry]:
    """Each segment costs a search time to open; each merge copies. Tiers four times apart bound both."""
    tiers = defaultdict(list)
    for entry in segments:
        if entry.size < _FULL_SEGMENT_BYTES:
            tiers[int(log(max(entry.size / _SMALLEST_TIER_BYTES, 1), 4))].append(entry)
    for _, tier in sorted(tiers.items()):
        # Large segments wait longer, so that an import on many cores does not end in copying them all.
        if len(tier) > (24 if tier[0].size > _LARGE_SEGMENT_BYTES else 3):
            return tier[:9]
    return []


def _merge_segments(folder: Path, manifest: Manifest, chosen: list[SegmentEntry]) -> Manifest:
    writer = SegmentWriter(new_segment_folder(folder))
    with closing(WhooshIndex(folder, manifest._replace(segments=chosen))) as index:
        writer.absorb(index.segments)
    others = [entry for entry in manifest.segments if entry not in chosen]
    return manifest._replace(segments=[*others, finish_segment(writer)])
