"""What the operator is told when the downloader holds back."""

from tests.support.listings import index, shop, shop_list
from tests.support.web import Reply


def test_each_refusal_is_reported_and_costs_only_its_own_site_or_page(operator, serve):
    inner = serve({"*": "secret"})
    not_now = serve({"/robots.txt": Reply(status=500), "/": index()})
    inward = serve({"/": Reply(status=302, headers={"Location": inner.url})})
    busy = serve({"/": index("/next"), "/next": Reply(status=429, headers={"Retry-After": 3600})})
    good = serve(
        {
            "/": index("/brochure", "/huge", "/shops"),
            "/brochure": Reply(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}),
            "/huge": "x" * 200_000,
            "/shops": shop_list(map(shop, range(1, 4))),
        }
    )
    result = operator.run(*operator.crawl_words(not_now, inward, busy, good, settings={"DOWNLOAD_MAXSIZE": 100_000}))

    reasons = {row["site"]: row["stop_reason"] for row in operator.export("sites")}
    assert reasons == {not_now.key: "robots", inward.key: "blocked", busy.key: "blocked", good.key: "exhausted"}
    assert len(operator.export()) == 3
    assert (inner.hits, set(not_now.fetched), busy.fetched.count("/next")) == ([], {"/robots.txt"}, 1)
    for reason in ("robots.txt answered 500", "private address", "HOST_MAX_WAIT", "not a page", "too large"):
        assert reason in result.stdout + result.stderr
