"""Runs spiders inside this process, one source after another. Twisted allows that once per process."""

import logging
import signal
from collections.abc import Sequence
from typing import Any

from scrapy.crawler import AsyncCrawlerRunner
from scrapy.settings import Settings
from scrapy.utils.defer import deferred_from_coro
from scrapy.utils.log import configure_logging
from scrapy.utils.reactor import install_reactor

from crawler import settings as project_settings
from crawler.errors import Interrupted
from crawler.job import Job
from crawler.run import Run


def crawl(run: Run, jobs: Sequence[Job]) -> None:
    """A source's errors are reported and set `run.failed`. Any other, such as a full disk, is raised."""
    settings = Settings()
    settings.setmodule(project_settings)
    # Failures reach the user through the run. Scrapy's log would repeat them with tracebacks.
    settings["LOG_INSTALL_ROOT_HANDLER"] = False
    configure_logging(settings)
    logging.getLogger().addHandler(logging.NullHandler())
    install_reactor(settings["TWISTED_REACTOR"])
    previous = signal.signal(signal.SIGINT, lambda *_: run.interrupt())
    try:
        _run_reactor(AsyncCrawlerRunner(settings), run, jobs)
    finally:
        signal.signal(signal.SIGINT, previous)
    if isinstance(run.fatal, Interrupted):
        raise KeyboardInterrupt
    run.check()


def _run_reactor(runner: AsyncCrawlerRunner, run: Run, jobs: Sequence[Job]) -> None:
    from twisted.internet import reactor as installed  # an earlier import would install the wrong one

    reactor: Any = installed

    async def crawl_each() -> None:
        try:
            for job in jobs:
                run.check()
                await runner.crawl(job.source.kind, run=run, job=job)
        except Exception as error:
            run.fatal = error
        finally:
            reactor.stop()

    reactor.callLater(0, lambda: deferred_from_coro(crawl_each()))
    reactor.run(installSignalHandlers=False)
