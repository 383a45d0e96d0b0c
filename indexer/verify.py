"""Checks the store, and the index against it. Needs no lock: it looks only at what the index has seen."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from indexer.copies import adds_nothing
from indexer.errors import IndexUnusable
from indexer.index.engines import open_index
from indexer.index.interface import Field, Index, NotUnderstood, Selection, name_term
from indexer.index.stored_commits import read_batches
from indexer.index.workers import work_in_rounds
from indexer.lineage.update import NewEvidence, joined
from indexer.location import SALVAGE_ADVICE, IndexAddress
from indexer.model import Commit
from indexer.store.database import Arrival, Store

_REINDEX = 'Run "dsearch reindex".'
_MOST_NAMED = 5


class Verification(NamedTuple):
    faults: list[str]
    """Each is a sentence, followed by one on how to repair it."""
    mails: int = 0
    has_store: bool = True


def verify(home: Path, address: IndexAddress) -> Verification:
    with closing(Store.open(home)) as store:
        if faults := list(_find_faults(store, address)):
            return Verification(faults)
        return Verification([], store.count_mails(), store.exists)


def _find_faults(store: Store, address: IndexAddress) -> Iterator[str]:
    (report,) = store.db.execute("PRAGMA integrity_check(1)").fetchone()
    if report != "ok" or store.db.execute("PRAGMA foreign_key_check").fetchone():
        yield f"The store's file is damaged. To repair it, {SALVAGE_ADVICE}."
        return
    if damaged := store.damaged_mails():
        yield (
            f"Stored mail is damaged ({_some(damaged)}). "
            'Import it again, or "dsearch forget" its source and crawl that again. Then '
            f'run "dsearch reindex". To go on without that mail, {SALVAGE_ADVICE}.'
        )
        return
    try:
        with closing(open_index(store, address, thoroughly=True)) as index:
            yield from _compare(store, index, address)
    except IndexUnusable as error:
        yield f"{str(error).capitalize()}. {_REINDEX}"


class _Checked(NamedTuple):
    """What one worker found in its share of the mail."""

    wrong: list[str]
    matched: dict[str, int]
    """How many commits the index has under each name."""
    not_understood: NotUnderstood
    evidence: NewEvidence
    indexed_through: int


def _compare(store: Store, index: Index, address: IndexAddress) -> Iterator[str]:
    if behind := store.last_arrival() - index.indexed_through:
        yield (
            f"The index lacks the last {behind:,} of the stored mails. Unless a writer is at work: {_REINDEX}"
        )
    check = partial(_check_share, store.home, address, index.indexed_through)
    shares: list[_Checked] = [
        share for done in work_in_rounds(check, store, 0, parallel=True) for share in done.results
    ]
    wrong = [name for share in shares for name in share.wrong]
    for repo, lines in joined(share.evidence for share in shares).items():
        if not lines <= index.lineage(repo).evidence_lines:
            wrong.append(f"pushes to {repo}")
    matched = {name: count for share in shares for name, count in share.matched.items()}
    reasons = Counter(why for share in shares for _, why in share.not_understood)
    has_other_mail = address.cluster or any(
        share.indexed_through != index.indexed_through for share in shares
    )
    if wrong:
        yield f"The index lacks commits, or parts of them ({_some(wrong)}). {_REINDEX}"
    elif not has_other_mail and (
        sum(matched.values()) != sum(count for count, _ in index.days(Selection()).values())
        or reasons != Counter(index.not_understood)
    ):
        yield f"The index holds what the stored mail does not. {_REINDEX}"


def _check_share(home: Path, address: IndexAddress, through: int, arrivals: Iterable[Arrival]) -> _Checked:
    with closing(Store.open(home)) as store, closing(open_index(store, address)) as index:
        checked = _Checked([], {}, [], {}, index.indexed_through)
        indexed = (arrival for arrival in arrivals if arrival.id <= through)
        for copies in read_batches(indexed, checked.not_understood, checked.evidence):
            held = _load_by_name(index, copies)
            checked.matched.update({name: len(commits) for name, commits in held.items()})
            for copy in copies:
                if not adds_nothing(held[name_term(copy.repo, copy.hash)], copy):
                    checked.wrong.append(f"{copy.repo} {copy.hash[:10]}")
        return checked


def _load_by_name(index: Index, copies: list[Commit]) -> dict[str, list[Commit]]:
    held: dict[str, list[Commit]] = {name_term(copy.repo, copy.hash): [] for copy in copies}
    for commit in index.candidates(Selection([[(Field.NAME, name) for name in held]])):
        held[name_term(commit.repo, commit.hash)].append(commit)
    return held


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (
        f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    )
