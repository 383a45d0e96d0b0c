"""HyperKitty's listing and exports. A mail's key is its Message-ID, as an export spells it."""

import re
from base64 import b32encode
from datetime import UTC, date, datetime, timedelta
from hashlib import sha1
from typing import Any, NamedTuple
from urllib.parse import urlencode

from crawler.errors import NoSuchList, NotFound
from crawler.fetch.client import Client
from crawler.fetch.handler import Target
from crawler.fetch.json_reply import from_json, text_field
from crawler.fetch.mbox import body_start, message_id
from indexer.store.crawl_state import Source

_DROPPED_BY_EXPORT = re.compile(r"[\s<>()]")
_BOUNDARY = re.compile(rb'boundary="(={15}[0-9]+==[.0-9]*)"')


class ListingEntry(NamedTuple):
    key: str
    day: date


class ListingPage(NamedTuple):
    """`total` counts the mails of the whole list."""

    mails: list[ListingEntry]
    total: int


class HyperKittyApi:
    def __init__(self, client: Client, source: Source) -> None:
        self._client = client
        self._list_url = f"{source.base_url}/list/{source.list_name}"
        self._api_url = f"{source.base_url}/api/list/{source.list_name}"

    async def check_list(self) -> None:
        """The listing of an unknown list would be a server error."""
        try:
            await self._client.get(f"{self._api_url}/?format=json", lambda content: from_json(content, dict))
        except NotFound:
            raise NoSuchList from None

    async def page(self, offset: int, limit: int) -> ListingPage:
        """The mail that was archived last comes first, whatever its date."""
        query = urlencode({"format": "json", "limit": limit, "offset": offset})
        return await self._client.get(f"{self._api_url}/emails/?{query}", parse_page)

    def export_days(self, first: date, last: date) -> Target:
        # An export leaves its end out, and no day follows the last possible one.
        end = {"end": last + timedelta(days=1)} if last < date.max else {}
        return self._export(start=first, **end)

    def export_mail(self, key: str) -> Target:
        return self._export(message=_hash(key))

    def permalink(self, key: str) -> str:
        return f"{self._list_url}/message/{_hash(key)}/"

    def _export(self, **query: str | date) -> Target:
        return Target(f"{self._list_url}/export/mail.mbox.gz?{urlencode(query)}")


def key_of(raw: bytes) -> str:
    return _DROPPED_BY_EXPORT.sub("", message_id(raw))


def with_fixed_boundary(raw: bytes) -> bytes:
    """Each export draws a new MIME boundary, and the store would take that for a new mail."""
    found = _BOUNDARY.search(raw, 0, body_start(raw))
    return raw.replace(found[1], f"=={_hash(key_of(raw))}==".encode()) if found else raw


def parse_page(content: bytes) -> ListingPage:
    return from_json(content, _page)


def _page(answer: Any) -> ListingPage:
    if isinstance(answer, list):  # before 1.3.8 there are no pages, unless the site asks for them
        return ListingPage(list(map(_listed, answer)), len(answer))
    return ListingPage(list(map(_listed, answer["results"])), int(answer["count"]))


def _listed(mail: dict[str, Any]) -> ListingEntry:
    sent = datetime.fromisoformat(mail["date"])
    day = sent.replace(tzinfo=sent.tzinfo or UTC).astimezone(UTC).date()
    return ListingEntry(_DROPPED_BY_EXPORT.sub("", text_field(mail, "message_id")), day)


def _hash(key: str) -> str:
    return b32encode(sha1(key.encode(), usedforsecurity=False).digest()).decode()
