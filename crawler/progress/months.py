"""Months as the store names them, `2025-08`, in UTC."""

from calendar import monthrange, timegm
from datetime import date


def month_of(day: date) -> str:
    return f"{day.year:04}-{day.month:02}"


def first_day(month: str) -> date:
    return date.fromisoformat(f"{month}-01")


def last_day(month: str) -> date:
    first = first_day(month)
    return first.replace(day=monthrange(first.year, first.month)[1])


def first_second(month: str) -> int:
    return timegm(first_day(month).timetuple())


def last_second(month: str) -> int:
    return timegm(last_day(month).timetuple()) + 86399


def months_between(first: date, last: date) -> list[str]:
    numbers = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    return [month_of(date(number // 12, number % 12 + 1, 1)) for number in numbers]
