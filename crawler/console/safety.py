"""Text made fit for a terminal or a log: no passwords, no control codes."""

import logging
import re

from scrapy import LogRootFormatter

# A password may hold a raw "@" or "/", so it runs to the last "@" before a space. A port followed by a path is not one.
_IN_URL = re.compile(r"(?<=://)([^\s/:@]{0,256}:)(?!\d{1,5}[/?#])\S{1,1024}@")
_IN_QUERY = re.compile(r"((?:password|passwd|pwd)=)[^\s&'\"]+", re.IGNORECASE)
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def hide_passwords(text: str) -> str:
    return _IN_QUERY.sub(r"\1***", _IN_URL.sub(r"\1***@", text))


def printable(text: str) -> str:
    """Passwords masked and control codes spelt out. Line feeds and tabs stay."""
    return _CONTROL.sub(lambda code: ascii(code[0])[1:-1], hide_passwords(text))


def one_line(text: object) -> str:
    return printable(" ".join(str(text).split()))


class SafeFormatter(LogRootFormatter):
    """Every line passes through here, Scrapy's own and tracebacks too."""

    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))
