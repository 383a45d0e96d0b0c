"""Sends the cluster what it lacks of one store. Sending twice changes nothing, so a run may be cut short."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial

from indexer.index.address import IndexAddress
from indexer.index.arrivals import read_windows
from indexer.index.cluster.connection import Connection
from indexer.index.cluster.layout import check_index
from indexer.index.cluster.reports import load_own_report, save_report
from indexer.index.cluster.sending import send_commits
from indexer.index.interface import Unread, Update
from indexer.index.workers import work_in_rounds
from indexer.store import Arrival, Store


def update_cluster(
    address: IndexAddress, store: Store, *, resend: bool, parallel: bool, advance: Callable[[int], None]
) -> Update:
    with closing(Connection(address)) as connection:
        is_writer = bool(store.last_arrival() or store.sources.remembered())
        created = check_index(connection, create=is_writer)
        report = load_own_report(connection, store)
        if not (report or is_writer):
            return Update([])  # a reader that keeps only watches
        through, counts = (report.indexed_through, report.unread) if report and not resend else (0, {})
        save_report(connection, store, through, counts)  # from now on, readers count what is not indexed
        unread: Unread = []
        refusals: list[str] = []
        for last, size, sent in work_in_rounds(partial(_send, address), store, through, parallel=parallel):
            met = [mail for share in sent for mail in share.unread]
            refusals += [refusal for share in sent for refusal in share.refusals]
            connection.request("POST", "_refresh")  # before the report says that searches find them
            if not refusals:  # otherwise the next run starts from here again
                counts = dict(Counter(counts) + Counter(why for _, why in met))
                save_report(connection, store, last, counts)
            unread += met
            advance(size)
    return Update(unread, refusals, created)


def _send(address: IndexAddress, arrivals: Iterable[Arrival]) -> Update:
    """Worker processes run this, each as a writer of its own."""
    unread: Unread = []
    with closing(Connection(address)) as connection:
        windows = read_windows(arrivals, unread)
        return Update(unread, [why for commits in windows for why in send_commits(connection, commits)])
