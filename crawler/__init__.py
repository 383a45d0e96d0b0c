"""Fetches mail from list archives into the store. It is a Scrapy project.

`dsearch crawl` turns the user's words into jobs (`job`, `source_url`) and starts a spider for each
(`launch`). A spider downloads through `fetch`, records its `progress`, and hands each mail to `pipeline`.
"""
