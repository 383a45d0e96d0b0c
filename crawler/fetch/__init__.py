"""HTTP for all spiders: one polite request at a time, with retries, size limits and clear errors.

Spiders call `client`. The other modules are the Scrapy components behind it, and readers of its replies.
"""
