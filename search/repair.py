"""Opens a data folder for reading, first repairing an index that a crash or an upgrade left behind."""

import atexit
import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from indexer.errors import IndexUnusable, WriterBusy
from indexer.location import WHOOSH, IndexAddress
from search.api import History
lazy from indexer.scratch import scratch_copy  # a search rarely writes
lazy from indexer.writer import (
    ShowProgress,
    open_writer,  # a search rarely writes
)


def open_repaired(
    home: Path, address: IndexAddress, note: Callable[[str], None], progress: ShowProgress
) -> History:
    if address.cluster:
        return History(home, address)  # a search never sends this machine's mail anywhere
    try:
        history = History(home, address)
    except IndexUnusable as fault:
        if not os.access(home, os.W_OK):
            note(f"Building a temporary index, because {fault} and {home} cannot be written.")
            return History(_copy_until_exit(home), address)
        note(f"Rebuilding the index from the stored mail, because {fault}.")
        _update_index(home, progress, rebuild=True)
        return History(home, address)
    if not history.coverage().unindexed_mails:
        return history
    try:
        _update_index(home, progress, rebuild=False)
    except WriterBusy, OSError, sqlite3.OperationalError:
        return history  # a running or later writer catches up; the coverage line counts what is missing
    history.close()
    return History(home, address)


def _copy_until_exit(home: Path) -> Path:
    kept = ExitStack()
    atexit.register(kept.close)
    return kept.enter_context(scratch_copy(home))


def _update_index(home: Path, progress: ShowProgress, *, rebuild: bool) -> None:
    with open_writer(home, WHOOSH, repair=False) as writer:
        writer.index(rebuild=rebuild, progress=progress)
