"""Spreads batches of stored mail over the machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from indexer import limits
from indexer.errors import DsearchError
from indexer.index.build import Built, index_arrivals
from indexer.store import Arrival

_MOST_WORKERS = 8
_SMALLEST_BATCH_BYTES = 2 * limits.MIB
_LARGEST_BATCH_BYTES = 256 * limits.MIB
_LARGEST_PACKED_BYTES = 40 * limits.MIB


def build_batches(
    folder: Path, arrivals: Iterable[Arrival], total_bytes: int, *, parallel: bool
) -> Iterator[tuple[int, int, Built]]:
    """Yield each batch's last arrival, size and result, in order of arrival."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = max(1, min(cores, _MOST_WORKERS, total_bytes // _SMALLEST_BATCH_BYTES)) if parallel else 1
    # As few batches as keep all workers equally busy: every piece costs later searches some time.
    rounds = total_bytes // (workers * _LARGEST_BATCH_BYTES) + 1
    batches = _batches(arrivals, total_bytes // (workers * rounds) + 1)
    if workers == 1:
        yield from ((batch[-1].id, size, index_arrivals(folder, batch)) for batch, size in batches)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, initializer=_start_worker)
    running: deque[tuple[int, int, Future[Built]]] = deque()
    try:
        pool.submit(int).result()  # forks now, before this process holds any mail
        for batch, size in batches:
            running.append((batch[-1].id, size, pool.submit(index_arrivals, folder, batch)))
            del batch
            if len(running) == workers:
                last, size, result = running.popleft()
                yield last, size, result.result()
        for last, size, result in running:
            yield last, size, result.result()
    except BrokenProcessPool:
        raise DsearchError("an indexing process was killed; the mail is kept, so run this again") from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()  # shutting down would wait for its batch
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(arrivals: Iterable[Arrival], wanted_bytes: int) -> Iterator[tuple[list[Arrival], int]]:
    batch: list[Arrival] = []
    size = packed = 0
    for arrival in arrivals:
        batch.append(arrival)
        size += arrival.size
        packed += len(arrival.packed)
        if size >= wanted_bytes or packed >= _LARGEST_PACKED_BYTES:
            yield batch, size
            batch, size, packed = [], 0, 0
    if batch:
        yield batch, size


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports an interruption, once
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
