"""Fetches the listed mails of one month that are not yet held: in bulk where that pays, the rest singly."""

from contextlib import closing, suppress

from crawler.errors import FetchFailed, NotFound, WrongAnswer
from crawler.fetch.body import Body
from crawler.progress.ledger import Ledger
from crawler.spiders.archive import ArchiveSpider, MonthResult
from crawler.spiders.ponymail.api import ListedMail, PonyMailApi, day_range
from crawler.spiders.ponymail.listing import Listing
from crawler.spiders.ponymail.permalinks import by_message_id, match_mbox
from crawler.spiders.ponymail.repair import damaged_charset, rebuild, restore_text
from indexer.store.crawl_state import SourceMonth
from indexer.store.database import mail_digest

# The ASF bans clients whose requests keep timing out.
_BULK_FAILURES_IN_A_ROW = 3
_UNLISTED = "unlisted "


class MonthFetch:
    def __init__(self, spider: ArchiveSpider, api: PonyMailApi, month: SourceMonth, listing: Listing) -> None:
        self._spider = spider
        self._api = api
        self._month = month.month
        self._count = int(month.version)
        self._listed = listing.mails
        self._known = by_message_id(listing.mails)
        self._ledger = Ledger(spider, month.month)
        # Mail that an earlier mbox lacked too is hidden, and no reason to download the month again.
        hidden = max(0, month.unfetched - len(self._ledger.misses))
        self._seeks_unlisted = listing.is_capped and self._missing_unlisted() > hidden
        self._bulk_failures = 0

    async def fetch(self) -> MonthResult:
        if self._seeks_unlisted or self._bulk_pays(self._listed):
            await self._fetch_bulk(self._month, self._month)
        for day in sorted({mail.day for mail in self._wanted(self._listed)}, reverse=True):
            mails = [mail for mail in self._listed if mail.day == day]
            if self._bulk_pays(mails) and self._bulk_failures < _BULK_FAILURES_IN_A_ROW:
                await self._fetch_bulk(day_range(day, day), str(day))
            for mail in self._wanted(mails):
                await self._fetch_single(mail)
        return self._ledger.result([mail.id for mail in self._listed], self._missing_unlisted())

    def _wanted(self, mails: list[ListedMail]) -> list[ListedMail]:
        return [mail for mail in mails if self._ledger.is_wanted(mail.id)]

    def _bulk_pays(self, mails: list[ListedMail]) -> bool:
        """Whether most of an mbox of these mails would be of use."""
        useful = sum(
            m.id not in self._ledger.misses and m.message_id in self._known for m in self._wanted(mails)
        )
        return useful > max(1, len(mails) // 2)

    def _missing_unlisted(self) -> int:
        held = sum(key.startswith(_UNLISTED) for key in self._ledger.held)
        return max(0, self._count - len(self._listed) - held)

    async def _fetch_bulk(self, dates: str, label: str) -> None:
        self._spider.show_progress(f"{label}, downloading")
        with closing(self._spider.client.new_download()) as body:
            try:
                is_whole = await self._spider.client.download(self._api.mbox_url(dates), body)
                self._bulk_failures = 0
            except WrongAnswer:
                raise  # it may be a wall against bots, which is not to be walked around
            except FetchFailed as error:
                is_whole = False
                self._bulk_failures += 1
                self._spider.note(f"{label}: {error}; fetching the rest in smaller pieces")
                if self._seeks_unlisted and dates == self._month:
                    self._ledger.failure = error  # only this download has the unlisted mail
            if body.head().startswith(b"From "):
                await self._keep_mbox(body, is_whole)
        self._spider.run.writer.store.commit()

    async def _keep_mbox(self, body: Body, is_whole: bool) -> None:
        for raw, listed in match_mbox(body.pieces, self._known, is_whole=is_whole):
            if listed and self._ledger.is_wanted(listed.id):
                await self._ledger.keep(
                    listed.id, await self._repaired(raw, listed), self._api.permalink(listed.id)
                )
            elif not listed and self._seeks_unlisted:
                await self._ledger.keep(_UNLISTED + mail_digest(raw).hex(), raw)

    async def _fetch_single(self, mail: ListedMail) -> None:
        self._spider.show_progress(f"{self._month}, {len(self._ledger.held):,} of {self._count:,} mails")
        await self._ledger.keep_single(mail.id, self._raw(mail), self._api.permalink(mail.id))

    async def _raw(self, mail: ListedMail) -> bytes:
        try:
            return await self._repaired(await self._api.source(mail.id), mail)
        except NotFound:
            return rebuild(await self._api.decoded(mail.id), self._spider.job.source.list_name)

    async def _repaired(self, raw: bytes, mail: ListedMail) -> bytes:
        if charset := damaged_charset(raw):
            with suppress(FetchFailed):  # a few wrong letters are better than no mail
                return restore_text(raw, charset, (await self._api.decoded(mail.id)).text)
        return raw
