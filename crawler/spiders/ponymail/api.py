"""Pony Mail's endpoints, as typed values. An answer of the wrong shape raises WrongAnswer."""

import re
from datetime import UTC, date, datetime
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from crawler.errors import WrongAnswer
from crawler.fetch.client import Client
from crawler.fetch.json_reply import from_json, text_field
from crawler.source_url import ADDRESS, address_of
from indexer.mail.mbox import without_from_line
from indexer.store.crawl_state import Source

_MONTH = re.compile(r"[12][0-9]{3}-(0[1-9]|1[0-2])")
_HEADER = re.compile(rb">?From |[!-9;-z]+:")


class ListedMail(NamedTuple):
    """A mail as the archive lists it. `id` is its permalink's last part."""

    id: str
    message_id: str
    day: date


class DecodedMail(NamedTuple):
    """A mail as the archive shows it: a few headers, and its first text with addresses shortened."""

    sender: str
    subject: str
    message_id: str
    sent: datetime
    text: str


class PonyMailApi:
    def __init__(self, client: Client, source: Source) -> None:
        self._client = client
        self._base_url = source.base_url
        self._list, _, self._domain = source.list_name.partition("@")

    async def list_of(self, mail_id: str) -> str:
        return await self._client.get(self._url("email", id=mail_id), parse_list_address)

    async def public_lists(self) -> list[str]:
        return await self._client.get(f"{self._base_url}/api/preferences.lua", parse_addresses)

    async def month_counts(self) -> dict[str, int]:
        # The counts ignore the dates, so an empty month keeps the answer small.
        return await self._client.get(self._selection("stats", "1990-01") + "&quick", parse_counts)

    async def listing(self, dates: str) -> list[ListedMail]:
        return await self._client.get(self._selection("stats", dates) + "&emailsOnly", parse_listing)

    async def source(self, mail_id: str) -> bytes:
        return await self._client.get(self._url("source", id=mail_id), parse_raw)

    async def decoded(self, mail_id: str) -> DecodedMail:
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


def parse_list_address(content: bytes) -> str:
    return from_json(content, _list_address)


def parse_addresses(content: bytes) -> list[str]:
    addresses = from_json(
        content,
        lambda site: [f"{name}@{domain}" for domain, names in site["lists"].items() for name in names],
    )
    return sorted(filter(ADDRESS.fullmatch, addresses))


def parse_counts(content: bytes) -> dict[str, int]:
    counts = from_json(content, lambda stats: {m: int(n) for m, n in stats["active_months"].items()})
    return {month: count for month, count in counts.items() if _MONTH.fullmatch(month) and count > 0}


def parse_listing(content: bytes) -> list[ListedMail]:
    return from_json(content, lambda stats: [_listed(mail) for mail in stats["emails"]])


def parse_decoded(content: bytes) -> DecodedMail:
    return from_json(content, _decoded)


def parse_raw(content: bytes) -> bytes:
    if not _HEADER.match(content):
        raise WrongAnswer("the archive's answer is not a mail")
    return without_from_line(content)


def _list_address(mail: dict[str, Any]) -> str:
    address: str = (mail.get("forum") or address_of(mail["list_raw"])).lower()
    if not ADDRESS.fullmatch(address):
        raise ValueError("unusable address")
    return address


def _listed(mail: dict[str, Any]) -> ListedMail:
    mail_id = mail.get("mid") or mail["id"]
    if not (mail_id and mail_id.isprintable()):
        raise ValueError("unusable id")
    return ListedMail(mail_id, text_field(mail, "message-id").strip(), _sent(mail).date())


def _decoded(mail: dict[str, Any]) -> DecodedMail:
    sender = text_field(mail, "from_raw") or text_field(mail, "from")
    return DecodedMail(
        sender,
        text_field(mail, "subject"),
        text_field(mail, "message-id"),
        _sent(mail),
        text_field(mail, "body"),
    )


def _sent(mail: dict[str, Any]) -> datetime:
    return datetime.fromtimestamp(float(mail["epoch"]), UTC)
