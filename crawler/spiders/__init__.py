"""One spider for each kind of archive, over the shared `ArchiveSpider`."""
