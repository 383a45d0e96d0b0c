"""The spider for Pony Mail Foal, which runs lists.apache.org."""

from collections.abc import Mapping
from urllib.parse import unquote

from crawler.errors import NotFound, SourceStopped
from crawler.source_url import pony_mail_list
from crawler.spiders.archive import ArchiveSpider, MonthResult
from crawler.spiders.ponymail.api import PonyMailApi
from crawler.spiders.ponymail.discovery import commit_lists
from crawler.spiders.ponymail.listing import list_month
from crawler.spiders.ponymail.month import MonthFetch
from indexer.store.crawl_state import Source, SourceMonth


class PonyMailSpider(ArchiveSpider):
    """A month's version is its count of mails."""

    name = "ponymail"

    async def find_lists(self) -> list[Source]:
        source = self.job.source
        api = PonyMailApi(self.client, source)
        addresses = await (self._lists_of_project(api) if source.list_name else self._list_of_mail(api))
        return [pony_mail_list(source.base_url, address) for address in addresses]

    async def _lists_of_project(self, api: PonyMailApi) -> list[str]:
        public = [address for address in await api.public_lists() if self.job.source.covers(address)]
        if not public:
            raise SourceStopped("the archive has no public list in that domain; check the address")
        taken = commit_lists(public)
        others = ", ".join(address for address in public if address not in taken)
        if not taken:
            raise SourceStopped(f"no list has a name that suggests commits; name one of {others}")
        self.note(f"following {', '.join(taken)}" + (f"; left out {others}" if others else ""))
        return taken

    async def _list_of_mail(self, api: PonyMailApi) -> list[str]:
        try:
            address = await api.list_of(unquote(self.job.source.name.rpartition("/")[2]))
        except NotFound:
            raise SourceStopped("the archive has no such mail, or it is private; check the URL") from None
        self.note(f"following its list, {address}")
        return [address]

    async def list_months(self) -> Mapping[str, str]:
        counts = await PonyMailApi(self.client, self.job.source).month_counts()
        return {month: str(count) for month, count in counts.items()}

    async def crawl_month(self, month: SourceMonth) -> MonthResult:
        api = PonyMailApi(self.client, self.job.source)
        listing = await list_month(month.month, int(month.version), api.listing)
        return await MonthFetch(self, api, month, listing).fetch()
