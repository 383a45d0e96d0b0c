"""Scrapy project that fetches mail from list archives."""
