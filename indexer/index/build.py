"""Writes the commits of stored mail as new pieces. Worker processes run this."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from indexer.index.arrivals import read_windows, with_rendered_pages
from indexer.index.document import find_all_terms, find_facts, pack_commit
from indexer.index.interface import Unread, name_term
from indexer.index.manifest import PieceEntry, new_piece_folder, seal_piece
from indexer.index.whoosh_piece.writer import PieceWriter
from indexer.model import Commit
from indexer.store import Arrival

# These bound a worker's memory: a term costs about 200 bytes there, and a posting 9.
_MOST_TERMS = 700_000
_MOST_POSTINGS = 8_000_000


class Built(NamedTuple):
    pieces: list[PieceEntry]
    names: list[str]
    unread: Unread


def index_arrivals(folder: Path, arrivals: Iterable[Arrival]) -> Built:
    unread: Unread = []
    pieces, names = write_pieces(folder, chain.from_iterable(read_windows(arrivals, unread)))
    return Built(pieces, names, unread)


def write_pieces(folder: Path, commits: Iterable[Commit]) -> tuple[list[PieceEntry], list[str]]:
    """The new pieces, and the name term of each commit in them."""
    pieces, names = [], []
    writer = None
    for commit in map(with_rendered_pages, commits):
        writer = writer or PieceWriter(new_piece_folder(folder))
        names.append(name_term(commit.repo, commit.hash))
        writer.add(pack_commit(commit), find_facts(commit), find_all_terms(commit))
        if writer.terms > _MOST_TERMS or writer.postings > _MOST_POSTINGS:
            pieces.append(finish_piece(writer))
            writer = None
    if writer:
        pieces.append(finish_piece(writer))
    return pieces, names


def finish_piece(writer: PieceWriter) -> PieceEntry:
    writer.finish()
    return seal_piece(writer.folder)
