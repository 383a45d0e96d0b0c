"""Asks an archive for one thing at a time, with retries, and names what went wrong."""

import time
from collections.abc import Callable
from contextlib import closing
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy.core.engine import ExecutionEngine
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from crawler.errors import (
    USE_IMPORT,
    BrokenTransfer,
    FetchFailed,
    NotFound,
    SourceStopped,
    TooLarge,
    WebPage,
    WrongAnswer,
)
from crawler.fetch.body import DOCUMENT_BYTES, DOWNLOAD_BYTES, Body
from crawler.fetch.handler import Target, Transfer
from crawler.fetch.politeness import ROBOTS_PATH
from crawler.job import Job
from crawler.run import Run
from indexer.limits import MIB

TRIES = 3
FAILURES_IN_A_ROW = 6
_ROBOTS_BYTES = MIB
_SHORTEST_BACKOFF_SECONDS = 0.05


class _Throttled(FetchFailed):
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
                target = Target(urljoin(self._job.source.base_url, ROBOTS_PATH), is_optional=True)
                await self._retry(target, body, lambda _: None)
                self.host.robots = Protego.parse(body.read().decode("utf-8-sig", "replace"))
            except FetchFailed as error:
                raise SourceStopped(f"cannot read the archive's robots.txt: {error}") from None

    async def get[Parsed](
        self, url: str, parse: Callable[[bytes], Parsed], *, is_markup: bool = False
    ) -> Parsed:
        """Fetch a small document. When `parse` raises WrongAnswer, it is asked for again.

        With `is_markup`, only `parse` can tell the document from a wall, and raises WebPage for one.
        """
        with closing(Body(self._run.writer.home, DOCUMENT_BYTES)) as body:
            return await self._retry(
                Target(url), body, lambda _: parse((body if is_markup else _not_a_page(body)).read())
            )

    def new_download(self) -> Body:
        return Body(self._run.writer.home, DOWNLOAD_BYTES, may_be_gzip_file=True)

    async def download(self, url: str, body: Body) -> bool:
        """Fetch something large, and say whether its end is certain.

        A broken transfer is not repeated, as it tends to break again. What arrived stays in `body`.
        """

        def ends_for_certain(response: Response) -> bool:
            _not_a_page(body)
            return "partial" not in response.flags

        return await self._retry(Target(url), body, ends_for_certain, (NotFound, TooLarge, BrokenTransfer))

    async def download_whole_mbox(self, target: Target, body: Body) -> str | None:
        """Fetch an mbox to its certain end, and return the `modified_since` for the next time.

        An unmodified one leaves `body` empty. After a failure it holds what the last try brought.
        """

        def checked(response: Response) -> str | None:
            if response.status == 304:
                return target.modified_since
            head = _not_a_page(body).head().lstrip()
            if not body.is_gzip and (not head or "partial" in response.flags):
                raise BrokenTransfer("the answer may be cut short: it has no certain end")
            if head and not head.startswith(b"From "):
                body.begin()
                raise WrongAnswer("the archive's answer is not an mbox")
            return _last_modified(response)

        return await self._retry(target, body, checked)

    async def _retry[Parsed](
        self,
        target: Target,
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
                result = accept(await self._ask(target, body))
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
        if isinstance(error, WebPage):
            raise SourceStopped(str(error)) from None
        self._failures = 0 if isinstance(error, NotFound | TooLarge) else self._failures + 1
        self._last_failure = str(error)

    async def _ask(self, target: Target, body: Body) -> Response:
        body.begin()
        request = Transfer(self._run, self.host, self._job.delay, body).request(
            target, self._job.authorization
        )
        try:
            response = await self._engine.download_async(request)
        except IgnoreRequest, ValueError:
            raise FetchFailed("the archive's redirects lead nowhere") from None
        if response.status == 200 or (response.status == 304 and target.modified_since):
            body.end()
            return response
        body.begin()
        if target.is_optional and _is_unavailable(response.status):
            return response
        raise _status_error(response.status)


def _is_unavailable(status: int) -> bool:
    """429 only says "not now"."""
    return status == 204 or (400 <= status < 500 and status != 429)


def _status_error(status: int) -> FetchFailed | SourceStopped:
    if status in (401, 403, 451):
        return SourceStopped(f"the archive refuses access (HTTP {status}); {USE_IMPORT}")
    if status in (400, 501):  # HyperKitty without exports, and public-inbox without search
        return SourceStopped(
            f"the archive has switched this kind of request off (HTTP {status}); {USE_IMPORT}"
        )
    if status == 429:
        return _Throttled("the archive says that requests come too fast (HTTP 429)")
    return (NotFound if status in (404, 410) else FetchFailed)(f"the archive answered HTTP {status}")


def _not_a_page(body: Body) -> Body:
    if body.head().removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<"):
        raise WebPage
    return body


def _last_modified(response: Response) -> str | None:
    """A file that was written in this very second can change again and keep its date."""
    modified = response.headers.get("Last-Modified")
    return modified.decode("latin-1") if modified and modified != response.headers.get("Date") else None
