"""Where things go on the timeline and the activity chart, in percent of their width and height."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from search.activity import MonthActivity
from search.query.dates import iso_day, parse_period
from search.verdicts.rule import Verdict

_MOST_TICKS = 6
_LANES = {Verdict.ADDED: "added", Verdict.REMOVED: "removed"}
_SURE = (Verdict.CHANGED, Verdict.MOVED)
_SLOTS = 120  # marks closer than a slot would hide each other


class Bar(NamedTuple):
    month: MonthActivity
    left: float
    width: float
    height: float
    gap_height: float


class Moment(NamedTuple):
    """One event of an answer, and where its card is."""

    date: int
    verdict: Verdict
    label: str
    link: str


class TimelineDot(NamedTuple):
    left: float
    verdict: Verdict
    title: str
    link: str


def find_bars(months: Sequence[MonthActivity]) -> list[Bar]:
    most, width = max((month.commits for month in months), default=0) or 1, 100 / max(len(months), 1)
    return [
        Bar(
            month,
            round(at * width, 2),
            round(width, 2),
            *(_height(n, most) for n in (month.commits, month.with_gaps)),
        )
        for at, month in enumerate(months)
    ]


def _height(count: int, most: int) -> float:
    return round(max(100 * count / most, 3), 1) if count else 0


def find_ticks(months: Sequence[MonthActivity]) -> list[tuple[float, str]]:
    """Years over a long span, else months."""
    by_year = len(months) > 30
    named = [(at, month.name) for at, month in enumerate(months) if not by_year or month.name.endswith("-01")]
    step = len(named) // _MOST_TICKS + 1
    places = ((100 * at / len(months), name[:4] if by_year else name) for at, name in named[::step])
    return [(round(left, 2), name) for left, name in places if left < 88]


def find_lanes(months: Sequence[MonthActivity], moments: Sequence[Moment]) -> dict[str, list[TimelineDot]]:
    places = {month.name: at for at, month in enumerate(months)}
    slots: dict[tuple[str, int], list[tuple[float, Moment]]] = defaultdict(list)
    for moment in moments:
        month = iso_day(moment.date)[:7]
        if month in places:
            first, last = parse_period(month)
            left = 100 * (places[month] + (moment.date - first) / (last - first)) / len(months)
            slots[_LANES.get(moment.verdict, "changed"), int(left * _SLOTS / 100)].append((left, moment))
    lanes: dict[str, list[TimelineDot]] = {"added": [], "changed": [], "removed": []}
    for (lane, _), together in slots.items():
        left, first_moment = together[0]
        verdict = Counter(moment.verdict for _, moment in together).most_common(1)[0][0]
        more = f", and {len(together) - 1} more" if together[1:] else ""
        title = f"{iso_day(first_moment.date)}: {first_moment.label}{more}"
        lanes[lane].append(TimelineDot(round(left, 2), verdict, title, first_moment.link))
    # Later marks are drawn on top.
    return {lane: sorted(marks, key=lambda mark: mark.verdict in _SURE) for lane, marks in lanes.items()}
