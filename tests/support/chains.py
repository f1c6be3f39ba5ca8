"""Many small sites, for runs that are spread over several workers."""

from collections import defaultdict
from datetime import date
from itertools import groupby

from tests.support.web import Reply

AREAS = {
    "北": "宮城県石巻市中央",
    "東": "宮城県仙台市宮城野区榴岡",
    "南": "宮城県仙台市太白区長町",
    "西": "山形県山形市七日町",
}
# Every chain lists it, so that workers merge into the same record at the same time.
SHARED_ROW = "<tr><td>みちのく共同直売所</td><td>宮城県仙台市青葉区中央1-99-9</td></tr>"


def chain_pages(number):
    """Four lists of shops, a job posting and an event."""
    name, year = f"第{number}つばめ文具", date.today().year + 1
    pages = {}
    for page, (area, town) in enumerate(AREAS.items()):
        rows = "".join(f"<tr><td>{name} {area}{n}号店</td><td>{town}{n}-{number}-1</td></tr>" for n in (1, 2, 3))
        pages[f"/shops/{page}"] = f"<h1>店舗一覧</h1><table>{rows}{SHARED_ROW}</table>"
    pages["/recruit"] = (
        f"<title>採用情報｜株式会社{name}</title><h1>募集要項</h1><dl><dt>職種</dt><dd>販売スタッフ</dd>"
        f"<dt>勤務地</dt><dd>宮城県仙台市</dd><dt>給与</dt><dd>月給{20 + number}万円</dd>"
        "<dt>応募資格</dt><dd>高卒以上</dd></dl>"
    )
    pages["/event"] = (
        f"<h1>第{number}回 万年筆フェア</h1><dl><dt>開催日時</dt><dd>{year}年6月{number % 28 + 1}日 10:00～</dd>"
        f"<dt>会場</dt><dd>{name}ホール</dd></dl>"
    )
    return pages | {"/": "".join(f'<a href="{path}">{path}</a>' for path in pages)}


def serve_chains(serve, count, delay=0):
    """Every fourth site shares its host with the one before."""
    sites = []
    for number in range(1, count + 1):
        pages = {path: Reply(html, delay=delay) for path, html in chain_pages(number).items()}
        sites.append(serve(pages, host=sites[-1].host if number % 4 == 0 else None))
    return sites


def turns(sites):
    """For each host, the user agents in the order of their turns. One that appears twice was interleaved."""
    by_host = defaultdict(list)
    for site in sites:
        by_host[site.host] += [(hit.time, hit.headers["user-agent"]) for hit in site.hits]
    return {host: [name for name, _ in groupby(name for _, name in sorted(hits))] for host, hits in by_host.items()}


def without_bookkeeping(rows):
    """Records as two stores should agree on them."""
    kept = [
        {name: value for name, value in row.items() if name not in ("id", "first_seen", "last_seen")} for row in rows
    ]
    return sorted(kept, key=repr)
