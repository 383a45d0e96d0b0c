"""The spider for Pipermail, the archive of Mailman 2."""

import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from crawler.errors import Disallowed, FetchFailed, NoSuchList, NotFound
from crawler.fetch.handler import Target
from crawler.progress.ledger import Ledger
from crawler.spiders.archive import ArchiveSpider, MonthResult
from crawler.spiders.pipermail.api import Volume, parse_address, parse_index, parse_mail_link, with_charset
from indexer.errors import LimitExceeded
from indexer.store.crawl_state import Source, SourceMonth
from indexer.store.database import mail_digest

# The index rounds sizes, so these newest volumes are asked for in every crawl. The gzip of the one
# before the last can lag by a night.
_OPEN_VOLUMES = 2


class PipermailSpider(ArchiveSpider):
    """A month's version names its volumes and their sizes. The position holds each file's Last-Modified."""

    name = "pipermail"
    _volumes: list[Volume] | None = None
    _charset: str

    async def find_lists(self) -> list[Source]:
        source, volumes = self.job.source, await self._index()
        address = await self._address(volumes[-1]) if volumes else None
        return [source._replace(list_name=address or source.base_url.rpartition("/")[2])]

    async def list_months(self) -> Mapping[str, str]:
        marks: dict[str, list[str]] = {}
        for volume in await self._index():
            marks.setdefault(self._month_of(volume), []).append(self._mark(volume))
        return {month: " ".join(of_month) for month, of_month in marks.items()}

    async def crawl_month(self, month: SourceMonth) -> MonthResult:
        ledger = Ledger(self, month.month)
        volumes = [volume for volume in await self._index() if self._month_of(volume) == month.month]
        # The audit asks for every volume.
        unchanged = (month.crawled_version or "").split() if month.is_due else []
        for volume in reversed(volumes):
            if self._is_open(volume) or self._mark(volume) not in unchanged:
                await self._fetch(ledger, volume)
        result = ledger.result()
        return result._replace(revisit_at=int(time.time())) if any(map(self._is_open, volumes)) else result

    async def _index(self) -> list[Volume]:
        if self._volumes is None:
            try:
                page = await self.client.get(self.job.source.name, parse_index, is_markup=True)
            except NotFound:
                raise NoSuchList from None
            self._volumes, self._charset = page
        return self._volumes

    async def _address(self, volume: Volume) -> str | None:
        """Neither the index nor the downloads tell it, and a crawl can do without it."""
        folder = f"{self.job.source.name}{volume.name}/"
        with suppress(NotFound, Disallowed):
            if page := await self.client.get(f"{folder}date.html", parse_mail_link, is_markup=True):
                return await self.client.get(folder + page, parse_address, is_markup=True)
        return None

    async def _fetch(self, ledger: Ledger, volume: Volume) -> None:
        modified = self.progress.position() or {}
        target = Target(self.job.source.name + volume.file, modified_since=modified.get(volume.file))
        try:
            modified[volume.file] = await ledger.download(target, partial(self._keep, ledger))
            self.progress.set_position(modified)
        except FetchFailed as error:
            ledger.failure = error

    async def _keep(self, ledger: Ledger, mail: bytes | LimitExceeded) -> None:
        if isinstance(mail, bytes):
            # Known by the bytes as served, so that held mail stays held when the list changes its language.
            await ledger.keep(mail_digest(mail).hex(), with_charset(mail, self._charset))
        else:
            await ledger.keep_by_content(mail)

    def _month_of(self, volume: Volume) -> str:
        """A volume of several months counts as the last of them that is wanted."""
        until = self.job.source.until or volume.last_month
        return max(volume.first_month, min(volume.last_month, until))

    def _is_open(self, volume: Volume) -> bool:
        return volume in (self._volumes or [])[-_OPEN_VOLUMES:]

    def _mark(self, volume: Volume) -> str:
        """It changes when the volume closes too, which has it asked for one last time."""
        return f"{volume.file}:{volume.size}{'+' * self._is_open(volume)}"
