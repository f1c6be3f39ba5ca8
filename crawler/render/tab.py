"""What is done in the browser's tab, before and after a page is opened in it."""

import asyncio
from time import monotonic

from playwright.async_api import Page
from scrapy import Request

from crawler.frontier.words import word_set
from crawler.render.relay import Relay
from crawler.render.shell import is_scant

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 0.7
_PATIENT_SECONDS = 2.5  # while the page is still blank, or a request is out
# These would open connections of their own. Chromium's flags stop them too.
_NO_SOCKETS = "for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) delete self[name]"
_LOOK = """() => {
    scrollTo(0, document.body?.scrollHeight ?? 0);  // for lists that load as they come into view
    const text = document.body?.innerText ?? '';
    return [text.length, text.slice(0, 1000)];
}"""
# The last thing in view that says "more" and neither leads to another page nor sends a form.
_PRESS = """words => {
    const buttons = document.querySelectorAll('button, a, input, [onclick], [role=button], [class*=more], [id*=more]');
    const button = [...buttons].findLast(node => {
        const text = (node.innerText || node.value || '').trim().toLowerCase();
        const leaves = /^(?!#|javascript)./.test(node.closest('a')?.getAttribute('href') ?? '');
        const sends = node.closest('form') && node.closest('button, input')?.type === 'submit';
        return text.length < 40 && words.some(word => text.includes(word))
            && node.checkVisibility() && !node.disabled && !leaves && !sends;
    });
    button?.click();
    return !!button;
}"""
_ADD_LINKS = """urls => urls.forEach(url =>
    (document.body ?? document.documentElement).append(Object.assign(document.createElement('a'), {href: url})))"""


class Tab:
    def __init__(self, relay: Relay, seconds: float) -> None:
        self.html = ""  # once it has settled
        self.has_more = False  # it was still growing at a limit
        self.relay = relay
        self._deadline = monotonic() + seconds

    @property
    def _may_go_on(self) -> bool:
        return monotonic() < self._deadline and self.relay.has_room

    async def prepare(self, page: Page, _: Request) -> None:
        await page.route("**", lambda route: self.relay.answer(page, route))
        await page.add_init_script(_NO_SOCKETS)

    async def settle(self, page: Page) -> None:
        """Let the page load, then press "more" for as long as that adds to it."""
        before, length = -1, await self._wait(page)
        self.relay.methods.remove("POST")  # what a press sends would be our doing
        while length > before and self._may_go_on and await page.evaluate(_PRESS, [*word_set("more")]):
            before, length = length, await self._wait(page)
        self.has_more = not self._may_go_on  # the last press may have had no time or room to add anything
        self.relay.close()
        await page.evaluate(_ADD_LINKS, self.relay.destinations)

    async def _wait(self, page: Page) -> int:
        """Until the text has stopped growing and nothing new is on its way. Polling never goes idle."""
        longest, grown = -1, monotonic()
        while monotonic() < self._deadline:
            length, opening = await page.evaluate(_LOOK)
            if length > longest:
                longest, grown = length, monotonic()
            patient = self.relay.is_waiting or is_scant(opening)
            if monotonic() - max(grown, self.relay.last_news) > (_PATIENT_SECONDS if patient else _QUIET_SECONDS):
                break
            await asyncio.sleep(_POLL_SECONDS)
        return longest
