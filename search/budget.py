"""A limit on an answer's time, for callers that serve others. It is checked before each commit is read."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from indexer.errors import DsearchError
from indexer.index.interface import Index, Prefilter, Selection
from indexer.model import Commit


class OutOfTime(DsearchError):
    def __init__(self, seconds: float, unread: Commit) -> None:
        super().__init__(f"this takes longer than {seconds:g} seconds")
        self.unread = unread._replace(files=())


class Budget:
    """Once it has run out, it allows as much time again, to finish what was found."""

    def __init__(self, seconds: float, pause: Callable[[], None] = lambda: None) -> None:
        """`pause` is called at each check. It may wait, or raise."""
        self.seconds = seconds
        self._pause = pause
        self._deadline = time.monotonic() + seconds

    @property
    def is_spent(self) -> bool:
        return time.monotonic() > self._deadline

    def check(self, unread: Commit) -> None:
        self._pause()
        if self.is_spent:
            self._deadline = time.monotonic() + self.seconds
            raise OutOfTime(self.seconds, unread)


class BudgetedIndex:
    """An index that checks a budget. All else is the other index's."""

    def __init__(self, index: Index, budget: Budget) -> None:
        self._index = index
        self._budget = budget

    def __getattr__(self, name: str) -> Any:
        return getattr(self._index, name)

    def candidates(
        self, *selections: Selection, prefilter: Prefilter | None = None, **options: Any
    ) -> Iterator[Commit]:
        def passes(text: bytes) -> object:
            """A commit must get through, or a long run without a match would never be checked."""
            return self._budget.is_spent or (prefilter and prefilter(text))

        for commit in self._index.candidates(*selections, prefilter=prefilter and passes, **options):
            self._budget.check(commit)
            yield commit
