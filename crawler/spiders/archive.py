"""The course of a crawl, for any archive: list the months, fetch those that are due, keep the score."""

import logging
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import ExitStack
from typing import Any, NamedTuple

from scrapy import Spider, signals
from scrapy.exceptions import CloseSpider
from twisted.python.failure import Failure

from crawler.errors import BadSource, FetchFailed, Interrupted, NoSuchList, SourceStopped
from crawler.fetch.client import Client
from crawler.job import Job, job_from_arguments
from crawler.pipeline import FetchedMail, writer_opened
from crawler.run import LogReporter, Run
from indexer.location import find_home
from indexer.store.crawl_state import Source, SourceMonth
from indexer.writer import open_writer

AUDIT_AFTER_SECONDS = 7 * 86400


class MonthResult(NamedTuple):
    """How many mails could not be had, and when to try again, if ever."""

    unfetched: int
    revisit_at: int | None


class ArchiveSpider(Spider):
    """Subclasses give `list_months` and `crawl_month`, and make their requests through `client`.

    Requests are awaited one by one, so that nothing else runs during a download:
    some archives drop mail when their reader is slow.
    """

    run: Run
    job: Job

    def __init__(self, run: Run | None = None, job: Job | None = None, **arguments: str) -> None:
        """`dsearch crawl` gives a run and a job; `scrapy crawl` gives its `-a` arguments."""
        super().__init__()
        self._given = (run, job) if run and job else None
        self._arguments = arguments
        self._last_error: str | None = None
        self._item_failure: BaseException | None = None
        self._position = (0, 0)

    async def find_lists(self) -> list[Source]:
        """The lists that a source stands for, when it does not name its list."""
        raise NotImplementedError

    async def list_months(self) -> Mapping[str, str]:
        """Each month with mail, and a version that changes when the month does."""
        raise NotImplementedError

    async def crawl_month(self, month: SourceMonth) -> MonthResult:
        """Pass each mail that is not yet held to `keep`, or raise FetchFailed."""
        raise NotImplementedError

    async def keep(self, mail: FetchedMail) -> None:
        """Returns once the pipeline has the mail, or raises what it raised, such as LimitExceeded."""
        self.run.check()
        await self.crawler.engine.scraper.start_itemproc_async(mail, response=None)
        failure, self._item_failure = self._item_failure, None
        if failure:
            raise failure

    def remember_source(self) -> None:
        """Call it once the list is known to exist, and before any progress is recorded."""
        if self.job.remember:
            self.run.writer.store.sources.remember(self.job.source)

    def show_progress(self, label: str) -> None:
        self.run.reporter.progress(*self._position, f"{self.job.source.list_name} {label}")

    def note(self, message: str) -> None:
        self.run.reporter.note(f"{self.job.source.name}: {message}")

    def report_error(self, message: str) -> None:
        self._last_error = message
        self.run.failed = True
        self.run.reporter.error(f"{self.job.source.name}: {message}")

    async def start(self) -> AsyncIterator[Any]:
        self.crawler.signals.connect(self._on_item_error, signals.item_error)
        if self._given:
            self.run, self.job = self._given
            await self._crawl_or_end_run()
        else:
            await self._crawl_on_its_own()
        return
        yield  # Scrapy wants a generator; items reach the pipeline through `keep`

    async def _crawl_on_its_own(self) -> None:
        with ExitStack() as stack:
            try:
                writer = stack.enter_context(open_writer(find_home()))
                self.job = job_from_arguments(self._arguments, writer.store.sources.remembered())
                if self.job.source.kind != self.name:
                    raise BadSource(f"that source needs the spider {self.job.source.kind}")
                self.run = Run(writer, LogReporter())
                await self._crawl_or_end_run()
                self.run.check()
                writer.index(parallel=False)
            except Exception as error:
                self.logger.error("%s", error, exc_info=self.logger.isEnabledFor(logging.DEBUG))
                raise CloseSpider("failed", error=True) from None
        self.logger.info("Mail: %s.", writer.counts)
        if self.run.failed:
            raise CloseSpider("failed", error=True)

    async def _crawl_or_end_run(self) -> None:
        self.crawler.signals.send_catch_log(writer_opened, writer=self.run.writer)
        try:
            for job in await self._job_for_each_list():
                await self._crawl_source(job)
        except Interrupted:
            pass
        except Exception as error:
            self.run.fatal = error
            # A failed write may have stored half a mail.
            self.run.writer.store.rollback()

    def _take_up(self, job: Job) -> None:
        sources = self.run.writer.store.sources
        self.job, self._last_error, self._position = job, None, (0, 0)
        self.client = Client(self.crawler.engine, self.run, job)
        self.progress = sources.progress(job.source.name)
        host = self.client.host
        host.not_before = max(host.not_before, sources.not_before(job.source.base_url))

    async def _job_for_each_list(self) -> list[Job]:
        if self.job.source.names_its_list:
            return [self.job]
        self._take_up(self.job)
        remembered = self.run.writer.store.sources.remembered()
        try:
            await self.client.read_robots()
            return [self.job.for_list(source, remembered) for source in await self.find_lists()]
        except (BadSource, SourceStopped, FetchFailed) as error:
            self.report_error(str(error))
            return []

    async def _crawl_source(self, job: Job) -> None:
        self._take_up(job)
        try:
            months = await self._months_to_crawl()
            for done, month in enumerate(months):
                self._position = (done, len(months))
                await self._crawl_and_record(month)
        except (SourceStopped, FetchFailed) as error:
            self.report_error(str(error))
        self.progress.finish(self._last_error, int(self.client.host.not_before))
        self.run.writer.store.commit()

    async def _months_to_crawl(self) -> list[SourceMonth]:
        source, store = self.job.source, self.run.writer.store
        self.show_progress("listing months")
        await self.client.read_robots()
        versions = await self.list_months()
        if not versions:
            raise NoSuchList
        self.remember_source()
        months = [month for month in self.progress.list_months(versions) if source.wants(month.month)]
        store.commit()
        if not months:
            self.note(f"no mail in the wanted months; the list runs from {min(versions)} to {max(versions)}")
        elif source.until and source.until < max(versions):
            self.note(f"mail after {source.until} is left out; to get it, name this source without --until")
        return [month for month in months if month.is_due] + _month_to_audit(months)

    async def _crawl_and_record(self, month: SourceMonth) -> None:
        writer = self.run.writer
        arrived = writer.store.last_arrival()
        self.show_progress(month.month)
        try:
            unfetched, revisit_at = await self.crawl_month(month)
        except FetchFailed as error:
            self.progress.fail_month(month.month, str(error))
            self.report_error(f"{month.month} failed: {error}")
        else:
            self.progress.finish_month(month.month, unfetched=unfetched, revisit_at=revisit_at)
            if unfetched:
                self.note(f"{month.month}: the archive does not hand out {unfetched:,} of its mails")
        writer.store.commit()
        if writer.store.last_arrival() > arrived:
            self.show_progress(f"{month.month}, indexing")
            writer.index_meanwhile()

    def _on_item_error(self, failure: Failure) -> None:
        self._item_failure = failure.value


def _month_to_audit(months: list[SourceMonth]) -> list[SourceMonth]:
    """A month can change and keep its version, so each crawl checks the one longest unchecked."""
    before = time.time() - AUDIT_AFTER_SECONDS
    stale = [month for month in months if not month.is_due and month.crawled_at < before]
    return sorted(stale, key=lambda month: month.crawled_at)[:1]
