"""The spider for public-inbox."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import partial
from itertools import groupby

from crawler.errors import NotFound, SourceStopped
from crawler.progress.ledger import Ledger
from crawler.progress.months import first_second, last_second, months_between
from crawler.spiders.archive import ArchiveSpider, MonthResult
from crawler.spiders.public_inbox.api import PublicInboxApi, permalink
from indexer.store.crawl_state import Source, SourceMonth

# Mail from further ahead has a wrong date, and would hide all real news behind it.
_CLOCK_SKEW_SECONDS = 86400


class PublicInboxSpider(ArchiveSpider):
    """A month's version is the second up to which it reaches, so a crawl goes on from the last one.

    The archive gives no exact counts, but shows whether a span has more mails than are known.
    """

    name = "public-inbox"
    # Seconds in which the archive is known to have no mail.
    _gap = range(0)

    @property
    def _api(self) -> PublicInboxApi:
        return PublicInboxApi(self.client, self.job.source.base_url)

    async def find_lists(self) -> list[Source]:
        source = self.job.source
        try:
            address = await self._api.address()
        except NotFound:
            raise SourceStopped(
                "no public-inbox is there, and the URL is not like those of other archives; check it"
            ) from None
        return [source._replace(list_name=address or source.base_url.rpartition("/")[2])]

    async def list_months(self) -> Mapping[str, str]:
        newest = await self._api.time_of(0, int(time.time()) + _CLOCK_SKEW_SECONDS)
        oldest = None if newest is None else await self._api.time_of(0, newest, offset=-1)
        if newest is None or oldest is None:
            return {}
        counts = self.progress.counts()
        for is_crawled, months in groupby(self.progress.months(), self._is_crawled):
            if is_crawled:
                await self._reopen_grown(list(months), counts)
        span = (datetime.fromtimestamp(second, UTC) for second in (oldest, newest))
        return {month: str(min(newest, last_second(month))) for month in months_between(*span)}

    async def crawl_month(self, month: SourceMonth) -> MonthResult:
        ledger = Ledger(self, month.month)
        first, last = first_second(month.month), int(month.version)
        if month.crawled_version and int(month.crawled_version) < last:
            first = int(month.crawled_version) + 1
        # A deleted mail hides a late one from the count of many months, which the audit takes singly.
        if month.is_due or await self._has_grown([month], self.progress.counts()):
            await self._fetch(ledger, first, last)
        return ledger.result()

    async def _fetch(self, ledger: Ledger, first: int, last: int) -> None:
        if first in self._gap and last in self._gap:
            return
        take = partial(ledger.keep_by_content, link=partial(permalink, self.job.source.base_url))
        try:
            await ledger.download(self._api.mbox(first, last), take)
        except NotFound:
            # One wrong date can put decades of empty months before the list's real start.
            previous = await self._api.time_of(0, last)
            if previous is not None and previous >= first:
                raise
            self._gap = range((previous or 0) + 1, last + 1)

    def _is_crawled(self, month: SourceMonth) -> bool:
        return month.crawled_version is not None and self.job.source.wants(month.month)

    async def _reopen_grown(self, months: list[SourceMonth], counts: Mapping[str, int]) -> None:
        """Find by halving which of these adjacent months have had mail added to their crawled part."""
        if not await self._has_grown(months, counts):
            return
        if len(months) == 1:
            self.progress.reopen_month(months[0].month)
            return
        middle = len(months) // 2
        await self._reopen_grown(months[:middle], counts)
        await self._reopen_grown(months[middle:], counts)

    async def _has_grown(self, months: list[SourceMonth], counts: Mapping[str, int]) -> bool:
        first, last = first_second(months[-1].month), int(months[0].crawled_version or 0)
        known = sum(counts.get(month.month, 0) for month in months)
        return await self._api.time_of(first, last, offset=known) is not None
