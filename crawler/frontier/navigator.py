"""Where one site's crawl goes: it fills the frontier from the seeds, the store, the sitemaps and every page."""

from collections.abc import Mapping
from itertools import filterfalse

from crawler.frontier.budget import Budget
from crawler.frontier.controls import data_hrefs
from crawler.frontier.discovery import Discovery
from crawler.frontier.frontier import Frontier
from crawler.frontier.link import Link, Role
from crawler.frontier.options import Options
from crawler.frontier.ranking import HELD_BACK, Ranking
from crawler.frontier.redirects import Redirects
from crawler.frontier.responses import Fetched
from crawler.frontier.revisits import Revisits
from crawler.frontier.scope import Outside, Scope
from crawler.frontier.shapes import identity
from crawler.frontier.soft_errors import REFRESH_PAGE, is_landing_real
from crawler.frontier.traps import Traps
from crawler.frontier.words import LinkWords
from crawler.network.notes import SiteNotes
from pipelines.harvest.visit import KnownPage
from pipelines.page.page import Page
from pipelines.page.urls import Base, extension
from pipelines.sites import Ending, Site
from pipelines.sources.formats import format_of_url


class Navigator:
    def __init__(
        self,
        notes: SiteNotes,
        history: Mapping[str, KnownPage],
        words: LinkWords,
        options: Options,
        listed: Mapping[str, Site],
    ) -> None:
        self._notes, self._history, self._options = notes, history, options
        self._scope = Scope(notes.site)
        self._traps = Traps(notes.lessons.get("traps", {}))
        self.ranking = Ranking(words, notes.lessons.get("yields", {}))
        ranking = self.ranking if options.link_order == "learned" else None
        self._frontier = Frontier(ranking, self._traps, options.max_pages, notes.counts)
        self._discovery = Discovery(self._scope, self._frontier, words, options, notes.counts)
        self._revisits = Revisits(history, notes.lessons.get("routes", {}), options.max_depth)
        self.redirects = Redirects(self._scope, self._frontier, listed, notes.counts)
        self._is_seeding = True
        self._front_page: str | None = None  # none if the seeds are files, which ask for themselves alone
        self._queue([Link(url, Role.SEED) for url in filter(self._frontier.is_new, self._scope.seed_urls)])
        for url in self._revisits.urls:  # so that no page's link queues them a second time
            self._frontier.is_new(url)

    def next_link(self, *, is_waiting: bool, has_patience: bool) -> Link | None:
        urgent = self._frontier.urgent  # seeds and their redirects stand at its head
        if self._is_seeding and not (urgent and urgent[0].role is Role.SEED):
            if is_waiting:  # where the seeds lead decides what else is in scope
                return None
            self._after_seeds()
        while self._front_page and self._notes.sitemaps and not self._is_seeding:
            if url := Base(Base(self._front_page).folders[0]).resolve(self._notes.sitemaps.pop(0)):
                self._discovery.add_sitemap(url, self._front_page)
        return self._frontier.pop() if has_patience or urgent else None

    def _after_seeds(self) -> None:
        self._is_seeding = False
        if self._front_page and not self._notes.sitemaps:
            self._notes.sitemaps.append("/sitemap.xml")
        self._front_page = self._front_page or next(filterfalse(format_of_url, self._scope.seed_urls), None)
        for link in self._revisits.links(self._options.max_pages, self._front_page):
            if not self.redirects.was_asked(link.url) and not self._scope.fault(link.url, allow_files=True):
                self._queue([link])

    def read_sitemap(self, link: Link, body: bytes) -> None:
        self._queue(self._discovery.links_in_sitemap(link, body))

    def learn(self, item: Fetched) -> None:
        """Queue a page's links, at the odds that its own result gives them."""
        link, page = item.link, item.as_served
        self._notes.counts.update(f"{rule} page" for rule in item.rules & {"noindex", "nofollow"})
        found = self._follow(item, page) if page and "nofollow" not in item.rules else []
        if link.role is Role.SEED and page and not (self._front_page or page.is_file):
            self._front_page = link.url
        if item.skipped != REFRESH_PAGE:
            is_notice = link.hops and page and not item.records and not is_landing_real(page)
            self.redirects.note_answer(link.url, is_real=not item.skipped and not is_notice)
        records = [str(each.fields) for each in item.reading.observations] if item.reading else [item.copy_key]
        if item.records and not item.skipped:
            self._revisits.note(link, [item.copy_key, hash(tuple(records)) if item.reading else None])
        self._traps.examine(link, page, records if item.records else [], found)
        self._queue(found, item)

    def _follow(self, item: Fetched, page: Page) -> list[Link]:
        """A refresh is queued at once. The page's other new links are given."""
        link = item.link
        if extension(link.url) == "js":
            hrefs = data_hrefs(item.capture.body.decode(errors="replace"))
            return self._discovery.links_to_data(link, hrefs, link.referer or link.url, link.label)
        found = self._discovery.links_on(link, page, item.subject, is_rendered=item.capture.rendered)
        target = page.links.refresh and page.links.base.resolve(page.links.refresh)
        if target and identity(target) != identity(link.url):
            self.redirects.follow(link, 200, target)
        if item.records and item.loaded:
            found += self._discovery.links_to_data(link, item.loaded, link.url, page.title)
        return found

    def _queue(self, links: list[Link], on: Fetched | None = None) -> None:
        source, records = (on.link, on.records) if on else (None, 0)
        for link in links:
            self.ranking.rate(link, source, records, is_twin=self._frontier.knows_twin(link.url))
            link.prior += HELD_BACK * (link.is_suspect + 2 * self._revisits.holds_no_news(link.url))
        if on:
            self.ranking.learn(on.link, links, has_records=bool(records), is_candidate=on.is_candidate)
        for link in links:
            self._frontier.push(link)

    def ending(self, budget: Budget) -> Ending:
        links_are_left = self._frontier.overflowed or bool(self.next_link(is_waiting=False, has_patience=True))
        ending, examples = budget.ending(links_are_left=links_are_left), ", ".join(self._discovery.left_outside)
        ending.moved_to = self.redirects.moved_to
        remarks = [
            ending.detail,
            ending.moved_to and f"a seed leads to {ending.moved_to}",
            examples and f"promising links outside the seed's folder, such as {examples}: `allow` lets them in",
        ]
        lessons = {"yields": self.ranking.saved(), "traps": self._traps.saved(), "routes": self._revisits.routes}
        ending.detail, ending.lessons = "; ".join(filter(None, remarks)), self._notes.lessons | lessons
        ending.superseded, ending.excluded = self._revisits.superseded(), self._excluded()
        return ending

    def _excluded(self) -> set[str]:
        """A seed that failed tonight has not opened the folder that it usually leads to."""
        has_all_seeds = len(self.redirects.seed_pages()) == len(self._scope.seed_urls)
        faults = set(Outside) if has_all_seeds else {Outside.DENIED}
        left = (url for url in self._history if not self.redirects.was_asked(url))
        return {url for url in left if self._scope.fault(url, allow_files=True) in faults}
