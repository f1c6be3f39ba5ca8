import os
import shutil
from contextlib import ExitStack, closing
from mimetypes import guess_type

import pytest
from playwright.sync_api import sync_playwright

from tests.support.reports import Reader
from tests.support.web import Reply


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")) and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        yield browser


@pytest.fixture
def read(browser, serve):
    """Opens a report from disk, or from a server. Any error, dialog or request that leaves it fails the test."""
    faults = []

    def start(home_page, *, served=False, width=1200, **options):
        folder = home_page.parent.as_uri() + "/"
        if served:
            folder = serve({"*": lambda hit: _file(home_page.parent, hit.path)}).url
        context = browser.new_context(viewport={"width": width, "height": 800}, offline=not served, **options)
        page = contexts.enter_context(closing(context)).new_page()
        for event in ("pageerror", "dialog", "console"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda request: request.url.startswith(folder) or faults.append(request))
        return Reader(page, folder + "index.html")

    with ExitStack() as contexts:
        yield start
    assert not faults


def _file(folder, path):
    if path == "/favicon.ico":  # asked for by itself on credits.txt, which cannot name an icon as the report does
        return Reply(b"", 204)
    file = folder / path.partition("?")[0].lstrip("/")
    return Reply(file.read_bytes(), headers={"Content-Type": guess_type(file)[0]})
