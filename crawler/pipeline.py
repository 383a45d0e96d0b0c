"""Puts each fetched mail into the store, together with the progress that it stands for."""

from dataclasses import dataclass, field
from typing import Self

from scrapy.crawler import Crawler

from indexer.store.crawl_state import Source
from indexer.writer import Writer

writer_opened = object()
"""A Scrapy signal, with the argument `writer`. A spider sends it before its first mail."""


@dataclass(frozen=True)
class FetchedMail:
    """`key` is the archive's name for the mail; `url` is empty when it has no known permalink."""

    source: Source
    month: str
    key: str
    url: str
    raw: bytes = field(repr=False)


class StorePipeline:
    _writer: Writer

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        pipeline = cls()
        crawler.signals.connect(pipeline._use_writer, writer_opened)
        return pipeline

    def _use_writer(self, writer: Writer) -> None:
        self._writer = writer

    def process_item(self, item: FetchedMail) -> FetchedMail:
        self._writer.add(item.raw, item.source.list_name, item.url)
        self._writer.store.sources.progress(item.source.name).hold(item.month, item.key)
        return item
