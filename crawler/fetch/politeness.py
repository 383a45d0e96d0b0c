"""Holds every request to robots.txt, the delay and Retry-After, and keeps it on its host."""

import time
from email.utils import mktime_tz, parsedate_tz
from typing import Self
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from crawler.errors import USE_IMPORT, Disallowed, SourceStopped
from crawler.fetch.handler import Transfer, transfer_of

ROBOTS_PATH = "/robots.txt"
LONGEST_WAIT_SECONDS = 600
# A wrong header must not shut a source off for years.
LONGEST_RETRY_AFTER_SECONDS = 86400


class PolitenessMiddleware:
    def __init__(self, agent: str) -> None:
        self._agent = agent

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings["BOT_NAME"])

    async def process_request(self, request: Request) -> None:
        transfer = transfer_of(request)
        earlier = request.meta.get("redirect_urls")
        # robots.txt may be on any host (RFC 9309). Scrapy drops the credentials on the way there.
        if earlier and urlsplit(earlier[0]).path != ROBOTS_PATH:
            check_redirect(earlier[-1], request.url)
        robots = transfer.host.robots
        if robots and not robots.can_fetch(request.url, self._agent):
            raise Disallowed(f"the archive's robots.txt forbids {urlsplit(request.url).path}; {USE_IMPORT}")
        await transfer.run.pause(self._wait(transfer))

    def process_response(self, request: Request, response: Response) -> Response:
        host = transfer_of(request).host
        host.last_answer = time.monotonic()
        if response.status >= 300 and (header := response.headers.get("Retry-After")):
            host.not_before = time.time() + retry_after(header.decode("latin-1"), time.time())
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        transfer_of(request).host.last_answer = time.monotonic()

    def _wait(self, transfer: Transfer) -> float:
        host, robots = transfer.host, transfer.host.robots
        asked = host.not_before - time.time()
        if asked > LONGEST_WAIT_SECONDS:
            moment = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(host.not_before))
            raise SourceStopped(f"the archive asks to be left alone until {moment}; crawl again after that")
        crawl_delay = (robots.crawl_delay(self._agent) if robots else None) or 0
        if crawl_delay > LONGEST_WAIT_SECONDS:
            raise SourceStopped(
                f"the archive's robots.txt asks for {crawl_delay:g} s between requests, too slow to crawl; "
                + USE_IMPORT
            )
        delay = max(transfer.delay, crawl_delay)
        return max(asked, max(host.last_answer + delay, host.rest_until) - time.monotonic())


def retry_after(header: str, now: float) -> float:
    """The seconds that a Retry-After header asks for, whether it gives a number or a date."""
    try:
        moment = parsedate_tz(header)
        seconds = mktime_tz(moment) - now if moment else int(header)
    except ValueError, OverflowError:
        return 0
    return min(max(seconds, 0), LONGEST_RETRY_AFTER_SECONDS)


def check_redirect(old_url: str, new_url: str) -> None:
    """Allow a move within the server, or from its http to its https."""
    old, new = urlsplit(old_url), urlsplit(new_url)
    if (old.scheme, new.scheme) == ("https", "http"):
        raise SourceStopped("refused a redirect from https to http")
    try:
        same_port = (old.port or _default_port(old.scheme)) == (new.port or _default_port(new.scheme))
        is_upgrade = (old.scheme, new.scheme, new.port or 443) == ("http", "https", 443)
    except ValueError:
        same_port = is_upgrade = False
    if old.hostname != new.hostname or not (same_port or is_upgrade):
        target = new.netloc.rpartition("@")[2]
        raise SourceStopped(
            f"refused a redirect to another host, {target}; if the archive moved, crawl its new URL"
        )


def _default_port(scheme: str) -> int:
    return 443 if scheme == "https" else 80
