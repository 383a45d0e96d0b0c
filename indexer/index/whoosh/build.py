"""Writes the commits of stored mail as new segments. Worker processes run this."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from indexer.index.document import find_all_terms, find_facts, pack_commit
from indexer.index.interface import NotUnderstood, name_term
from indexer.index.stored_commits import read_batches, with_rendered_pages
from indexer.index.whoosh.manifest import SegmentEntry, new_segment_folder, seal_segment
from indexer.index.whoosh.segment.writer import SegmentWriter
from indexer.lineage.update import NewEvidence
from indexer.model import Commit
from indexer.store.database import Arrival

# These bound a worker's memory: a term costs about 200 bytes there, and a posting 9.
_MOST_TERMS = 700_000
_MOST_POSTINGS = 8_000_000


class BuildResult(NamedTuple):
    segments: list[SegmentEntry]
    names: list[str]
    not_understood: NotUnderstood
    evidence: NewEvidence


def index_arrivals(folder: Path, arrivals: Iterable[Arrival]) -> BuildResult:
    not_understood: NotUnderstood = []
    evidence: NewEvidence = {}
    batches = read_batches(arrivals, not_understood, evidence)
    segments, names = write_segments(folder, chain.from_iterable(batches))
    return BuildResult(segments, names, not_understood, evidence)


def write_segments(folder: Path, commits: Iterable[Commit]) -> tuple[list[SegmentEntry], list[str]]:
    """The new segments, and the name term of each commit in them."""
    segments, names = [], []
    writer = None
    for commit in map(with_rendered_pages, commits):
        writer = writer or SegmentWriter(new_segment_folder(folder))
        names.append(name_term(commit.repo, commit.hash))
        writer.add(pack_commit(commit), find_facts(commit), find_all_terms(commit))
        if writer.terms > _MOST_TERMS or writer.postings > _MOST_POSTINGS:
            segments.append(finish_segment(writer))
            writer = None
    if writer:
        segments.append(finish_segment(writer))
    return segments, names


def finish_segment(writer: SegmentWriter) -> SegmentEntry:
    writer.finish()
    return seal_segment(writer.folder)
