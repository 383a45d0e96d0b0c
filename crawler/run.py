"""What the spiders of one process share."""

import asyncio
import logging
import time
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Protocol

from protego import Protego

from crawler.errors import Interrupted
from indexer.writer import Writer

# How soon a wait notices Ctrl-C.
TICK_SECONDS = 0.1


class Reporter(Protocol):
    def progress(self, done: int, total: int, label: str) -> None: ...

    def note(self, message: str) -> None: ...

    def error(self, message: str) -> None: ...


class LogReporter:
    """Reports to Scrapy's log, for `scrapy crawl`."""

    _logger = logging.getLogger(__name__)

    def progress(self, done: int, total: int, label: str) -> None:
        self._logger.debug("%d of %d months: %s", done, total, label)

    def note(self, message: str) -> None:
        self._logger.info("%s", message)

    def error(self, message: str) -> None:
        self._logger.error("%s", message)


@dataclass
class Host:
    """What a server has asked of us. It outlasts a spider, since lists share servers."""

    robots: Protego | None = None
    last_answer: float = float("-inf")  # by the monotonic clock
    rest_until: float = float("-inf")  # likewise; set after a failure
    not_before: float = 0  # by the wall clock, as the store keeps it between runs


@dataclass
class Run:
    writer: Writer
    reporter: Reporter
    hosts: defaultdict[str, Host] = field(default_factory=lambda: defaultdict(Host))
    # A source had an error, which is reported.
    failed: bool = False
    # Ends the whole run. Scrapy would only log it, so it is kept here to be raised outside.
    fatal: BaseException | None = None

    def interrupt(self) -> None:
        self.fatal = self.fatal or Interrupted()

    def check(self) -> None:
        if self.fatal:
            raise self.fatal

    async def pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.check()
        while (left := end - time.monotonic()) > 0:
            await asyncio.sleep(min(left, TICK_SECONDS))
            self.check()
