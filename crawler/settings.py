"""Scrapy's settings. Its defaults would get a crawler banned by the ASF."""

from importlib.metadata import version

BOT_NAME = "dsearch"
USER_AGENT = f"dsearch/{version('dsearch')} (indexes commit mail; obeys robots.txt)"
SPIDER_MODULES = ["crawler.spiders"]
ITEM_PIPELINES = {"crawler.pipeline.StorePipeline": 100}
LOG_LEVEL = "INFO"

CONCURRENT_REQUESTS = 1
CONCURRENT_REQUESTS_PER_DOMAIN = 1
ROBOTSTXT_OBEY = True  # crawler.fetch.politeness does so whatever this says
REDIRECT_MAX_TIMES = 5

# Only these are loaded: a default that is merely switched off is still imported, at 0.3 s a crawl.
# Scrapy's robots.txt middleware ignores Crawl-delay, its retries do not pause, and its unpacking takes
# a cut gzip stream for a short one. The modules of crawler.fetch replace them.
DOWNLOADER_MIDDLEWARES_BASE = {
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "scrapy.downloadermiddlewares.redirect.RedirectMiddleware": 600,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
    "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
}
# Nearer to the downloader than redirects, so that it sees each of them.
DOWNLOADER_MIDDLEWARES = {"crawler.fetch.politeness.PolitenessMiddleware": 800}
EXTENSIONS_BASE = {"scrapy.extensions.corestats.CoreStats": 0, "scrapy.extensions.logstats.LogStats": 0}

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {
    "http": "crawler.fetch.handler.WatchedDownloadHandler",
    "https": "crawler.fetch.handler.WatchedDownloadHandler",
    "data": None,
    "file": None,
    "ftp": None,
    "s3": None,
}
DOWNLOAD_TIMEOUT = 3600
DEFAULT_REQUEST_HEADERS = {"Accept": "*/*", "Accept-Encoding": "gzip"}
# crawler.fetch.body has the size limits.
DOWNLOAD_MAXSIZE = 0
DOWNLOAD_WARNSIZE = 0

# Each of these opens a port that runs Python code.
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
