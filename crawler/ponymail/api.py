"""Pony Mail's endpoints, as typed values. An answer of the wrong shape raises WrongAnswer."""

import json
import re
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from crawler.client import Client
from crawler.errors import WrongAnswer
from indexer.mbox import without_from_line
from indexer.sources import Source

_MONTH = re.compile(r"[12][0-9]{3}-(0[1-9]|1[0-2])")
_HEADER = re.compile(rb">?From |[!-9;-z]+:")

Parsed = TypeVar("Parsed")


class Listed(NamedTuple):
    """A mail as the archive lists it. `id` is its permalink's last part."""

    id: str
    message_id: str
    day: date


class Decoded(NamedTuple):
    """A mail as the archive shows it: a few headers, and its first text with addresses shortened."""

    sender: str
    subject: str
    message_id: str
    sent: datetime
    text: str


class Api:
    def __init__(self, client: Client, source: Source) -> None:
        self._client = client
        self._base_url = source.base_url
        self._list, _, self._domain = source.list_name.partition("@")

    async def month_counts(self) -> dict[str, int]:
        # The counts ignore the dates, so an empty month keeps the answer small.
        return await self._client.get(self._selection("stats", "1990-01") + "&quick", parse_counts)

    async def listing(self, dates: str) -> list[Listed]:
        return await self._client.get(self._selection("stats", dates) + "&emailsOnly", parse_listing)

    async def source(self, mail_id: str) -> bytes:
        return await self._client.get(self._url("source", id=mail_id), parse_raw)

    async def decoded(self, mail_id: str) -> Decoded:
        return await self._client.get(self._url("email", id=mail_id), parse_decoded)

    def mbox_url(self, dates: str) -> str:
        return self._selection("mbox", dates)

    def permalink(self, mail_id: str) -> str:
        return f"{self._base_url}/thread/{quote(mail_id, safe='@')}"

    def _selection(self, endpoint: str, dates: str) -> str:
        return self._url(endpoint, list=self._list, domain=self._domain, d=dates)

    def _url(self, endpoint: str, **query: str) -> str:
        return f"{self._base_url}/api/{endpoint}.lua?{urlencode(query)}"


def day_range(first: date, last: date) -> str:
    """The archive leaves the first and the last second out of such a range."""
    return f"dfr={first}|dto={last}"


def parse_counts(content: bytes) -> dict[str, int]:
    counts = _from_json(content, lambda stats: {m: int(n) for m, n in stats["active_months"].items()})
    return {month: count for month, count in counts.items() if _MONTH.fullmatch(month) and count > 0}


def parse_listing(content: bytes) -> list[Listed]:
    return _from_json(content, lambda stats: [_listed(mail) for mail in stats["emails"]])


def parse_decoded(content: bytes) -> Decoded:
    return _from_json(content, _decoded)


def parse_raw(content: bytes) -> bytes:
    if not _HEADER.match(content):
        raise WrongAnswer("the archive's answer is not a mail")
    return without_from_line(content)


def _listed(mail: dict[str, Any]) -> Listed:
    mail_id = mail.get("mid") or mail["id"]
    if not (mail_id and mail_id.isprintable()):
        raise ValueError("unusable id")
    return Listed(mail_id, _text(mail, "message-id").strip(), _sent(mail).date())


def _decoded(mail: dict[str, Any]) -> Decoded:
    sender = _text(mail, "from_raw") or _text(mail, "from")
    return Decoded(
        sender, _text(mail, "subject"), _text(mail, "message-id"), _sent(mail), _text(mail, "body")
    )


def _text(mail: dict[str, Any], name: str) -> str:
    # JSON can hold half a surrogate pair, which nothing downstream could encode.
    return str(mail.get(name) or "").encode(errors="replace").decode()


def _sent(mail: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(float(mail["epoch"]), UTC)


def _from_json(content: bytes, read: Callable[[Any], Parsed]) -> Parsed:
    try:
        return read(json.loads(content))
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, OSError, RecursionError):
        raise WrongAnswer("the answer is not what Pony Mail Foal sends; check the URL") from None
