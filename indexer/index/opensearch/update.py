"""Sends the cluster what it lacks of one store. Sending twice changes nothing, so a run may be cut short."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import NamedTuple

from indexer.index.interface import NotUnderstood, UpdateResult, with_examples
from indexer.index.opensearch.connection import Connection
from indexer.index.opensearch.lineage import send_evidence
from indexer.index.opensearch.mapping import check_index
from indexer.index.opensearch.reports import load_own_report, save_report
from indexer.index.opensearch.sending import send_commits
from indexer.index.stored_commits import read_batches
from indexer.index.workers import work_in_rounds
from indexer.lineage.update import NewEvidence, joined
from indexer.location import IndexAddress
from indexer.store.database import Arrival, Store


def update_opensearch(
    address: IndexAddress,
    store: Store,
    *,
    resend: bool,
    parallel: bool,
    advance: Callable[[int], None],
    will_write: bool,
) -> UpdateResult:
    with closing(Connection(address)) as connection:
        is_writer = will_write or bool(store.last_arrival() or store.sources.remembered())
        created = check_index(connection, create=is_writer)
        report = load_own_report(connection, store)
        if not (report or is_writer):
            return UpdateResult([])  # a reader that keeps only watches
        through, counts, examples = (
            (report.indexed_through, report.not_understood, report.examples)
            if report and not resend
            else (0, {}, [])
        )
        # From now on, readers count what is not indexed.
        save_report(connection, store, through, counts, examples)
        not_understood: NotUnderstood = []
        refusals: list[str] = []
        for last, size, sent in work_in_rounds(partial(_send, address), store, through, parallel=parallel):
            met = [mail for share in sent for mail in share.not_understood]
            refusals += [refusal for share in sent for refusal in share.refusals]
            evidence = joined(share.evidence for share in sent)
            refusals += filter(None, (send_evidence(connection, *told) for told in evidence.items()))
            connection.request("POST", "_refresh")  # before the report says that searches find them
            if not refusals:  # otherwise the next run starts from here again
                counts = dict(Counter(counts) + Counter(why for _, why in met))
                examples = with_examples(examples, met)
                save_report(connection, store, last, counts, examples)
            not_understood += met
            advance(size)
    return UpdateResult(not_understood, refusals, created)


class _Sent(NamedTuple):
    not_understood: NotUnderstood
    refusals: list[str]
    evidence: NewEvidence


def _send(address: IndexAddress, arrivals: Iterable[Arrival]) -> _Sent:
    """Worker processes run this, each as a writer of its own."""
    sent = _Sent([], [], {})
    with closing(Connection(address)) as connection:
        for commits in read_batches(arrivals, sent.not_understood, sent.evidence):
            sent.refusals.extend(send_commits(connection, commits))
    return sent
