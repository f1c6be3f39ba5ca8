import signal
from contextlib import suppress

from tests.support.markup import link, page, pages_fetched, shops
from tests.support.scrapyd import wait_for
from tests.support.web import Reply


def test_a_worker_that_wakes_without_its_lease_leaves_the_site_to_the_one_that_took_it(serve, operator):
    site = serve({f"/{n}": Reply(page(shops(n), link(f"/{n + 1}")), delay=0.1) for n in range(40)})
    site.pages["/"] = page(link("/0"))

    def worker(name):
        settings = {"LEASE_SECONDS": 3, "USER_AGENT": name}
        return operator.start(*operator.crawl_words(site, settings=settings, run="night")[:-2])

    def requests_of(name):
        return sum(hit.headers["user-agent"] == name for hit in site.hits)

    with worker("first") as first:
        try:
            wait_for(lambda: "/2" in site.fetched)
            first.send_signal(signal.SIGSTOP)
            with worker("second") as second:
                wait_for(lambda: requests_of("second") > 2)
                before_waking = requests_of("first")
                first.send_signal(signal.SIGCONT)
                second.communicate(timeout=120)
            _, log = first.communicate(timeout=120)
        finally:
            with suppress(ProcessLookupError):
                first.kill()
    assert (first.returncode, second.returncode) == (0, 0)
    assert "the lease ran out" in log
    assert requests_of("first") <= before_waking + 1  # one may have been on its way out
    assert "/40" in pages_fetched(site)
    assert len(operator.export()) == 40 * 3
