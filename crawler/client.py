"""Asks an archive for one thing at a time, with retries, and names what went wrong."""

import time
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy.core.engine import ExecutionEngine
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.body import DOCUMENT_BYTES, DOWNLOAD_BYTES, Body
from crawler.download import Transfer
from crawler.errors import BrokenTransfer, FetchFailed, NotFound, SourceStopped, TooLarge, WrongAnswer
from crawler.job import Job
from crawler.run import Run
from indexer.limits import MIB

TRIES = 3
FAILURES_IN_A_ROW = 6
_ROBOTS_BYTES = MIB
_SHORTEST_BACKOFF_SECONDS = 0.05

Parsed = TypeVar("Parsed")


class _Throttled(FetchFailed):
    pass


class _Forbidden(SourceStopped):
    pass


class Client:
    def __init__(self, engine: ExecutionEngine, run: Run, job: Job) -> None:
        self._engine = engine
        self._run = run
        self._job = job
        self._failures = 0
        self._last_failure = ""
        self.host = run.hosts[urlsplit(job.source.base_url).netloc]

    async def read_robots(self) -> None:
        """Having none allows everything. One that cannot be reached allows nothing (RFC 9309)."""
        if self.host.robots is not None:
            return
        with closing(Body(self._run.writer.home, _ROBOTS_BYTES)) as body:
            try:
                await self._retry(urljoin(self._job.source.base_url, "/robots.txt"), body, lambda _: None)
                self.host.robots = Protego.parse(body.read().decode("utf-8-sig", "replace"))
            except (NotFound, _Forbidden):
                self.host.robots = Protego.parse("")
            except FetchFailed as error:
                raise SourceStopped(f"cannot read the archive's robots.txt: {error}") from None

    async def get(self, url: str, parse: Callable[[bytes], Parsed]) -> Parsed:
        """Fetch a small document. When `parse` raises WrongAnswer, it is asked for again."""
        with closing(Body(self._run.writer.home, DOCUMENT_BYTES)) as body:
            return await self._retry(url, body, lambda _: parse(_not_a_page(body).read()))

    def new_download(self) -> Body:
        return Body(self._run.writer.home, DOWNLOAD_BYTES)

    async def download(self, url: str, body: Body) -> bool:
        """Fetch something large, and say whether its end is certain.

        A broken transfer is not repeated, as it tends to break again. What arrived stays in `body`.
        """

        def ends_for_certain(response: Response) -> bool:
            _not_a_page(body)
            return "partial" not in response.flags

        return await self._retry(url, body, ends_for_certain, final=(NotFound, TooLarge, BrokenTransfer))

    async def _retry(
        self,
        url: str,
        body: Body,
        accept: Callable[[Response], Parsed],
        final: tuple[type[FetchFailed], ...] = (NotFound, TooLarge),
    ) -> Parsed:
        if self._failures >= FAILURES_IN_A_ROW:
            raise SourceStopped(
                f"stopped after {self._failures} failed requests in a row: {self._last_failure}"
            )
        tries = 0
        while True:
            tries += 1
            try:
                result = accept(await self._ask(url, body))
            except FetchFailed as error:
                self._back_off(error, tries)
                if tries == TRIES or isinstance(error, final):
                    self._give_up(error)
                    raise
            else:
                self._failures = 0
                return result

    def _back_off(self, error: FetchFailed, tries: int) -> None:
        if not isinstance(error, NotFound | TooLarge):
            seconds = max(self._job.delay, _SHORTEST_BACKOFF_SECONDS) * 2 ** min(tries, TRIES - 1)
            self.host.rest_until = time.monotonic() + seconds

    def _give_up(self, error: FetchFailed) -> None:
        if isinstance(error, _Throttled):
            raise SourceStopped(f"{error}; crawl again later, with a longer --delay") from None
        self._failures = 0 if isinstance(error, NotFound | TooLarge) else self._failures + 1
        self._last_failure = str(error)

    async def _ask(self, url: str, body: Body) -> Response:
        body.begin()
        request = Transfer(self._run, body).request(url, self._job.authorization)
        try:
            response = await self._engine.download_async(request)
        except (IgnoreRequest, ValueError):
            raise FetchFailed("the archive's redirects lead nowhere") from None
        if response.status != 200:
            body.begin()
            raise _status_error(response.status)
        body.end()
        return response


def _status_error(status: int) -> FetchFailed | SourceStopped:
    if status in (401, 403, 451):
        return _Forbidden(
            f'the archive refuses access (HTTP {status}); get the mail another way and run "dsearch import"'
        )
    if status == 429:
        return _Throttled("the archive says that requests come too fast (HTTP 429)")
    return (NotFound if status in (404, 410) else FetchFailed)(f"the archive answered HTTP {status}")


def _not_a_page(body: Body) -> Body:
    if body.head().removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<"):
        raise WrongAnswer(
            "the archive answered with a web page, perhaps a maintenance notice or a wall against bots; "
            'if that lasts, get the mail another way and run "dsearch import"'
        )
    return body
