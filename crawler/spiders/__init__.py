"""A folder for each kind of archive, over the shared `ArchiveSpider` in `archive`.

In each folder, `spider` decides what to fetch, and `api` knows the archive's URLs and reads its replies.
"""
