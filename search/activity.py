"""How much each month holds, and how much of it is known to be missing."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from indexer.index.interface import DAY
from indexer.store.crawl_state import SourceStatus
from search.query.dates import iso_month

_MOST_MONTHS = 50 * 12  # a mail with a wild date must not stretch the span for centuries


class MonthActivity(NamedTuple):
    name: str
    """As `2025-08`."""
    commits: int
    with_gaps: int
    """Commits that were cut short, or announced without a diff."""
    is_uncrawled: bool
    """It failed to download, or is still to come."""


def find_months(days: Mapping[int, tuple[int, int]], sources: Sequence[SourceStatus]) -> list[MonthActivity]:
    commits, with_gaps = Counter[str](), Counter[str]()
    for day, (count, gaps) in days.items():
        commits[month := iso_month(day * DAY)] += count
        with_gaps[month] += gaps
    uncrawled = {month for source in sources for month in (*source.failed_months, *source.pending_months)}
    today = time.gmtime()
    numbers = [int(month[:-3]) * 12 + int(month[-2:]) - 1 for month in commits.keys() | uncrawled]
    numbers = [number for number in numbers if number <= today.tm_year * 12 + today.tm_mon]  # to next month
    span = range(min(numbers), max(numbers) + 1)[-_MOST_MONTHS:] if numbers else ()
    names = (f"{number // 12:04}-{number % 12 + 1:02}" for number in span)
    return [MonthActivity(name, commits[name], with_gaps[name], name in uncrawled) for name in names]
