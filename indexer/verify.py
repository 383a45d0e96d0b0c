"""Checks the store, and the index against it. Needs no lock: it looks only at what the index has seen."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path

from indexer.errors import IndexUnusable, UnreadMail
from indexer.index.build import read_arrival
from indexer.index.interface import name_term
from indexer.index.local import LocalIndex, load
from indexer.merge import merge_copies, same_hash
from indexer.model import Commit
from indexer.store import Store

_REINDEX = 'Run "dsearch reindex".'
_MOST_NAMED = 5


def find_faults(home: Path, store: Store) -> Iterator[str]:
    """Each fault is a sentence, followed by one on how to mend it."""
    (report,) = store.db.execute("PRAGMA integrity_check(1)").fetchone()
    if report != "ok" or store.db.execute("PRAGMA foreign_key_check").fetchone():
        yield (
            "The store's file is damaged. Restore the data folder from a backup, or move "
            "it away and fetch the mail again."
        )
        return
    if damaged := store.damaged_mails():
        yield (
            f"Stored mail is damaged ({_some(damaged)}). "
            'Import it again, or "dsearch forget" its source and crawl that again. Then '
            'run "dsearch reindex".'
        )
        return
    try:
        with closing(LocalIndex.open(home, store, thoroughly=True)) as index:
            yield from _compare(store, index)
    except IndexUnusable as error:
        yield f"{str(error).capitalize()}. {_REINDEX}"


def _compare(store: Store, index: LocalIndex) -> Iterator[str]:
    if behind := store.last_arrival() - index.indexed_through:
        yield (
            f"The index lacks the last {behind:,} of the stored mails. Unless a writer is at work: {_REINDEX}"
        )
    unmatched = {(piece, number) for piece in index.pieces for number in piece.live()}
    wrong, unread = [], Counter[str]()
    for arrival in takewhile(lambda arrival: arrival.id <= index.indexed_through, store.arrivals_after(0)):
        try:
            copies = read_arrival(arrival)
        except UnreadMail as error:
            unread[str(error)] += arrival.is_first
            continue
        for copy in copies:
            name = name_term(copy.repo, copy.hash)
            held = {(piece, at): load(piece, at) for piece in index.pieces for at in piece.named(name)}
            holding = {place for place, commit in held.items() if _holds(commit, copy)}
            unmatched -= holding
            wrong += [] if holding else [f"{copy.repo} {copy.hash[:10]}"]
    if wrong:
        yield f"The index lacks commits, or parts of them ({_some(wrong)}). {_REINDEX}"
    elif unmatched or +unread != Counter(index.unread):
        yield f"The index holds what the stored mail does not. {_REINDEX}"


def _holds(indexed: Commit, copy: Commit) -> bool:
    """Merging the copy in again must change nothing."""
    return same_hash(copy.hash, indexed.hash) and merge_copies([indexed, copy]) == merge_copies([indexed] * 2)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (
        f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    )
