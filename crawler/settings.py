"""The whole wiring. Any value can be changed for one command with `-s NAME=VALUE`."""

import os

from scrapy.settings import default_settings as stock

from pipelines import merge

# Before numpy is imported. Its arrays here are small, so a thread for each core only costs start-up time and memory.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

BOT_NAME = "tadoru"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"

# A page's way, from its request to the feeds.
# Our components are in the `_BASE` settings, so that yours add to them, as they do to Scrapy's.

DOWNLOADER_MIDDLEWARES: dict[str, int] = {}
SPIDER_MIDDLEWARES: dict[str, int] = {}
ITEM_PIPELINES: dict[str, int] = {}
EXTENSIONS: dict[str, int] = {}

# 1. A site's frontier picks the next link. It also does the work of the middlewares for redirects, offsite
#    requests, depth and Referer, so those are not loaded.
# 2. The request passes these, waits for its turn at the host, and is sent.
DOWNLOADER_MIDDLEWARES_BASE = {
    "crawler.middlewares.revisit.RevisitMiddleware": 50,
    "crawler.middlewares.robots.RobotsMiddleware": 100,
    "crawler.middlewares.render.RenderMiddleware": 200,
    "scrapy.downloadermiddlewares.httpauth.HttpAuthMiddleware": 300,
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
    "scrapy.downloadermiddlewares.jsonvalidation.JsonValidationMiddleware": 560,
    "crawler.middlewares.compression.CompressionMiddleware": 590,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
    "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
    "scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": 900,
}
DOWNLOADER = "crawler.network.downloader.PoliteDownloader"
DOWNLOAD_HANDLERS_BASE = dict.fromkeys(("http", "https"), "crawler.network.handler.HttpHandler")
DOWNLOAD_HANDLERS = DOWNLOAD_HANDLERS_BASE  # without a reactor, Scrapy writes its own handlers into the base

# 3. The spider makes a page item. Its types are scored, and one of no kept type is only noted as fetched.
SPIDER_MIDDLEWARES_BASE = {"crawler.middlewares.page_type.PageTypeMiddleware": 1100}

# 4. A kept page passes the stages.
ITEM_PIPELINES_BASE = {
    "pipelines.stages.reading.BuildPaths": 100,
    "pipelines.stages.reading.Extract": 200,
    "pipelines.stages.reading.Classify": 300,
    "pipelines.stages.store.StorePages": 400,
}

# 5. At a site's end its pages' records are merged. At the run's end they pass your ITEM_PIPELINES, to the feeds.
ITEM_PROCESSOR = "pipelines.stages.processor.ItemProcessor"
SEND_RECORDS = True  # every worker of a run sends all its records, so turn this off in all but one

EXTENSIONS_BASE = {
    **stock.EXTENSIONS_BASE,
    "scrapy.extensions.remote_control.RemoteControl": None,  # slow to import, so the spiders add it when it is enabled
    "scrapy.extensions.corestats.CoreStats": None,
    "scrapy.extensions.feedexport.FeedExporter": None,
    "crawler.exports.feeds.Feeds": 0,
    "crawler.extensions.RecordStats": 0,
}

# The store

DATABASE_URL = os.environ.get("DATABASE_URL") or "sqlite:///tadoru.db"
RETENTION_DAYS = 365  # how long a record that has gone is kept
UNCHECKED_DAYS = 90  # records that no run could check for this long end; 0 is never

# Feeds, written as `export` writes them

FEED_ONLY_CHANGES = False
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"  # for -o; -O replaces
FEED_STORAGES_BASE = stock.FEED_STORAGES_BASE | dict.fromkeys(("", "file"), "crawler.exports.feeds.FeedFile")
FEED_EXPORTERS_BASE = stock.FEED_EXPORTERS_BASE | {
    "csv": "crawler.exports.text.CsvExporter",
    "xlsx": "crawler.exports.workbook.XlsxExporter",
    "json": "crawler.exports.text.JsonExporter",
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), "crawler.exports.text.JsonLinesExporter"),
    "ics": "crawler.exports.calendar.CalendarExporter",
    "geojson": "crawler.exports.text.GeoJsonExporter",
}

# Reading a page

MIN_CONFIDENCE = merge.MIN_CONFIDENCE  # records under it are stored, but kept for `review`
PAGE_TYPE_FOLDERS: list[str] = []  # folders of your own type files
PATH_CHOICE = "shortest"  # or "frequent", "all"
PATH_SHARING = True
PATH_INDUCTION = True

# Focus

LINK_ORDER = "learned"  # or "breadth"
SITE_MAX_PAGES = 5000  # 0 is no limit
SITE_PATIENCE = 300  # pages in a row without a candidate; 0 is no limit
OPEN_SITES = 32  # how many sites one process works on at a time
LEASE_SECONDS = 90  # a worker that is silent for this long loses its sites to the others

# Politeness

USER_AGENT = "Tadoru/0.2 (focused crawler; obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "Tadoru/0.2"  # robots.txt may name us with or without the version
HOST_MAX_WAIT = 120  # seconds; a host that asks for a longer wait is left until the next run
RETRY_EXCEPTIONS = [name for name in stock.RETRY_EXCEPTIONS if "http11" not in str(name)]  # a slow, needless import
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"  # the summary counts them
DOWNLOAD_DELAY = 1.0
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 1.0
CONCURRENT_REQUESTS_PER_DOMAIN = 1
CONCURRENT_REQUESTS = 64  # above OPEN_SITES, so that a slow host never keeps another waiting
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": "ja,en;q=0.8",
}

# Safety

DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 16 * 1024 * 1024  # after decompression
DOWNLOAD_TIMEOUT = 45
PRIVATE_HOSTS: list[str] = []  # names that may resolve to a private address, such as an intranet's
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
RESPONSE_MAX_ACTIVE_SIZE = 100_000_000
CONNECTION_KEEPALIVE_TIMEOUT = 15  # or the sites that have ended would use up the file descriptors
HTTPCACHE_IGNORE_HTTP_CODES = [304]  # it answers for one store's copy of the page only
DOWNLOADER_MIDDLEWARE_RESPONSE_EXCEPTIONS = True  # so that a body that cannot be decompressed is asked for again

# Rendering

RENDER = "auto"  # or "never", "always"
RENDER_TIMEOUT = 90  # seconds for one page, with its scripts' turns at the host
RENDER_PAGES = 4  # open in the browser at a time
CHROMIUM_PATH = ""  # by default Chromium is looked for on PATH, then among Playwright's browsers

# The log

WARN_ON_GENERATOR_RETURN_VALUE = False
LOG_LEVEL = "INFO"
LOG_FORMATTER = "crawler.extensions.PageLogFormatter"
LOG_ROOT_FORMATTER = "crawler.console.safety.SafeFormatter"
