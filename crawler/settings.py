"""The whole wiring. Any value can be changed for one command with `-s NAME=VALUE`."""

import os

BOT_NAME = "tadoru"
SPIDER_MODULES = ["crawler.spiders"]
COMMANDS_MODULE = "crawler.commands"

# The store

DATABASE_URL = os.environ.get("DATABASE_URL") or "sqlite:///tadoru.db"
RETENTION_DAYS = 365  # how long a record that has gone is kept
FEED_ONLY_CHANGES = False
FEED_EXPORT_ENCODING = "utf-8"

# Reading a page

PAGE_TYPE_FOLDERS: list[str] = []  # folders of your own type files
PATH_CHOICE = "shortest"  # or "frequent", "all"
PATH_SHARING = True
PATH_INDUCTION = True

# Focus

LINK_ORDER = "learned"  # or "breadth"
SITE_MAX_PAGES = 5000  # 0 is no limit
SITE_PATIENCE = 300  # pages in a row without a candidate; 0 is no limit
OPEN_SITES = 32  # how many sites one process works on at a time
RENDER = "auto"  # or "never", "always"

# Politeness

USER_AGENT = "Tadoru/0.1 (focused crawler; obeys robots.txt)"
ROBOTSTXT_OBEY = True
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
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
RESPONSE_MAX_ACTIVE_SIZE = 100_000_000
# Or the first cookie would download the public suffix list.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""

# A page's way: downloader middlewares, spider, page-type middleware, stages.
# Scrapy's stock components are named one by one, since each costs time on every request.
# Redirects and meta refreshes are left to the frontier, which follows them as links within the site.

DOWNLOADER_MIDDLEWARES_BASE: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.downloadtimeout.DownloadTimeoutMiddleware": 350,
    "scrapy.downloadermiddlewares.defaultheaders.DefaultHeadersMiddleware": 400,
    "scrapy.downloadermiddlewares.useragent.UserAgentMiddleware": 500,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 590,
    "scrapy.downloadermiddlewares.cookies.CookiesMiddleware": 700,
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

LOG_LEVEL = "INFO"
