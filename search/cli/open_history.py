"""The start that all commands which only read share."""

import sys

from search.api import History
from search.cli.options import current_home, current_index
from search.cli.progress import progress_bar
from search.cli.terminal import note
from search.repair import open_repaired


def open_history() -> History:
    address = current_index()
    if address.cluster:
        # The client would take a fifth of a second to load this for its async API. Only crawls need it.
        sys.modules.setdefault("aiohttp", None)  # type: ignore[arg-type]
    return open_repaired(current_home(), address, note, progress_bar)
