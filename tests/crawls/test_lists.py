"""Lists that are not in a page's own markup, and lists that could not be read whole."""

import json

from tests.support.markup import link, links, page, pages_fetched, shops, word
from tests.support.web import Reply

REGIONS = '<select name="p"><option value="4">宮城県<option value="6">山形県</select>'


def rows(first):
    return [
        {"name": f"こもれび{word(n)}店", "address": f"宮城県仙台市青葉区中央1-{n}-1"} for n in range(first, first + 3)
    ]


def typed(body, content_type):
    return Reply(body, headers={"Content-Type": content_type})


def table(first):
    return typed("名称,住所\n" + "".join(f"{row['name']},{row['address']}\n" for row in rows(first)), "text/csv")


def data(value):
    return typed(json.dumps(value), "application/json")


def titled(title, *parts):
    return f"<html><title>{title}</title><body>{''.join(parts)}</body></html>"


def test_files_scripts_feeds_and_controls_lead_to_records(serve, operator):
    site = serve({}, etags=True)
    feed = '<link rel="alternate" type="application/rss+xml" href="/{}" title="{}">'
    site.pages |= {
        "/": page(
            links("/files", "/script", "/menu", "/door", "/more"),
            link("/sales.csv", "売上の推移") + link("/greeting.pdf", "ごあいさつ"),
            head=feed.format("news.rss", "新着") + feed.format("talk.rss", "コメント"),
        ),
        "/files": titled("店舗案内", link("/a.csv", "CSV"), link("/get?id=1", "ダウンロード")),
        "/a.csv": table(10),
        "/get?id=1": table(20),
        "/script": titled("店舗一覧", "<script>fetch('/api')</script><script src=js/shops.js></script>"),
        "/api": data({"items": rows(30), "next": "/api?page=2"}),
        "/api?page=2": data({"items": rows(40)}),
        "/js/shops.js": typed("$.getJSON('b.json', draw)", "text/javascript"),
        "/b.json": data(rows(50)),
        "/menu": page(f'<form action="/find">{REGIONS}</form><select><option value="/west/">西</select>'),
        "/find?p=4": page(shops(0)),
        "/find?p=6": page("該当なし"),
        "/west/": page(shops(1)),
        "/door": Reply(page("移動します"), headers={"Refresh": "0; url=/inside"}),
        "/inside": page(shops(2)),
        "/more": page(shops(3), '<button data-url="/more?from=3">もっと見る</button>'),
        "/more?from=3": shops(4),
        "/news.rss": typed("<rss><channel><item><link>/opened</link></item></channel></rss>", "application/rss+xml"),
        "/opened": page(shops(5)),
    }
    for _ in range(2):
        site.hits.clear()
        assert len(operator.crawl(site)) == 11 * 3
        assert sorted(pages_fetched(site)) == sorted(site.pages)


def test_a_file_is_a_seed_and_pdfs_that_list_nothing_are_given_up(serve, operator):
    file = serve({"/shops.csv": table(10), "/robots.txt": "Sitemap: /sitemap.xml"})
    flyers = serve({"/": page(*(link(f"/{n}.pdf", "講演会のチラシ") for n in range(9)), link("/all.pdf", "店舗一覧"))})
    assert len(operator.crawl(f"{file.url}shops.csv", flyers)) == 3
    assert file.fetched == ["/robots.txt", "/shops.csv"]
    assert "/all.pdf" in flyers.fetched
    assert len(pages_fetched(flyers)) <= 5


def test_a_list_that_was_read_in_part_is_named(serve, operator):
    site = serve(
        {
            "/": page(links("/partial", "/whole", "/cards", "/finder", "/news"), link("/broken.xlsx", "店舗一覧")),
            "/partial": page("<p>全120件中 1～3件</p>", shops(0)),
            "/whole": page("<p>全6件</p>", shops(1), link("/whole?page=2", "次へ")),
            "/whole?page=2": page(shops(2)),
            "/cards": titled("店舗一覧", "<p>全40件</p>", link("/card")),
            "/card": page(shops(3)),
            "/finder": titled("店舗検索", f'<form method="post">{REGIONS}<button>検索</button></form>'),
            "/news": titled("お知らせ", "<p>全300件</p>", link("/card")),
            "/broken.xlsx": Reply(b"PK\x03\x04 and no more", headers={"Content-Type": "application/vnd.ms-excel"}),
        }
    )
    done = operator.run(*operator.crawl_words(site))
    for report in (done, operator.run("seeds", "status")):
        text = " ".join((report.stdout + report.stderr).split())
        named = {path for path in site.pages if f"partial list: {site.url}{path[1:]} " in text}
        assert named == {"/partial", "/cards", "/finder", "/broken.xlsx"}
