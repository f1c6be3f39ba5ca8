"""Log lines that are safe to show and to keep."""

import logging

from scrapy import LogRootFormatter

from crawler.console.safety import printable


class SafeFormatter(LogRootFormatter):
    """Every line passes through here, Scrapy's own and tracebacks too."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))
