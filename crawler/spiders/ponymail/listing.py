"""Lists all of a month, although the archive cuts long listings without saying so."""

from collections.abc import Awaitable, Callable
from datetime import date, timedelta
from typing import NamedTuple

from crawler.progress.months import first_day, last_day
from crawler.spiders.ponymail.api import ListedMail, day_range

_DAY = timedelta(days=1)


class Listing(NamedTuple):
    """`is_capped` means that even one day's listing may be cut, so the mbox can hold more."""

    mails: list[ListedMail]
    is_capped: bool


async def list_month(month: str, count: int, ask: Callable[[str], Awaitable[list[ListedMail]]]) -> Listing:
    """A listing shorter than `count` has met the cap, or the count includes hidden mail.

    The cap is unknown, but is at least the length of the first answer. So a shorter answer is whole,
    and any other is asked for again in halves.
    """
    answer = await ask(month)
    found = {mail.id: mail for mail in answer}
    least_cap, is_capped = len(answer), not answer
    start = first_day(month)
    # A day more on each side, for the seconds that a range leaves out.
    ranges = _halves(start - _DAY, last_day(month) + _DAY) if answer else []
    while ranges and len(found) < count:
        first, last = ranges.pop()
        answer = await ask(day_range(first, last))
        found.update((mail.id, mail) for mail in answer if mail.day.replace(day=1) == start)
        if len(answer) >= least_cap:
            ranges += _halves(first, last)
            is_capped |= last - first <= _DAY
    return Listing(list(found.values()), is_capped and len(found) < count)


def _halves(first: date, last: date) -> list[tuple[date, date]]:
    """They share a day where they can, which covers the seconds around its midnights."""
    if last - first <= _DAY:
        return [(first, first), (last, last)] if first < last else []
    middle = first + (last - first) // 2
    return [(first, middle), (middle, last)]
