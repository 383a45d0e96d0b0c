"""public-inbox's search and feeds. Times are those at which it received a mail, in seconds."""

import re
from datetime import datetime
from urllib.parse import quote, urlencode

from crawler.errors import NotFound, WebPage, WrongAnswer
from crawler.fetch.client import Client
from crawler.fetch.handler import Target
from crawler.fetch.mbox import message_id
from crawler.source_url import ADDRESS

_FEED_ADDRESS = re.compile(rb"<id>mailto:([^<]{1,300})</id>")
_UPDATED = re.compile(rb"<updated>([0-9]{4}-[0-9-]{5}T[0-9:]{8}Z)</updated>")
_BRACKETED = re.compile(r"<([^<>]+)>")


class PublicInboxApi:
    def __init__(self, client: Client, base_url: str) -> None:
        self._client = client
        self._base_url = base_url

    async def address(self) -> str | None:
        return await self._client.get(f"{self._base_url}/new.atom", parse_address, is_markup=True)

    async def time_of(self, first: int, last: int, offset: int = 0) -> int | None:
        """Of the mail in this span that has `offset` newer ones, if there is one. -1 means the oldest."""
        try:
            url = self._search(first, last, x="A", l=1, o=offset)
            second = await self._client.get(url, parse_first_time, is_markup=True)
        except NotFound:
            return None
        # A feed shows the present time for a mail that has none.
        return None if second is None else min(max(second, first), last)

    def mbox(self, first: int, last: int) -> Target:
        """A GET would be answered with a web page. A span with no mail is answered with 404."""
        return Target(self._search(first, last, x="m"), "POST")

    def _search(self, first: int, last: int, **view: str | int) -> str:
        # With fewer than five digits, a number is read as a year.
        return f"{self._base_url}/?{urlencode({'q': f'rt:{first:05}..{last:05}', **view})}"


def permalink(base_url: str, raw: bytes) -> str:
    header = message_id(raw)
    name = bracketed[1] if (bracketed := _BRACKETED.search(header)) else header
    return f"{base_url}/{quote(name, safe='@+=')}/" if name else ""


def parse_address(content: bytes) -> str | None:
    found = _FEED_ADDRESS.search(_split_feed(content)[0])
    address = found[1].decode(errors="replace").lower() if found else ""
    return address if ADDRESS.fullmatch(address) else None


def parse_first_time(content: bytes) -> int | None:
    entries = _split_feed(content)[1]
    if not entries:
        return None
    found = _UPDATED.search(entries)
    try:
        return int(datetime.fromisoformat(found[1].decode() if found else "").timestamp())
    except ValueError:
        raise WrongAnswer("the archive's feed has an entry without a time") from None


def _split_feed(content: bytes) -> tuple[bytes, bytes]:
    """Its head and its entries. Mail can put characters into a feed that an XML parser would refuse."""
    if not content.rstrip().endswith(b"</feed>"):
        is_page = content.lstrip().startswith(b"<") and b"<feed" not in content[:200]
        raise (
            WebPage if is_page else WrongAnswer("the answer is not a whole public-inbox feed; check the URL")
        )
    head, _, entries = content.partition(b"<entry>")
    return head, entries
