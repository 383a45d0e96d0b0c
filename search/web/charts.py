"""Where things go on the timeline and the activity chart, in percent of their width and height."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from search.activity import MonthActivity
from search.query.dates import iso_day, iso_month, parse_period
from search.releases import Release
from search.verdicts.rule import Verdict

_MOST_TICKS = 6
_LANES: dict[str, str] = {Verdict.ADDED: "added", Verdict.REMOVED: "removed"}
_SURE = (Verdict.CHANGED, Verdict.MOVED)
_LABEL_WIDTH = 12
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
    verdict: str
    label: str
    link: str


class TimelineDot(NamedTuple):
    left: float
    verdict: str
    title: str
    link: str


class ReleaseMark(NamedTuple):
    left: float
    tag: str
    has_label: bool


class Timeline(NamedTuple):
    lanes: dict[str, list[TimelineDot]]
    matches: list[Bar]
    """The commits that may match, by month."""
    gaps: list[Bar]
    releases: list[ReleaseMark]
    ticks: list[tuple[float, str]]


def find_timeline(
    months: Sequence[MonthActivity],
    moments: Sequence[Moment],
    matching: Counter[str],
    releases: Sequence[Release],
) -> Timeline:
    """`matching` has the commits that may match, by month."""
    bars = find_bars([month._replace(commits=matching[month.name]) for month in months])
    return Timeline(
        _find_lanes(months, moments),
        [bar for bar in bars if bar.month.commits],
        [bar for bar in bars if bar.month.with_gaps or bar.month.is_uncrawled],
        _find_release_marks(months, releases),
        find_ticks(months),
    )


def _find_release_marks(months: Sequence[MonthActivity], releases: Sequence[Release]) -> list[ReleaseMark]:
    """Labels go from the newest back, wherever there is room."""
    marks, free_below = [], 101.0
    for release in reversed(releases):
        if (left := _left(months, release.date)) is not None:
            has_label = _LABEL_WIDTH / 2 < left < free_below
            free_below = left - _LABEL_WIDTH if has_label else free_below
            marks.append(ReleaseMark(round(left, 2), release.tag.rpartition("/")[2], has_label))
    return marks


def _left(months: Sequence[MonthActivity], date: int) -> float | None:
    name = iso_month(date)
    place = bisect_left(months, name, key=lambda month: month.name)
    if place == len(months) or months[place].name != name:
        return None
    first, last = parse_period(name)
    return 100 * (place + (date - first) / (last - first)) / len(months)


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


def _find_lanes(months: Sequence[MonthActivity], moments: Sequence[Moment]) -> dict[str, list[TimelineDot]]:
    slots: dict[tuple[str, int], list[tuple[float, Moment]]] = defaultdict(list)
    for moment in {(moment.date, moment.verdict): moment for moment in reversed(moments)}.values():
        if (left := _left(months, moment.date)) is not None:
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
