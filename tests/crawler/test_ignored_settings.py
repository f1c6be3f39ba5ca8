import re
from fnmatch import fnmatch
from pathlib import Path

import pytest
import scrapy
from scrapy.settings import Settings, iter_default_settings

from crawler.ignored_settings import reset_ignored
from tests.support.operator import PROJECT

REFERENCE = {name for name, _ in iter_default_settings()} | {"CONCURRENT_REQUESTS_PER_IP"}
# The parts of Scrapy that a crawl does not use: a setting that only they read cannot work.
LEFT_OUT = (
    *("core/scheduler.py", "dupefilters.py", "pqueues.py", "squeues.py", "utils/job.py", "extensions/spiderstate.py"),
    *("core/downloader/contextfactory.py", "resolver.py", "robotstxt.py"),
    *(f"core/downloader/handlers/*{name}*.py" for name in ("ftp", "http11", "s3")),
    *(f"downloadermiddlewares/{name}.py" for name in ("cookies", "offsite", "redirect", "robotstxt")),
    *(f"spidermiddlewares/{name}.py" for name in ("depth", "httperror", "stickymeta", "urllength")),
    *("spiders/*", "settings/*", "templates/*", "utils/test.py"),
)


def project_settings(**given):
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings.setdict(given, "cmdline")
    return settings


def names_read_by_a_crawl():
    stock = Path(scrapy.__file__).parent
    used = [f for f in stock.rglob("*.py") if not any(fnmatch(f.relative_to(stock).as_posix(), p) for p in LEFT_OUT)]
    ours = [*PROJECT.glob("crawler/**/*.py"), *PROJECT.glob("pipelines/**/*.py")]
    names = {name for file in used + ours for name in re.findall(r'"([A-Z][A-Z0-9_]+)"', file.read_text("utf-8"))}
    # The media pipelines put these names together.
    return names | {f"{name}_BASE" for name in names} | {n for n in REFERENCE if n.startswith(("FILES_", "IMAGES_"))}


@pytest.fixture
def warned(caplog):
    return lambda: {message.split()[0] for message in caplog.messages}


def test_every_setting_of_scrapys_is_read_or_warned_of(warned):
    reset_ignored(project_settings(**dict.fromkeys(REFERENCE, "{}")), {})
    assert REFERENCE - names_read_by_a_crawl() - warned() == set()


def test_the_advice_names_a_setting_or_command_that_works(caplog, warned):
    reset_ignored(project_settings(**dict.fromkeys(REFERENCE, "{}")), {})
    working = set(project_settings()) - warned()
    for message in caplog.messages:
        named = set(re.findall(r"\b(?:[A-Z]+_[A-Z_]+|EXTENSIONS)\b", message.partition(": ")[2]))
        assert named <= working
        assert named or "`" in message


def test_our_own_settings_give_no_warning(warned):
    reset_ignored(project_settings(DEPTH_LIMIT=1, ITEM_PIPELINES='{"mine.Edit": 1}', MY_OWN_SETTING=1), {})
    assert warned() == set()


def test_an_ignored_setting_gets_its_default_back(warned):
    given = {"JOBDIR": "job", "CLOSESPIDER_TIMEOUT_NO_ITEM": 5, "ITEM_PIPELINES_BASE": {}, "DOWNLOADER": "mine.Own"}
    reset_ignored(settings := project_settings(**given), {})
    assert warned() == set(given)
    assert [settings[name] for name in given] == [project_settings()[name] for name in given]
