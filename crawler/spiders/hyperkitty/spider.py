"""The spider for HyperKitty, the archive of Mailman 3."""

from collections.abc import Mapping
from datetime import date
from functools import cached_property, partial

from crawler.errors import FetchFailed, NotFound
from crawler.progress.ledger import Ledger
from crawler.progress.months import first_day, last_day, month_of
from crawler.spiders.archive import ArchiveSpider, MonthResult
from crawler.spiders.hyperkitty.api import HyperKittyApi, ListingEntry, key_of, with_fixed_boundary
from indexer.errors import LimitExceeded
from indexer.store.crawl_state import SourceMonth

# Most crawls find their news on the first page.
_FIRST_PAGE_MAILS = 50
_PAGE_MAILS = 500


class HyperKittySpider(ArchiveSpider):
    """A month's version is the number of its mails that have been listed.

    The position holds how many mails of the archive's total the last finished listing did not meet.
    """

    name = "hyperkitty"

    @cached_property
    def _days(self) -> dict[str, date]:
        """Of the mails that were first listed in this run."""
        return {}

    @property
    def _api(self) -> HyperKittyApi:
        return HyperKittyApi(self.client, self.job.source)

    async def list_months(self) -> Mapping[str, str]:
        if not self.progress.counts():
            await self._api.check_list()
        await self._list_new_mail()
        return {month: str(count) for month, count in self.progress.counts().items()}

    async def crawl_month(self, month: SourceMonth) -> MonthResult:
        ledger = Ledger(self, month.month)
        if untried := [key for key, miss in ledger.misses.items() if not miss.times]:
            await self._fetch_bulk(ledger, month.month, untried)
        for key in list(filter(ledger.is_wanted, ledger.misses)):
            await ledger.keep_single(key, self._single(ledger, key), self._api.permalink(key))
        return ledger.result()

    async def _list_new_mail(self) -> None:
        """Read pages until known mail is reached and the archive's total is accounted for.

        The first time, that is to the end: the order is that of archiving, so any page can hold any date.
        """
        position = self.progress.position()
        page = await self._api.page(0, _FIRST_PAGE_MAILS)
        total, offset = page.total, 0
        unlisted = total - sum(self.progress.counts().values())
        while page.mails:
            are_new = self._expect(page.mails)
            unlisted -= sum(are_new)
            offset += len(page.mails)
            if offset >= total or (position and not are_new[-1] and unlisted <= position["unlisted"]):
                break
            self.show_progress(f"listing, {offset:,} of {total:,} mails")
            page = await self._api.page(offset, _PAGE_MAILS)
        self.progress.set_position({"unlisted": unlisted})

    def _expect(self, mails: list[ListingEntry]) -> list[bool]:
        self.remember_source()
        are_new = [self.progress.expect(month_of(mail.day), mail.key) for mail in mails]
        self._days.update(mail for mail, is_new in zip(mails, are_new, strict=True) if is_new)
        return are_new

    async def _fetch_bulk(self, ledger: Ledger, month: str, keys: list[str]) -> None:
        first = min(self._days.get(key, first_day(month)) for key in keys)
        last = max(self._days.get(key, last_day(month)) for key in keys)
        try:
            await ledger.download(self._api.export_days(first, last), partial(self._keep_exported, ledger))
        except FetchFailed as error:
            # One mail that HyperKitty cannot rebuild breaks every export that holds it.
            self.note(f"{month}: {error}; fetching the rest singly")

    async def _keep_exported(self, ledger: Ledger, mail: bytes | LimitExceeded) -> None:
        """An oversize mail stays wanted, and is refused under its own name when it comes singly."""
        if isinstance(mail, bytes) and (key := key_of(mail)):
            await ledger.keep(key, with_fixed_boundary(mail), self._api.permalink(key))

    async def _single(self, ledger: Ledger, key: str) -> bytes:
        mails: list[bytes | LimitExceeded] = []

        async def take_first(mail: bytes | LimitExceeded) -> None:
            if not mails:
                mails.append(mail)

        await ledger.download(self._api.export_mail(key), take_first)
        mail = mails[0] if mails else b""
        if isinstance(mail, LimitExceeded):
            raise mail
        if not mail or key_of(mail) != key:
            raise NotFound("the export lacks the mail")
        return with_fixed_boundary(mail)
