from types import SimpleNamespace

from scrapy import Request
from scrapy.http import Response

from crawler.render import relay
from tests.support.downloads import notes_for, with_engine
from tests.support.web import Reply


def relayed(site, resource_type, paths, scripts):
    async def work(engine):
        made = relay.Relay(engine, scripts, Request(site.url, meta={"notes": notes_for(site.url)}), Response(site.url))
        for path in paths:
            asked = SimpleNamespace(url=site.url + path, method="GET", headers={}, post_data_buffer=None)
            asked.resource_type, asked.is_navigation_request = resource_type, lambda: False
            assert (await made._answer_to(None, asked)).status == 200
        return made

    return with_engine(work)


def test_json_past_the_limit_is_answered_but_not_kept(serve, monkeypatch):
    monkeypatch.setattr(relay, "_MAX_JSON", 25)
    site = serve({"*": Reply('{"n": 123}')})
    assert len(relayed(site, "fetch", "abc", {}).json) == 2


def test_the_oldest_script_leaves_the_cache(serve, monkeypatch):
    monkeypatch.setattr(relay, "_CACHED_SCRIPTS", 2)
    relayed(serve({"*": "1"}), "script", "abc", scripts := {})
    assert [url[-1] for _, url in scripts] == ["b", "c"]
