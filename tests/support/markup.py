"""Small pages for tests of where a crawl goes."""

_KANA = "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめも"


def word(number):
    """A different word for each number."""
    return "".join(_KANA[number // len(_KANA) ** place % len(_KANA)] for place in range(3))


def page(*parts, head=""):
    return f"<html><head><title>こもれび商会</title>{head}</head><body>{''.join(parts)}</body></html>"


def link(href, text="ページ"):
    return f'<p><a href="{href}">{text}</a></p>'


def links(*hrefs):
    return "".join(map(link, hrefs))


def shops(first=0, count=3):
    """A table of places that no other `first` repeats."""
    rows = (
        f"<tr><td>こもれび{word(number)}店</td><td>宮城県仙台市青葉区本町{number % 3 + 1}-{number + 1}-1</td></tr>"
        for number in range(first * count, (first + 1) * count)
    )
    return f"<h1>店舗一覧</h1><table><tr><th>店名</th><th>住所</th></tr>{''.join(rows)}</table>"


def article(number):
    return f"<p>きょうの話題は{word(number)}についてです。</p>"


def pages_fetched(site):
    return [path for path in site.fetched if path not in ("/robots.txt", "/sitemap.xml")]
