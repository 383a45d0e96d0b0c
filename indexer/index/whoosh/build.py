"""Writes the commits of stored mail as new segments. Worker processes run this."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from indexer.index.document import find_all_terms, find_facts
from indexer.index.interface import Field, NotUnderstood, name_term
from indexer.index.packed_commit import pack_commit
from indexer.index.stored_commits import read_batches, with_rendered_pages
from indexer.index.whoosh.manifest import SegmentEntry, new_segment_folder, seal_segment
from indexer.index.whoosh.segment.writer import SegmentWriter
from indexer.lineage.update import NewEvidence
from indexer.model import Commit, Provenance
from indexer.store.database import Arrival

# These bound a worker's memory: a term costs about 200 bytes there, and a posting 9.
_MOST_TERMS = 900_000
_MOST_POSTINGS = 10_000_000


class Written(NamedTuple):
    segments: list[SegmentEntry]
    names: list[str]
    """The name term of each commit in them."""
    unfinished: list[str]
    """Those of them that have no other term yet, and must be written again."""


class BuildResult(NamedTuple):
    written: Written
    not_understood: NotUnderstood
    evidence: NewEvidence


def index_arrivals(folder: Path, arrivals: Iterable[Arrival]) -> BuildResult:
    not_understood: NotUnderstood = []
    evidence: NewEvidence = {}
    batches = read_batches(arrivals, not_understood, evidence)
    return BuildResult(
        write_segments(folder, chain.from_iterable(batches), may_defer=True), not_understood, evidence
    )


def write_segments(folder: Path, commits: Iterable[Commit], *, may_defer: bool = False) -> Written:
    """`may_defer` spares the work on a commit that is about to be merged with its mail."""
    written = Written([], [], [])
    writer = None
    for given in commits:
        writer = writer or SegmentWriter(new_segment_folder(folder))
        written.names.append(name := name_term(given.repo, given.hash))
        if may_defer and given.provenance == Provenance.CLONE and not (given.is_unposted or given.copies):
            written.unfinished.append(name)
            writer.add(pack_commit(given), find_facts(given), {Field.NAME: {name.encode()}})
        else:
            commit = with_rendered_pages(given)
            facts = find_facts(commit)
            writer.add(pack_commit(commit), facts, find_all_terms(commit, facts))
        if writer.terms > _MOST_TERMS or writer.postings > _MOST_POSTINGS:
            written.segments.append(finish_segment(writer))
            writer = None
    if writer:
        written.segments.append(finish_segment(writer))
    return written


def finish_segment(writer: SegmentWriter) -> SegmentEntry:
    writer.finish()
    return seal_segment(writer.folder)
