"""The one way to change a data folder: lock it, store mail, then bring the index up to date."""

import os
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

from indexer import limits
from indexer.errors import ClusterError, WriterBusy
from indexer.index.engines import update_index
from indexer.index.whoosh.manifest import index_folder, load_usable
from indexer.location import IndexAddress, create_home, find_index
from indexer.owner import Account, acting_as, find_other_owner
from indexer.store.database import PackedMail, Store, pack_mail

LOCK_NAME = "writer.lock"
_COMMIT_EVERY_BYTES = 32 * limits.MIB

ShowProgress = Callable[[int], AbstractContextManager[Callable[[int], None]]]
"""Takes the bytes of mail to index, and gives a function that hears of each batch's bytes."""


def _unseen(total_bytes: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done_bytes: None)


@dataclass
class MailCounts:
    """What one run did with the mail that it met. Mail that was not understood is counted by reason."""

    new: int = 0
    duplicate: int = 0
    not_understood: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        return (
            f"{self.new:,} new, {self.duplicate:,} duplicate, {self.not_understood.total():,} not understood"
        )


class Writer:
    def __init__(self, store: Store, address: IndexAddress, owner: Account | None = None) -> None:
        self.home = store.home
        self.store = store
        self.address = address
        self._owner = owner
        self.counts = MailCounts()
        self._counted_through = store.last_arrival()
        self.added_bytes = 0
        """Of new mail since the last call of `index`."""
        self._uncommitted_bytes = 0
        self.refusals: Sequence[str] = ()
        """Of the last call of `index`. `open_writer` raises them at its end, so they hold up nothing else."""
        self.created_index = False
        self._cluster_failed = False

    def add(self, raw: bytes, list_name: str = "", url: str = "") -> None:
        """Keep one mail, or raise LimitExceeded. It is safe on disk after `store.commit`."""
        limits.check_mail(raw)
        self.add_packed(pack_mail(raw), list_name, url)

    def add_packed(self, mail: PackedMail, list_name: str, url: str) -> None:
        """For one that is within the limits."""
        if self.store.add(mail, list_name, url):
            self.counts.new += 1
            self.added_bytes += mail.size
        else:
            self.counts.duplicate += 1
        self._uncommitted_bytes += mail.size
        if self._uncommitted_bytes > _COMMIT_EVERY_BYTES:
            self.store.commit()
            self._uncommitted_bytes = 0

    def index(
        self,
        *,
        rebuild: bool = False,
        parallel: bool = True,
        progress: ShowProgress = _unseen,
        will_write: bool = False,
    ) -> None:
        """Commit the store and index all that the index lacks. `will_write` creates a shared one at once."""
        self.store.commit()
        total_bytes = self.store.bytes_after(0) if rebuild else self.added_bytes
        owner = None if self.address.cluster else self._owner  # only Whoosh writes to the folder
        parallel = parallel and owner is None  # a worker might have to start root's Python as the owner
        try:
            with progress(total_bytes) as advance, acting_as(owner):
                not_understood, self.refusals, created = update_index(
                    self.store,
                    self.address,
                    rebuild=rebuild,
                    parallel=parallel,
                    advance=advance,
                    will_write=will_write,
                )
        except ClusterError as error:
            if self.store.last_arrival() == self._counted_through:
                raise
            raise ClusterError(f"{error}. The new mail is stored, and the next run indexes it") from None
        self.added_bytes = 0
        self.created_index |= created
        self.counts.not_understood.update(
            why for arrival, why in not_understood if arrival > self._counted_through
        )
        self._counted_through = self.store.last_arrival()

    def index_meanwhile(self) -> None:
        """For the middle of a crawl, which a cluster that is down must not stop. Call `index` at its end."""
        if not (self._cluster_failed or self.refusals):
            try:
                self.index(parallel=False)
            except ClusterError:
                self._cluster_failed = True


@contextmanager
def open_writer(
    home: Path, index: str | IndexAddress | None = None, *, repair: bool = True
) -> Iterator[Writer]:
    """Raises WriterBusy at once when another writer is running. Uncommitted work is dropped on exit.

    Turn `repair` off only to rebuild the index yourself.
    """
    address = find_index(index)
    owner = find_other_owner(home)
    with _open_locked(home, owner) as store:
        writer = Writer(store, address, owner)
        # Before new mail can take the numbers of mail that only a stale index knows, and so that
        # searches find an index during the first long import. Storing never waits for a cluster.
        if not address.cluster and (
            not store.last_arrival() or (repair and not load_usable(index_folder(home), store))
        ):
            writer.index()
        yield writer
    if writer.refusals:
        first, *more = writer.refusals
        raise ClusterError(first + (f" (and {len(more):,} more)" if more else ""))


@contextmanager
def _open_locked(home: Path, owner: Account | None) -> Iterator[Store]:
    """Root is the owner only to open and close the files. The mail that it names, it reads as itself."""
    opened = ExitStack()
    try:
        with acting_as(owner):
            create_home(home)
            opened.enter_context(_lock(home))
            store = opened.enter_context(closing(Store.open(home, create=True)))
        opened.callback(store.empty_log)
        opened.callback(store.rollback)
        yield store
    finally:
        with acting_as(owner):
            opened.close()


@contextmanager
def _lock(home: Path) -> Iterator[None]:
    # SQLite's lock is portable, ends with a killed process, and is not inherited by forked workers.
    with suppress(FileNotFoundError):
        os.truncate(home / LOCK_NAME, 0)  # it holds nothing, so it cannot be damaged
    with closing(sqlite3.connect(home / LOCK_NAME, timeout=0)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise WriterBusy(f"another dsearch is writing to {home}; try again when it is done") from None
        (home / LOCK_NAME).chmod(0o600)
        yield
