"""The whole wiring. Any value can be changed for one command with `-s NAME=VALUE`."""

import os

BOT_NAME = "tadoru"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"

# The store

DATABASE_URL = os.environ.get("DATABASE_URL") or "sqlite:///tadoru.db"
RETENTION_DAYS = 365  # how long a record that has gone is kept

# Feeds, written as `export` writes them

FEED_ONLY_CHANGES = False
FEED_EXPORT_ENCODING = "utf-8"
FEED_MODE = "append"  # for -o; -O replaces
FEED_STORAGES = dict.fromkeys(("", "file"), "crawler.exports.feeds.FeedFile")
FEED_EXPORTERS = {
    "csv": "crawler.exports.text.CsvExporter",
    "xlsx": "crawler.exports.workbook.XlsxExporter",
    "json": "crawler.exports.text.JsonExporter",
    **dict.fromkeys(("jsonl", "jsonlines", "jl"), "crawler.exports.text.JsonLinesExporter"),
    "ics": "crawler.exports.calendar.CalendarExporter",
}

# Reading a page

MIN_CONFIDENCE = 0.5  # records under it are stored, but kept for `review`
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

USER_AGENT = "Tadoru/0.1 (focused crawler; obeys robots.txt)"
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "Tadoru/0.1"  # robots.txt may name us with or without the version
HOST_MAX_WAIT = 120  # seconds; a host that asks for a longer wait is left until the next run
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

# Rendering

RENDER = "auto"  # or "never", "always"
RENDER_TIMEOUT = 90  # seconds for one page, with its scripts' turns at the host
RENDER_PAGES = 4  # open in the browser at a time
CHROMIUM_PATH = ""  # by default Chromium is looked for on PATH, then among Playwright's browsers

# A page's way: downloader middlewares, spider, page-type middleware, stages.
# Scrapy's stock components are named one by one, since each costs time on every request.
# Redirects and meta refreshes are left to the frontier, which follows them as links within the site.

DOWNLOADER = "crawler.network.downloader.PoliteDownloader"
DOWNLOAD_HANDLERS_BASE: dict[str, str] = {}
DOWNLOAD_HANDLERS = {"http": "crawler.network.handler.HttpHandler", "https": "crawler.network.handler.HttpHandler"}
DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES = {
    "crawler.middlewares.revisit.RevisitMiddleware": 50,
    "crawler.middlewares.robots.RobotsMiddleware": 100,
    "crawler.middlewares.render.RenderMiddleware": 200,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
    "scrapy.downloadermiddlewares.httpproxy.HttpProxyMiddleware": 750,
    "scrapy.downloadermiddlewares.stats.DownloaderStats": 850,
}
SPIDER_MIDDLEWARES_BASE: dict[str, int] = {}
SPIDER_MIDDLEWARES = {
    "crawler.middlewares.page_type.PageTypeMiddleware": 500,
}
ITEM_PIPELINES = {
    "pipelines.stages.learn.LearnPaths": 100,
    "pipelines.stages.extract.Extract": 200,
    "pipelines.stages.classify.Classify": 300,
    "pipelines.stages.store.StorePages": 400,
}
CONCURRENT_ITEMS = 1  # a response gives one item
WARN_ON_GENERATOR_RETURN_VALUE = False
EXTENSIONS_BASE = {
    "scrapy.extensions.closespider.CloseSpider": 0,
    "scrapy.extensions.feedexport.FeedExporter": 0,
    "scrapy.extensions.logcount.LogCount": 0,
    "scrapy.extensions.logstats.LogStats": 0,
    "scrapy.extensions.memusage.MemoryUsage": 0,
    "scrapy.extensions.throttle.AutoThrottle": 0,
}
EXTENSIONS = {"crawler.thrift.FewerCollections": 0, "crawler.thrift.RecordStats": 0}

LOG_LEVEL = "INFO"
LOG_FORMATTER = "crawler.thrift.PageLogFormatter"
LOG_ROOT_FORMATTER = "crawler.console.log.SafeFormatter"
