"""The spider for Pony Mail Foal, which runs lists.apache.org."""

from collections.abc import Mapping

from crawler.ponymail.api import Api
from crawler.ponymail.listing import list_month
from crawler.ponymail.month import MonthFetch
from crawler.spiders.archive import ArchiveSpider, MonthResult
from indexer.sources import Month


class PonyMailSpider(ArchiveSpider):
    """A month's version is its count of mails."""

    name = "ponymail"

    async def list_months(self) -> Mapping[str, str]:
        counts = await Api(self.client, self.job.source).month_counts()
        return {month: str(count) for month, count in counts.items()}

    async def crawl_month(self, month: Month) -> MonthResult:
        api = Api(self.client, self.job.source)
        listing = await list_month(month.month, int(month.version), api.listing)
        return await MonthFetch(self, api, month, listing).fetch()
