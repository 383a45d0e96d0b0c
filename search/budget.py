"""A limit on an answer's time, for callers that serve others. It is checked before each commit is read."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any

from indexer.errors import DsearchError
from indexer.index.interface import Index, Prefilter, Selection
from indexer.model import Commit


class OutOfTime(DsearchError):
    pass


class Budget:
    """Once it is spent, an answer reads no further commit. It has as long again to finish what it found."""

    def __init__(self, seconds: float = math.inf, pause: Callable[[], None] = lambda: None) -> None:
        """`pause` is called at each check. It may wait, or raise."""
        self._seconds = seconds
        self._pause = pause
        self._start = time.monotonic()

    @property
    def is_spent(self) -> bool:
        return time.monotonic() - self._start > self._seconds

    def check(self) -> None:
        self._pause()
        if time.monotonic() - self._start > 2 * self._seconds:
            raise OutOfTime(f"this takes longer than {2 * self._seconds:g} seconds")


UNLIMITED = Budget()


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
            self._budget.check()
            yield commit
