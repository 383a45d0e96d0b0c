"""Puts each fetched mail into the store, together with the progress that it stands for."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self, cast

from scrapy.crawler import Crawler

if TYPE_CHECKING:
    from crawler.spiders.archive import ArchiveSpider


@dataclass(frozen=True)
class Mail:
    """`key` is the archive's name for the mail; `url` is empty when it has no known permalink."""

    month: str
    key: str
    url: str
    raw: bytes = field(repr=False)


class StorePipeline:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    def process_item(self, item: Mail) -> Mail:
        spider = cast("ArchiveSpider", self._crawler.spider)
        spider.run.writer.add(item.raw, spider.job.source.list_name, item.url)
        spider.progress.hold(item.month, item.key)
        return item
