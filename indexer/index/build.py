"""Parses stored mail and writes its commits as new pieces. Worker processes run this."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from indexer import limits
from indexer.dialects import parse_commits
from indexer.errors import UnreadMail
from indexer.index.document import find_all_terms, find_facts, pack_commit
from indexer.index.interface import name_term
from indexer.index.manifest import PieceEntry, new_piece_folder, seal_piece
from indexer.index.whoosh_piece.writer import PieceWriter
from indexer.merge import merge_all
from indexer.message import parse_mail
from indexer.model import Commit
from indexer.packing import unpack, zstd
from indexer.pages.rendering import render_pages
from indexer.store import Arrival

# A push's summary and its commit mails arrive together, so most copies meet within this much mail.
_MERGE_WINDOW_BYTES = 4 * limits.MIB
# These bound a worker's memory: a term costs about 200 bytes there, and a posting 9.
_MOST_TERMS = 700_000
_MOST_POSTINGS = 8_000_000

Unread = list[tuple[int, str]]
"""The arrival of each mail that could not be read, and why."""


class Built(NamedTuple):
    pieces: list[PieceEntry]
    names: list[str]
    unread: Unread


def index_arrivals(folder: Path, arrivals: Sequence[Arrival]) -> Built:
    unread: Unread = []
    pieces, names = write_pieces(folder, _read_commits(arrivals, unread))
    return Built(pieces, names, unread)


def write_pieces(folder: Path, commits: Iterable[Commit]) -> tuple[list[PieceEntry], list[str]]:
    """The new pieces, and the name term of each commit in them."""
    pieces, names = [], []
    writer = None
    for commit in map(_rendered, commits):
        writer = writer or PieceWriter(new_piece_folder(folder))
        names.append(name_term(commit.repo, commit.hash))
        writer.add(pack_commit(commit), find_facts(commit), find_all_terms(commit))
        if writer.terms > _MOST_TERMS or writer.postings > _MOST_POSTINGS:
            pieces.append(finish_piece(writer))
            writer = None
    if writer:
        pieces.append(finish_piece(writer))
    return pieces, names


def _rendered(commit: Commit) -> Commit:
    try:
        return render_pages(commit)
    except MemoryError:
        raise
    except Exception:  # its pages are then compared as written, which hides nothing
        return commit


def finish_piece(writer: PieceWriter) -> PieceEntry:
    writer.finish()
    return seal_piece(writer.folder)


def read_arrival(arrival: Arrival) -> list[Commit]:
    """Raises UnreadMail."""
    try:
        raw = unpack(arrival.packed)
    except zstd.ZstdError:
        raise UnreadMail('it is damaged in the store; run "dsearch verify"') from None
    try:
        mail = parse_mail(raw)
        commits = parse_commits(mail._replace(list_name=arrival.list_name or mail.list_name))
    except (UnreadMail, MemoryError):
        raise
    except Exception as error:  # one strange mail must never stop all later ones
        raise UnreadMail(f"it broke the parser ({type(error).__name__})") from error
    return [commit._replace(url=arrival.url, arrival=arrival.id) for commit in commits]


def _read_commits(arrivals: Sequence[Arrival], unread: Unread) -> Iterator[Commit]:
    window: list[Commit] = []
    size = 0
    for arrival in arrivals:
        try:
            window += read_arrival(arrival)
        except UnreadMail as error:
            if arrival.is_first:
                unread.append((arrival.id, str(error)))
        size += arrival.size
        if size > _MERGE_WINDOW_BYTES:
            yield from merge_all(window)
            window, size = [], 0
    yield from merge_all(window)
