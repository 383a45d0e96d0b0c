"""Which mails of one month are held and which are missed, kept in step with the store."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import closing

from crawler.errors import FetchFailed, NotFound, TooLarge
from crawler.fetch.body import Body
from crawler.fetch.handler import Target
from crawler.fetch.mbox import whole_mails
from crawler.pipeline import FetchedMail
from crawler.progress.misses import EAGER_MISSES, FOR_GOOD, one_more
from crawler.spiders.archive import ArchiveSpider, MonthResult
from indexer.errors import LimitExceeded
from indexer.store.crawl_state import Miss
from indexer.store.database import mail_digest

Take = Callable[[bytes | LimitExceeded], Awaitable[None]]


class Ledger:
    def __init__(self, spider: ArchiveSpider, month: str) -> None:
        self._spider = spider
        self._month = month
        self._oversize_mails = 0
        self.held = spider.progress.held(month)
        self.misses = spider.progress.misses(month)
        # Fails the month once the rest of it is in.
        self.failure: FetchFailed | None = None

    def is_wanted(self, key: str) -> bool:
        return key not in self.held and (key not in self.misses or self.misses[key].is_due)

    async def keep(self, key: str, raw: bytes, url: str = "") -> None:
        """Store a mail, if it is wanted."""
        if not self.is_wanted(key):
            return
        try:
            await self._spider.keep(FetchedMail(self._spider.job.source, self._month, key, url, raw))
            self.held.add(key)
        except LimitExceeded as error:
            self._refuse(key, url, error)

    async def keep_single(self, key: str, fetch: Awaitable[bytes], url: str) -> None:
        """Store a listed mail that comes by a request of its own, or note the miss."""
        miss = one_more(self.misses.get(key))
        try:
            await self.keep(key, await fetch, url)
        except NotFound:
            self._miss(key, miss)
        except (TooLarge, LimitExceeded) as error:
            self._refuse(key, url, error)
        except FetchFailed as error:
            self._miss(key, miss)
            if miss.times <= EAGER_MISSES:  # later it is a known gap, and no longer an error
                self.failure = error
        self._spider.run.writer.store.commit()

    async def keep_by_content(
        self, mail: bytes | LimitExceeded, link: Callable[[bytes], str] = lambda _: ""
    ) -> None:
        """For an archive that serves a mail the same each time. Message-IDs can repeat, or be absent."""
        if isinstance(mail, bytes):
            await self.keep(mail_digest(mail).hex(), mail, link(mail))
            return
        self._oversize_mails += 1
        if self.is_wanted(key := f"oversize {self._oversize_mails}"):
            self._refuse(key, "", mail)

    async def download(self, target: Target, take: Take) -> str | None:
        """Pass each mail of an mbox to `take`, and return the `modified_since` for the next time.

        When the download fails, the whole mails that it brought are passed before the failure is raised.
        """
        self._spider.show_progress(f"{self._month}, downloading")
        with closing(self._spider.client.new_download()) as body:
            try:
                modified = await self._spider.client.download_whole_mbox(target, body)
            except FetchFailed:
                await _take_each(body, take, is_whole=False)
                raise
            await _take_each(body, take, is_whole=True)
        return modified

    def result(self, listed: Iterable[str] | None = None, unlisted_missing: int = 0) -> MonthResult:
        """Raises `failure`, if there is one. With `listed`, the misses of other mails no longer count."""
        if self.failure:
            raise self.failure
        misses = [
            self.misses[key] for key in (self.misses if listed is None else listed) if key not in self.held
        ]
        revisit_at = min((miss.retry_at for miss in misses if miss.retry_at is not None), default=None)
        return MonthResult(len(misses) + unlisted_missing, revisit_at)

    def _refuse(self, key: str, url: str, error: Exception) -> None:
        self._miss(key, FOR_GOOD)
        self._spider.report_error(f"left out {url or f'a mail of {self._month}'}: {error}")

    def _miss(self, key: str, miss: Miss) -> None:
        self.misses[key] = miss
        self._spider.progress.miss(self._month, key, miss)


async def _take_each(body: Body, take: Take, *, is_whole: bool) -> None:
    if body.head().lstrip().startswith(b"From "):
        for mail in whole_mails(body.pieces(), is_whole=is_whole):
            await take(mail)
