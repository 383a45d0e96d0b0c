"""Spreads work over the machine's cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from indexer import limits
from indexer.errors import DsearchError
from indexer.store.database import Arrival, Store

_MOST_WORKERS = 8
_SMALLEST_SHARE_BYTES = 2 * limits.MIB
_LARGEST_SHARE_BYTES = 192 * limits.MIB
_STRIPES_PER_SHARE = 24


class Round[Result](NamedTuple):
    last_arrival: int
    size: int
    results: list[Result]
    """One for each share."""


def count_cores() -> int:
    """As many as are worth using."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


def count_workers(total_bytes: int) -> int:
    return max(1, min(count_cores(), total_bytes // _SMALLEST_SHARE_BYTES))


def work_in_rounds[Result](
    work: Callable[[Iterable[Arrival]], Result], store: Store, after: int, *, parallel: bool
) -> Iterator[Round[Result]]:
    """Each round gives every worker one share of committed mail. They are few, since each adds segments."""
    sizes, total_bytes = store.sizes_after(after), store.bytes_after(after)
    workers = count_workers(total_bytes) if parallel else 1
    rounds = total_bytes // (workers * _LARGEST_SHARE_BYTES) + 1
    run = partial(_work_on_share, work, store.home, collect=rounds > 1)
    with worker_map(workers) as run_each:
        while shares := _deal(sizes, workers, total_bytes // (workers * rounds) + 1):
            size = sum(sum(share.values()) for share in shares)
            yield Round(max(map(max, shares)), size, list(run_each(run, shares)))


def _work_on_share[Result](
    work: Callable[[Iterable[Arrival]], Result], home: Path, share: Iterable[int], *, collect: bool
) -> Result:
    """It reads the mail itself: sent through a pipe, the whole share would be in memory several times."""
    with closing(Store.open(home)) as store:
        if not store.exists:  # it would read as empty, and its mail would count as indexed
            raise DsearchError(f"the store in {home} was moved or deleted while its mail was being indexed")
        result = work(store.arrivals(share))
    if collect:
        gc.collect()  # Whoosh's writer is a cycle that holds megabytes, and the collector is all but off
    return result


def _deal(arrivals: Iterator[tuple[int, int]], workers: int, share_bytes: int) -> list[dict[int, int]]:
    """In stripes: costly stretches of a history are shared, while a push's mails mostly stay together."""
    shares: list[dict[int, int]] = [{} for _ in range(workers)]
    sizes, turn = [0] * workers, 0
    for arrival, size in arrivals:
        shares[turn][arrival] = size
        sizes[turn] += size
        if sum(sizes) >= share_bytes * workers:
            break
        if sizes[turn] - min(sizes) > share_bytes // _STRIPES_PER_SHARE:
            turn = sizes.index(min(sizes))
    return [share for share in shares if share]


@contextmanager
def worker_map(workers: int) -> Iterator[Callable[..., Iterable[Any]]]:
    """Yields a `map`, which works only a little ahead of its reader."""
    if workers == 1:
        yield map
        return
    others = set(multiprocessing.active_children())
    # Not Linux's default, a fork server, whose workers `time` and other accounting would not see.
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context("spawn"), initializer=_start_worker
    ) as pool:
        try:
            yield partial(pool.map, buffersize=2 * workers)
        except BrokenProcessPool:
            raise DsearchError("a worker process was killed; the mail is kept, so run this again") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()  # shutting down would wait for its share
            raise


def _start_worker() -> None:
    gc.freeze()
    gc.set_threshold(1_000_000)  # indexing makes millions of lists and almost no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interruption, once
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
