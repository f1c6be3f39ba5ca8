import json
from types import SimpleNamespace

import pytest

from crawler.render import policy
from crawler.render.policy import RenderPolicy
from crawler.render.shell import is_shell
from pipelines.page_item import Capture, PageItem
from tests.support.downloads import notes_for
from tests.support.pages import CAPTURED, make_page

SITE = "http://site.example"
SCRIPT = '<script src="/app.js"></script>'
PROSE = "<p>" + "We have baked bread by the harbour for many years. " * 10
SHELL = f'<div id="app"></div>{SCRIPT}'
ARTICLE = PROSE + SCRIPT


class Visit:
    """Plays the frontier's part."""

    def __init__(self, mode="auto", after=None):
        self.notes = notes_for(SITE)
        if after:
            self.notes.lessons = json.loads(json.dumps(after.notes.lessons))
        self.policy = RenderPolicy(self.notes, mode)

    def item(self, path, html, records=0, rendered=False):
        capture = Capture(SITE + path, 200, CAPTURED, rendered=rendered)
        reading = SimpleNamespace(observations=[SimpleNamespace(fields={"name": number}) for number in range(records)])
        return PageItem(self.notes.site, capture, 1, make_page(html, path), reading=reading, records=records)

    def look(self, path, plain, built=None, *, records=0, promising=False):
        """Whether the page had a second look."""
        wanted = self.policy.wants_second_look(self.item(path, plain), promising)
        if wanted:
            self.policy.compare(self.item(path, built or plain, records, rendered=True))
        return wanted


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (SHELL, True),
        ("<noscript>JavaScriptを有効にしてください</noscript>", True),
        (f"<header>{PROSE}</header><main>\n  読み込み中...\n</main>", True),
        (f"{PROSE}<li v-for='shop in shops'>{{{{ shop.name }}}}</li>", True),
        (f'<div id="root">{PROSE}</div>', False),
        (PROSE, False),
    ],
)
def test_shells(html, expected):
    assert is_shell(make_page(html)) == expected


@pytest.mark.parametrize(
    ("html", "promising", "expected"),
    [
        (SHELL, False, True),
        (ARTICLE, True, True),
        (ARTICLE, False, False),
        ("<p>Soon", True, False),
        ('<script type="application/ld+json">{}</script>', True, False),
    ],
)
def test_which_pages_get_a_second_look(html, promising, expected):
    assert Visit().look("/", html, promising=promising) == expected


def test_a_page_that_gave_records_is_not_rendered():
    visit = Visit()
    assert not visit.policy.wants_second_look(visit.item("/", SHELL, records=1), promising=True)


@pytest.mark.parametrize(("mode", "first"), [("never", False), ("always", True)])
def test_the_fixed_modes(mode, first):
    visit = Visit(mode)
    assert (visit.policy.renders_first(SITE + "/"), visit.look("/", SHELL)) == (first, False)


def test_a_hierarchy_where_the_browser_does_not_pay_is_given_up_also_in_the_next_run():
    visit = Visit()
    assert [visit.look(f"/news/{n}/", ARTICLE, promising=True) for n in range(4)] == [True, True, False, False]
    assert visit.notes.counts == {"rendered": 2, "rendered in vain": 2}
    later = Visit(after=visit)
    assert not later.look("/news/9/", ARTICLE, promising=True)
    assert later.look("/shops/", ARTICLE, promising=True)
    assert later.look("/news/10/", SHELL)


def test_what_was_in_vain_is_tried_again_after_a_week(monkeypatch):
    visit = Visit()
    visit.look("/", SHELL)
    assert not Visit(after=visit).look("/", SHELL)
    next_week = policy.time() + 8 * 24 * 3600
    monkeypatch.setattr(policy, "time", lambda: next_week)
    assert Visit(after=visit).look("/", SHELL)


def test_a_site_of_many_hierarchies_is_given_up_but_for_those_that_pay():
    visit = Visit()
    visit.look("/shops/a", ARTICLE, records=3, promising=True)
    assert sum(visit.look(f"/{name}/", ARTICLE, promising=True) for name in "abcdefghijklmn") == 8
    assert visit.look("/shops/b", ARTICLE, promising=True)


def test_shells_that_fill_keep_being_rendered():
    visit = Visit()
    assert all(visit.look(f"/{n}", SHELL, PROSE) for n in range(20))


def test_links_pay_only_the_first_time_that_they_are_seen():
    visit, menu = Visit(), "".join(f'<a href="/{name}">{name}</a>' for name in "abc")
    for path in ("/one", "/two"):
        visit.look(path, ARTICLE, ARTICLE + menu, promising=True)
    assert visit.notes.counts == {"rendered": 2, "rendered in vain": 1}


def test_a_page_is_rendered_first_for_as_long_as_that_gives_records():
    visit = Visit()
    visit.look("/shops", SHELL, records=2)
    later = Visit(after=visit)
    assert [later.policy.renders_first(SITE + path) for path in ("/shops", "/about")] == [True, False]
    later.policy.compare(later.item("/shops", SHELL, rendered=True))
    assert not Visit(after=later).policy.renders_first(SITE + "/shops")


def test_a_render_with_a_failed_download_is_distrusted_once():
    visit, trusted = Visit(), []
    visit.look("/", SHELL, records=2)
    for is_complete in (False, False, True, False):
        visit = Visit(after=visit)
        trusted.append(visit.policy.trusts(SITE + "/", is_complete=is_complete))
    assert trusted == [False, True, True, False]


@pytest.mark.parametrize(("html", "needed"), [(SHELL, True), (ARTICLE, False)])
def test_with_no_browser_only_a_shell_proves_the_need(html, needed):
    visit = Visit()
    visit.policy.wants_second_look(visit.item("/", html), promising=True)
    assert visit.policy.do_without_browser(SITE + "/")
    assert not visit.look("/next", html, promising=True)
    assert (policy.NO_BROWSER in visit.notes.counts) == needed
