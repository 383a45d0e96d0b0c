"""Fetches the listed mails of one month that are not yet held: in bulk where that pays, the rest singly."""

from contextlib import closing, suppress

from crawler.body import Body
from crawler.errors import FetchFailed, NotFound, TooLarge, WrongAnswer
from crawler.misses import EAGER_MISSES, FOR_GOOD, one_more
from crawler.pipeline import Mail
from crawler.ponymail.api import Api, Listed, day_range
from crawler.ponymail.listing import Listing
from crawler.ponymail.matching import by_message_id, match_mbox
from crawler.ponymail.mending import damaged_charset, rebuild, restore_text
from crawler.spiders.archive import ArchiveSpider, MonthResult
from indexer.errors import LimitExceeded
from indexer.sources import Miss, Month
from indexer.store import mail_digest

# The ASF bans clients whose requests keep timing out.
_BULK_FAILURES_IN_A_ROW = 3
_UNLISTED = "unlisted "


class MonthFetch:
    def __init__(self, spider: ArchiveSpider, api: Api, month: Month, listing: Listing) -> None:
        self._spider = spider
        self._api = api
        self._month = month.month
        self._count = int(month.version)
        self._listed = listing.mails
        self._known = by_message_id(listing.mails)
        self._held = spider.progress.held(month.month)
        self._misses = spider.progress.misses(month.month)
        # Mail that an earlier mbox lacked too is hidden, and no reason to download the month again.
        hidden = max(0, month.unfetched - len(self._misses))
        self._seeks_unlisted = listing.is_capped and self._missing_unlisted() > hidden
        self._bulk_failures = 0
        self._failure: FetchFailed | None = None

    async def fetch(self) -> MonthResult:
        if self._seeks_unlisted or self._bulk_pays(self._listed):
            await self._fetch_bulk(self._month, self._month)
        for day in sorted({mail.day for mail in self._wanted(self._listed)}, reverse=True):
            mails = [mail for mail in self._listed if mail.day == day]
            if self._bulk_pays(mails) and self._bulk_failures < _BULK_FAILURES_IN_A_ROW:
                await self._fetch_bulk(day_range(day, day), str(day))
            for mail in self._wanted(mails):
                await self._fetch_single(mail)
        if self._failure:
            raise self._failure
        return self._result()

    def _wanted(self, mails: list[Listed]) -> list[Listed]:
        return [mail for mail in mails if self._is_wanted(mail)]

    def _is_wanted(self, mail: Listed) -> bool:
        return mail.id not in self._held and (mail.id not in self._misses or self._misses[mail.id].is_due)

    def _bulk_pays(self, mails: list[Listed]) -> bool:
        """Whether most of an mbox of these mails would be of use."""
        useful = sum(m.id not in self._misses and m.message_id in self._known for m in self._wanted(mails))
        return useful > max(1, len(mails) // 2)

    def _missing_unlisted(self) -> int:
        held = sum(key.startswith(_UNLISTED) for key in self._held)
        return max(0, self._count - len(self._listed) - held)

    def _result(self) -> MonthResult:
        misses = [self._misses[mail.id] for mail in self._listed if mail.id not in self._held]
        revisit_at = min((miss.retry_at for miss in misses if miss.retry_at is not None), default=None)
        return MonthResult(len(misses) + self._missing_unlisted(), revisit_at)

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
                    self._failure = error  # only this download has the unlisted mail
            if body.head().startswith(b"From "):
                await self._keep_mbox(body, is_whole)
        self._spider.run.writer.store.commit()

    async def _keep_mbox(self, body: Body, is_whole: bool) -> None:
        for raw, listed in match_mbox(body.pieces, self._known, is_whole=is_whole):
            if listed and self._is_wanted(listed):
                await self._keep(listed.id, await self._mended(raw, listed), self._api.permalink(listed.id))
            elif not listed and self._seeks_unlisted:
                await self._keep_unlisted(raw)

    async def _keep_unlisted(self, raw: bytes) -> None:
        key = _UNLISTED + mail_digest(raw).hex()
        if key not in self._held and key not in self._misses:
            await self._keep(key, raw, url="")

    async def _fetch_single(self, mail: Listed) -> None:
        self._spider.show_progress(f"{self._month}, {len(self._held):,} of {self._count:,} mails")
        url = self._api.permalink(mail.id)
        miss = one_more(self._misses.get(mail.id))
        try:
            await self._keep(mail.id, await self._raw(mail), url)
        except NotFound:
            self._miss(mail.id, miss)
        except TooLarge as error:
            self._refuse(mail.id, url, error)
        except FetchFailed as error:
            self._miss(mail.id, miss)
            if miss.times <= EAGER_MISSES:  # later it is a known gap, and no longer an error
                self._failure = error
        self._spider.run.writer.store.commit()

    async def _raw(self, mail: Listed) -> bytes:
        try:
            return await self._mended(await self._api.source(mail.id), mail)
        except NotFound:
            return rebuild(await self._api.decoded(mail.id), self._spider.job.source.list_name)

    async def _mended(self, raw: bytes, mail: Listed) -> bytes:
        if charset := damaged_charset(raw):
            with suppress(FetchFailed):  # a few wrong letters are better than no mail
                return restore_text(raw, charset, (await self._api.decoded(mail.id)).text)
        return raw

    async def _keep(self, key: str, raw: bytes, url: str) -> None:
        try:
            await self._spider.keep(Mail(self._month, key, url, raw))
            self._held.add(key)
        except LimitExceeded as error:
            self._refuse(key, url or self._month, error)

    def _refuse(self, key: str, where: str, error: Exception) -> None:
        self._miss(key, FOR_GOOD)
        self._spider.report_error(f"left out {where}: {error}")

    def _miss(self, key: str, miss: Miss) -> None:
        self._misses[key] = miss
        self._spider.progress.miss(self._month, key, miss)
