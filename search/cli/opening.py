"""Opens the history for a command that reads, first mending what a crash or an upgrade left."""

import sqlite3
import sys
from pathlib import Path

from indexer.errors import IndexUnusable, WriterBusy
from indexer.index.address import WHOOSH
from search.api import History
from search.cli.options import current_home, current_index
from search.cli.terminal import note


def open_history() -> History:
    home, address = current_home(), current_index()
    if address.cluster:
        # The client would take a fifth of a second to load this for its async API. Only crawls need it.
        sys.modules.setdefault("aiohttp", None)  # type: ignore[arg-type]
        return History(home, address)  # a search never sends this machine's mail anywhere
    try:
        history = History(home, address)
    except IndexUnusable as fault:
        note(f"Rebuilding the index from the stored mail, because {fault}.")
        _update_index(home, rebuild=True)
        return History(home, address)
    if history.index.indexed_through == history.store.last_arrival():
        return history
    try:
        _update_index(home, rebuild=False)
    except (WriterBusy, OSError, sqlite3.OperationalError):
        return history  # a running or later writer catches up; the coverage line counts what is missing
    history.close()
    return History(home, address)


def _update_index(home: Path, *, rebuild: bool) -> None:
    from indexer.writer import open_writer  # a search rarely writes
    from search.cli.progress import index_with_progress

    with open_writer(home, WHOOSH, mend=False) as writer:
        index_with_progress(writer, rebuild=rebuild)
