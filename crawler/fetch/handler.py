"""Scrapy's HTTP handler, made to fill a `Body` and to give up on a server that falls silent."""

import asyncio
import os
import time
from typing import NamedTuple, cast

from scrapy import Request, signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError, DownloadConnectionRefusedError, StopDownload
from scrapy.http import Headers, Response

from crawler.errors import BrokenTransfer, FetchFailed
from crawler.fetch.body import Body
from crawler.run import TICK_SECONDS, Host, Run
from indexer.errors import DsearchError

STALL_SECONDS = 60.0


def stall_seconds() -> float:
    text = os.environ.get("DSEARCH_STALL_SECONDS")
    try:
        return float(text or STALL_SECONDS)
    except ValueError:
        raise DsearchError(f"DSEARCH_STALL_SECONDS is {text!r}, not a number") from None


class Target(NamedTuple):
    """`modified_since` is the Last-Modified of the copy that is held.

    When the server lacks or withholds something that `is_optional`, it reads as empty.
    """

    url: str
    method: str = "GET"
    modified_since: str | None = None
    is_optional: bool = False


class Transfer:
    """Travels in a request's `meta`. It says how politely to ask, and takes the answer as it arrives."""

    def __init__(self, run: Run, host: Host, delay: float, body: Body) -> None:
        self.run = run
        self.host = host
        self.delay = delay
        self.body = body
        self.heard_at = 0.0
        self.failure: Exception | None = None

    def request(self, target: Target, authorization: str | None) -> Request:
        # Scrapy would hold the whole answer in memory; its copy goes nowhere instead.
        meta = {"transfer": self, "body_file": os.devnull}
        headers = {"Authorization": authorization, "If-Modified-Since": target.modified_since}
        given = {name: value for name, value in headers.items() if value}
        return Request(target.url, method=target.method, meta=meta, headers=given)


def transfer_of(request: Request) -> Transfer:
    return cast(Transfer, request.meta["transfer"])


class WatchedDownloadHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        # Connecting a function twice has no effect, so http and https can both do it.
        crawler.signals.connect(_on_headers, signals.headers_received)
        crawler.signals.connect(_on_bytes, signals.bytes_received)

    async def download_request(self, request: Request) -> Response:
        transfer = transfer_of(request)
        transfer.heard_at = time.monotonic()
        patience = stall_seconds()
        download = asyncio.ensure_future(super().download_request(request))
        try:
            while not (await asyncio.wait([download], timeout=TICK_SECONDS))[0]:
                transfer.run.check()
                if time.monotonic() - transfer.heard_at > patience:
                    raise BrokenTransfer(f"the archive sent nothing for {patience:g} s")
        finally:
            download.cancel()
        return _outcome(download, transfer)


def _outcome(download: asyncio.Future[Response], transfer: Transfer) -> Response:
    error = download.exception()
    if transfer.failure:
        raise transfer.failure
    if error:
        raise _explained(error)
    return download.result()


def _explained(error: BaseException) -> FetchFailed:
    if "certificate" in str(error).lower() or "VerificationError" in str(error):
        return FetchFailed("the archive's TLS certificate cannot be verified")
    if isinstance(error, CannotResolveHostError):
        return FetchFailed("the host's name cannot be resolved")
    if isinstance(error, DownloadConnectionRefusedError):
        return FetchFailed("the connection was refused")
    return BrokenTransfer(f"the connection failed ({type(error).__name__})")


def _on_headers(request: Request, headers: Headers) -> None:
    transfer = transfer_of(request)
    transfer.heard_at = time.monotonic()
    transfer.body.begin(headers.get("Content-Encoding") or b"")


def _on_bytes(request: Request, data: bytes) -> None:
    transfer = transfer_of(request)
    transfer.heard_at = time.monotonic()
    try:
        transfer.body.write(data)
    except Exception as error:  # Scrapy would log it and go on, leaving a hole in the answer
        transfer.failure = error
        raise StopDownload(fail=False) from error
