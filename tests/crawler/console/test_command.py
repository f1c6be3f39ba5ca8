import io
import logging
import sys

from scrapy.settings import Settings

from crawler.console.command import TadoruCommand
from crawler.console.safety import SafeFormatter

URL = "postgresql://app:sesame@db/tadoru"


class Buggy(TadoruCommand):
    def short_desc(self):
        return "Raises"

    def execute(self, args, opts):
        raise KeyError(URL)


def test_a_bug_keeps_its_traceback_but_not_a_password(capsys):
    command = Buggy()
    command.settings = Settings()
    command.run([], None)
    shown = capsys.readouterr().err
    assert command.exitcode == 1
    assert shown.startswith("Traceback")
    assert shown.endswith("KeyError: 'postgresql://app:***@db/tadoru'\n")


def test_a_logged_traceback_is_masked_too():
    try:
        raise KeyError(URL)
    except KeyError:
        record = logging.makeLogRecord({"msg": "At %s", "args": ("\x1b[2J",), "exc_info": sys.exc_info()})
    shown = SafeFormatter(Settings()).format(record)
    assert r"At \x1b[2J" in shown
    assert shown.endswith("KeyError: 'postgresql://app:***@db/tadoru'")


def test_text_that_the_locale_lacks_is_escaped(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    command = Buggy()
    command.execute = lambda *_: print("本店", flush=True)
    command.run([], None)
    assert sys.stdout.buffer.getvalue() == b"\\u672c\\u5e97\n"
