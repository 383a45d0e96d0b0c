"""Reads Pipermail's pages. Their words are translated and restyled, so only their links are relied on."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple
from urllib.parse import unquote

from crawler.errors import WebPage, WrongAnswer
from crawler.progress.months import month_of
from crawler.source_url import ADDRESS, VOLUME

_TEXT_LINK = re.compile(rf"""href=["']?(({VOLUME})\.txt(?:\.gz)?)["']?>([^<]{{0,200}})""", re.I | re.A)
_MAIL_LINK = re.compile(rb"""href=["']?([0-9]{6,12}\.html)""", re.I)
_REPLY_LINK = re.compile(rb"""rel=["']?made["']?\s{1,9}href=["']?mailto:([^?"'>]{1,300})""", re.I)
_CHARSET = re.compile(r"""<meta[^<>]{0,100}charset=["']?([\w-]{1,40})""", re.I | re.A)
# File names are English in every language, whatever our locale.
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Volume(NamedTuple):
    """`size` is the rounded figure in the link to `file`."""

    first_month: str
    last_month: str
    name: str
    file: str
    size: str


class IndexPage(NamedTuple):
    """The volumes, oldest first, and the charset of the list's language."""

    volumes: list[Volume]
    charset: str


def parse_index(content: bytes) -> IndexPage:
    page = content.decode("latin-1")
    volumes = {}
    for file, name, label in _TEXT_LINK.findall(page):
        with suppress(ValueError, OverflowError):
            first, last = map(month_of, _span(name.lower()))
            volumes[name] = Volume(first, last, name, file, re.sub(r"\D", "", label))
    if not volumes and "listinfo" not in page:  # which the index of an empty list still links to
        raise WebPage
    if "</html>" not in page.lower():
        raise WrongAnswer("the archive's index page is cut short")
    declared = _CHARSET.search(page)
    return IndexPage(sorted(volumes.values()), declared[1].lower() if declared else "utf-8")


def with_charset(raw: bytes, charset: str) -> bytes:
    """A download does not name its charset. Only mail that would be misread as UTF-8 is given the header."""
    if raw.isascii() or charset in ("utf-8", "us-ascii"):
        return raw
    return raw.replace(b"\n\n", f"\nContent-Type: text/plain; charset={charset}\n\n".encode(), 1)


def parse_mail_link(content: bytes) -> str | None:
    """The page of some mail in a volume's index."""
    found = _MAIL_LINK.search(content)
    return found[1].decode() if found else None


def parse_address(content: bytes) -> str | None:
    """The list's address, from the reply link in a mail's page."""
    found = _REPLY_LINK.search(content)
    address = unquote(found[1].decode("latin-1")).lower().replace(" at ", "@") if found else ""
    return address if ADDRESS.fullmatch(address) else None


def _span(name: str) -> tuple[date, date]:
    """A day in the volume's first month, and one in its last."""
    if name.startswith("week"):
        monday = date.fromisoformat(name[-8:])
        return monday, monday + timedelta(days=6)
    year, rest = int(name[:4]), name[4:]
    if rest.startswith("q"):
        return date(year, int(rest[1]) * 3 - 2, 1), date(year, int(rest[1]) * 3, 1)
    if not rest:
        return date(year, 1, 1), date(year, 12, 1)
    day = date.fromisoformat(name) if rest.isdecimal() else date(year, _MONTH_NAMES.index(rest[1:4]) + 1, 1)
    return day, day
