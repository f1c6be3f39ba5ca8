"""The new links in a page, a script, a sitemap or a feed."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from crawler.frontier import controls
from crawler.frontier.frontier import Frontier
from crawler.frontier.link import Link, Role
from crawler.frontier.options import Options
from crawler.frontier.scope import Outside, Scope
from crawler.frontier.shapes import SESSION_ID, Seen, identity, without_noise
from crawler.frontier.sitemaps import FEED_URL, read_sitemap
from crawler.frontier.words import LinkWords, address_words, is_paging, is_vague, phrases
from crawler.render.shell import is_shell
from pipelines.page.links import NearbyText, label, relations
from pipelines.page.page import Page
from pipelines.page.urls import Base
from pipelines.sources.formats import format_of_url

MAX_EXAMPLES = 3
MAX_HANDLED = 5000
MAX_SITEMAPS = 25  # for each site, with its feeds
MAX_LISTED = 50_000  # pages from one site's sitemaps


class Discovery:
    def __init__(self, scope: Scope, frontier: Frontier, words: LinkWords, options: Options, counts: Counter[str]):
        self.left_outside: list[str] = []  # examples of promising links outside the seed's folder
        self._scope, self._frontier, self._words, self._options, self._counts = scope, frontier, words, options, counts
        self._listed = 0
        self._sitemaps: set[str] = set()
        self._refused = Seen()
        self._handled = Seen()  # a short cut past the menu that every page repeats
        self._sessions_select_pages = False

    def links_on(self, source: Link, page: Page, subject: str, *, is_rendered: bool = False) -> list[Link]:
        is_promising = source.role is Role.SEED or self._words.promises(subject)
        for href, title in page.links.feeds.items():
            self._add_feed(source, page.links.base.resolve(href), title, is_promising=is_promising)
        scripts = () if is_rendered else self._scripts(source, page, subject)
        return self._admit(source, [*self._anchors(source, page), *self._controls(page), *scripts], subject)

    def links_to_data(self, source: Link, hrefs: Iterable[str], base: str, title: str) -> list[Link]:
        return self._admit(source, self._links(Base(base), dict.fromkeys(hrefs, title), is_data=True))

    def links_in_sitemap(self, source: Link, body: bytes) -> list[Link]:
        labels, is_index = read_sitemap(body)
        offered = self._links(Base(source.url), labels)
        if is_index:
            for link in offered:
                self.add_sitemap(link.url, source.url, source.depth)
            return []
        self._counts["sitemap entry past the limit"] += len(offered[MAX_LISTED - self._listed :])
        links = self._admit(source, offered[: MAX_LISTED - self._listed])
        self._listed += len(links)
        return links

    def add_sitemap(self, url: str, referer: str | None, depth: int = 1) -> None:
        if not self._scope.has_site_of(url):
            self._counts["sitemap on another site"] += 1
        elif len(self._sitemaps) >= MAX_SITEMAPS:
            self._counts["sitemap past the limit"] += 1
        elif identity(url) not in self._sitemaps and depth < self._options.max_depth:
            self._sitemaps.add(identity(url))
            self._frontier.push(Link(self._scope.preferred(url), Role.SITEMAP, referer, depth))

    def _add_feed(self, source: Link, url: str | None, title: str, *, is_promising: bool) -> None:
        if not url or self._scope.fault(url, allow_files=True) in (Outside.SITE, Outside.DENIED):
            return
        is_wanted = is_promising or self._words.is_promising(url, title)
        if is_wanted and not phrases("comments").covered(f"{address_words(url)} {title.lower()}"):
            self.add_sitemap(url, source.url, source.depth + 1)

    def _admit(self, source: Link, offered: list[Link], title: str = "") -> list[Link]:
        """Those that are new and wanted, and those that wait and now have a name. `title` is that of their page."""
        links = []
        for link in offered:
            link.referer, link.depth, link.continues = source.url, source.depth + 1, link.continues or link.is_data
            if self._frontier.knows(link.url):
                if (waiting := self._frontier.unnamed.get(link.url)) and not is_vague(link.label):
                    waiting.label, waiting.continues, waiting.referer = link.label, link.continues, link.referer
                    waiting.depth = min(waiting.depth, link.depth)
                    links.append(waiting)
            elif fault := self._fault(link, title):
                self._refuse(link.url, fault)
            elif self._frontier.is_new(link.url):
                link.url = self._scope.preferred(link.url)
                links.append(link)
        return links

    def _fault(self, link: Link, title: str) -> str | None:
        kind = format_of_url(link.url)
        if kind and title and is_vague(link.label):
            link.label = title
        is_wanted_file = bool(kind and self._words.promises_file(kind, link.url, link.label, f"{link.nearby} {title}"))
        fault = self._scope.fault(link.url, allow_files=link.is_data or is_wanted_file)
        if fault is Outside.FOLDER and self._words.is_promising(link.url, link.label):
            self.left_outside = list(dict.fromkeys([*self.left_outside, link.url]))[:MAX_EXAMPLES]
            return f"promising {fault}"
        if fault:
            return fault.value
        if len(link.url) > self._options.max_url_length:
            return "link too long"
        return "link too deep" if link.depth > self._options.max_depth else None

    def _refuse(self, url: str, reason: str) -> None:
        """A URL is counted once. Another page may still offer it at a lesser depth, or with better words."""
        if self._refused.is_first(url):
            self._counts[reason] += 1

    def _anchors(self, source: Link, page: Page) -> Iterator[Link]:
        base, handled, nearby_text = page.links.base, self._handled, NearbyText()
        if len(handled) > MAX_HANDLED:
            handled.clear()
        for href, nodes in page.links.anchors.items():
            if (key := hash((base.scope_of(href), href))) in handled:
                continue
            url = self._clean(base.resolve(href.replace("webcal:", "", 1)) or "", page)
            is_settled = not url or (self._frontier.knows(url) and url not in self._frontier.unnamed)
            if is_settled or not self._scope.has_site_of(url):
                handled.add(key)
            elif "nofollow" in (rel := relations(nodes)):
                self._refuse(url, "nofollow link")
            elif FEED_URL.search(url):
                self._add_feed(source, url, label(nodes), is_promising=True)
            else:
                text = label(nodes)
                # Or another page may yet offer it at a lesser depth, or with better words.
                if source.depth < self._options.max_depth and not is_vague(text) and not format_of_url(url):
                    handled.add(key)
                continues = nodes[0].tag in ("frame", "iframe") or is_paging(text)
                nearby = nearby_text.of(nodes[0], text)
                yield Link(url, label=text, nearby=nearby, continues=continues, is_data="next" in rel)

    def _clean(self, url: str, page: Page) -> str:
        """A visitor has one session. Where a page links to several, they are its subject."""
        if "=" in url and not self._sessions_select_pages and SESSION_ID.search(url):
            sessions = {found[0] for href in page.links.anchors if (found := SESSION_ID.search(href))}
            self._sessions_select_pages = len(sessions) > 1
        return without_noise(url, keep_session=self._sessions_select_pages)

    def _controls(self, page: Page) -> Iterator[Link]:
        for markup in page.forms:
            if self._handled.is_first((page.links.base.folders[-1], markup)):
                yield from self._links(page.links.base, controls.choices(markup, page.encoding) or {})
        hrefs = dict.fromkeys(filter(None, controls.more_buttons(page)), page.title)
        yield from self._links(page.links.base, hrefs, is_data=True)

    def _scripts(self, source: Link, page: Page, subject: str) -> Iterator[Link]:
        """The data that a page's scripts fetch, and the script files that may hold or fetch some."""
        is_promising, folder = self._words.promises(f"{subject} {source.label}"), page.links.base.folders[-1]
        scripts = [script for script in page.scripts if self._handled.is_first((is_promising, folder, script))]
        hrefs = [href for script in scripts for href in controls.data_hrefs(script)]
        for link in self._links(page.links.base, dict.fromkeys(hrefs, page.title), is_data=True):
            address = address_words(link.url)
            if (is_promising or self._words.promises(address)) and not phrases("unlikely").covered(address):
                yield link
        own = [href for href in page.script_hrefs if is_promising and not phrases("libraries").covered(href.lower())]
        files = self._links(page.links.base, dict.fromkeys(own, page.title), is_data=True)
        new = [link for link in files if self._scope.has_site_of(link.url) and not self._frontier.knows(link.url)]
        needs_all = bool(new) and is_shell(page)
        yield from (link for link in new if needs_all or self._words.promises(address_words(link.url).split("/")[-1]))

    def _links(self, base: Base, labels: Mapping[str, str], *, is_data: bool = False) -> list[Link]:
        urls = ((base.resolve(href), text) for href, text in labels.items())
        keep = self._sessions_select_pages
        return [Link(without_noise(url, keep_session=keep), label=text, is_data=is_data) for url, text in urls if url]
