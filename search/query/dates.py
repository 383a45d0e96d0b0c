"""Dates as people type them, each meaning a span of time in UTC."""

import re
import time
from datetime import UTC, datetime
from functools import lru_cache
lazy from calendar import monthrange

from indexer.errors import BadQuery

_DAYS = {"d": 1, "w": 7, "m": 30, "y": 365}
_CALENDAR = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?|(\d{4})(\d\d)(\d\d)")
_AGO = re.compile(r"(\d{1,5}) ?([dwmy])", re.IGNORECASE)


def parse_period(text: str) -> tuple[int, int]:
    """The first and last second of `2025`, `2025-08`, `2025-08-13`, an ISO time, or `30d` ago."""
    text = text.strip()
    if ago := _AGO.fullmatch(text):
        moment = int(time.time()) - int(ago[1]) * _DAYS[ago[2].lower()] * 86400
        return moment, moment
    try:
        if calendar := _CALENDAR.fullmatch(text):
            return _calendar_span(*(int(part) for part in calendar.groups() if part))
        exact = datetime.fromisoformat(text.upper())
        moment = int(exact.replace(tzinfo=exact.tzinfo or UTC).timestamp())
    except ValueError, OverflowError:
        raise BadQuery(f"cannot read {text!r} as a date; write 2025, 2025-08, 2025-08-13 or 30d") from None
    return moment, moment


def _calendar_span(year: int, month: int | None = None, day: int | None = None) -> tuple[int, int]:
    start = datetime(year, 1 if month is None else month, 1 if day is None else day, tzinfo=UTC)
    last_month = month or 12
    end = datetime(year, last_month, day or monthrange(year, last_month)[1], 23, 59, 59, tzinfo=UTC)
    return int(start.timestamp()), int(end.timestamp())


@lru_cache(maxsize=1)  # a commit's rows follow each other
def iso_time(epoch: int) -> str:
    # strftime does not pad a year before 1000.
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(epoch)).zfill(len("2025-08-13T19:02:53Z"))


def iso_day(epoch: int) -> str:
    return iso_time(epoch)[:10]


def iso_month(epoch: int) -> str:
    return iso_time(epoch)[:7]
