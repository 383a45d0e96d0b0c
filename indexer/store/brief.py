"""The store for a reader that lives long, such as the site: each question opens it and closes it again.

An open connection keeps SQLite's side files and its cache alive. They would describe the wrong file
once a backup is restored.
"""

from contextlib import closing
from pathlib import Path

from indexer.store.crawl_state import SourceStatus
from indexer.store.database import Store


class BriefStore:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.sources = _BriefSources(home)

    def count_mails(self) -> int:
        with closing(Store.open(self._home)) as store:
            return store.count_mails()

    def last_arrival(self) -> int:
        with closing(Store.open(self._home)) as store:
            return store.last_arrival()


class _BriefSources:
    def __init__(self, home: Path) -> None:
        self._home = home

    def statuses(self) -> list[SourceStatus]:
        with closing(Store.open(self._home)) as store:
            return store.sources.statuses()
