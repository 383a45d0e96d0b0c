"""Pony Mail's plain view of one mail, saved as text. It has a "Posted to" line in place of headers."""

import re
from datetime import UTC, datetime

from indexer.errors import UnreadMail
from indexer.model import Mail

_POSTED = (
    r"Posted to (\S{1,300}+) by [^\n]{0,300}? on (\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T]\d\d?:\d\d[^\n]{0,20})"
)
# Browsers save a title and a banner above it.
_START = re.compile(rf"(?:[^\n]{{0,600}}+\n){{0,12}}?[ \t]{{0,99}}+{_POSTED}".encode(), re.IGNORECASE)
_PAGE = re.compile(rf"{_POSTED}\s++([^\n]*+)\n?", re.IGNORECASE)
_HAS_HEADERS = re.compile(rb"^(?:message-id|received|mime-version|date): ", re.IGNORECASE | re.MULTILINE)
_TIME = re.compile(r"(\d{4})\D(\d+)\D(\d+)\D(\d+):(\d+)(?::(\d+))?")


def is_plain_view(raw: bytes) -> bool:
    found = _START.match(raw)
    return found is not None and not _HAS_HEADERS.search(raw, 0, found.start(1))


def parse(text: str) -> Mail:
    page = _PAGE.search(text)
    if not page:
        raise UnreadMail("its page ends before the subject")
    list_name, posted, subject = page.groups()
    return Mail(subject.strip(), _parse_time(posted), list_name.lower(), text[page.end() :], {})


def _parse_time(text: str) -> int:
    parts = _TIME.match(text)
    try:
        year, month, day, hour, minute, second = map(int, parts.groups("0") if parts else ())
        return int(datetime(year, month, day, hour, minute, second, tzinfo=UTC).timestamp())
    except ValueError:
        raise UnreadMail('the date on its "Posted to" line is not year/month/day') from None
