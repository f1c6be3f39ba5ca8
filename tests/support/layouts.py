"""Three records of each kind in each language, and the layouts that a site may give them.

A layout takes the labels and the rows, whose first value is the name, and gives the body of each page.
"""

import re
from typing import NamedTuple


def _cells(tag, values):
    return "".join(f"<{tag}>{value}</{tag}>" for value in values)


def _labelled(form, labels, row, first=1):
    return "".join(form.format(*pair) for pair in zip(labels[first:], row[first:], strict=True))


def table_rows(labels, rows):
    return [f"<table><tr>{_cells('th', labels)}</tr>{_cells('tr', (_cells('td', row) for row in rows))}</table>"]


def label_tables(labels, rows):
    return [_cells("table", (_labelled("<tr><th>{}</th><td>{}</td></tr>", labels, row, 0) for row in rows))]


def definition_lists(labels, rows):
    return ["".join(f"<h2>{row[0]}</h2><dl>{_labelled('<dt>{}</dt><dd>{}</dd>', labels, row)}</dl>" for row in rows)]


def cards(labels, rows):
    card = '<li class="card"><h3><a href="/more/{}">{}</a></h3>{}</li>'
    each = (card.format(n, row[0], _labelled("<p><b>{}</b> {}</p>", labels, row)) for n, row in enumerate(rows))
    return [f"<ul>{''.join(each)}</ul>"]


def flat_headings(labels, rows):
    return ["".join(f"<h2>{row[0]}</h2>{_labelled('<p>{}: {}</p>', labels, row)}" for row in rows)]


def br_runs(labels, rows):
    return ["<p>" + "<br>".join(f"<b>{row[0]}</b><br>{_labelled('{}: {}<br>', labels, row)}" for row in rows) + "</p>"]


def tabs(labels, rows):
    bar = "".join(f'<li><a href="#tab{n}">{row[0]}</a></li>' for n, row in enumerate(rows))
    panel = '<div id="tab{}"><dl>{}</dl></div>'
    panels = "".join(panel.format(n, _labelled("<dt>{}</dt><dd>{}</dd>", labels, row)) for n, row in enumerate(rows))
    return [f'<ul class="tabs">{bar}</ul><div>{panels}</div>']


def transposed(labels, rows):
    lines = (f"<th>{label}</th>{_cells('td', values)}" for label, *values in zip(labels, *rows, strict=True))
    return [f"<table>{_cells('tr', lines)}</table>"]


def rowspan(labels, rows):
    """The name spans a row for each of its other values."""
    entry = '<tr><th rowspan="{}">{}</th>{}'
    rest = (_labelled("<tr><td>{}</td><td>{}</td></tr>", labels, row).removeprefix("<tr>") for row in rows)
    entries = (entry.format(len(labels) - 1, row[0], own) for row, own in zip(rows, rest, strict=True))
    return [f"<table>{''.join(entries)}</table>"]


def div_grid(labels, rows):
    lines = "".join(f'<div class="row">{_cells("div", row)}</div>' for row in rows)
    return [f'<div class="grid"><div class="row head">{_cells("div", labels)}</div>{lines}</div>']


def accordion(labels, rows):
    entries = (f"<summary>{row[0]}</summary>{_labelled('<p>{}: {}</p>', labels, row)}" for row in rows)
    return [_cells("details", entries)]


def captions(labels, rows):
    entries = (f"<caption>{row[0]}</caption>{_labelled('<tr><th>{}<td>{}', labels, row)}" for row in rows)
    return [_cells("table", entries)]


def one_per_page(labels, rows):
    row_form = "<tr><th>{}</th><td>{}</td></tr>"
    return [f"<article><h1>{row[0]}</h1><table>{_labelled(row_form, labels, row)}</table></article>" for row in rows]


LAYOUTS = [
    *(table_rows, label_tables, definition_lists, cards, flat_headings, br_runs),
    *(tabs, transposed, rowspan, div_grid, accordion, captions, one_per_page),
]


class Listed(NamedTuple):
    kind: str
    language: str
    site: str
    heading: str
    lead: str
    fields: tuple[str, ...]
    labels: tuple[str, ...]
    rows: list[tuple[str, ...]]

    @property
    def expected(self):
        """A ZIP code is a field of its own."""
        return [tuple(_DAYS.get(value) or re.sub(r" \d{5}$", "", value) for value in row) for row in self.rows]

    def pages(self, layout):
        bodies = layout(self.labels, self.rows)
        subjects = [self.heading] if len(bodies) == 1 else [row[0] for row in self.rows]
        heading = f"<h1>{self.heading}</h1>" * (len(bodies) == 1)
        return {
            f"/list/{number}.html": f'<html lang="{self.language}"><title>{subject} | {self.site}</title>'
            f'<body><header><a href="/">{self.site}</a></header><main>{heading}<p>{self.lead}</p>{body}</main>'
            f"<footer>© {self.site}</footer>"
            for number, (subject, body) in enumerate(zip(subjects, bodies, strict=True))
        }


_JA_DAYS = ("2026年11月3日（火）", "2026年11月21日（土）", "2026年12月6日（日）")
_EN_DAYS = ("November 3, 2026", "November 21, 2026", "December 6, 2026")
_DAYS = dict(zip((*_JA_DAYS, *_EN_DAYS), ("2026-11-03", "2026-11-21", "2026-12-06") * 2, strict=True))

LISTS = [
    Listed(
        *("place", "ja", "つばめ文具", "店舗一覧", "お近くのお店へお越しください。"),
        ("name", "address", "phone"),
        ("店舗名", "住所", "電話番号"),
        [
            ("つばめ文具 一番町店", "宮城県仙台市青葉区一番町1-91-1", "022-200-0101"),
            ("つばめ文具 長町店", "宮城県仙台市太白区長町2-92-2", "022-200-0102"),
            ("つばめ文具 石巻店", "宮城県石巻市中央3-93-3", "0225-20-0103"),
        ],
    ),
    Listed(
        *("place", "en", "Fernhill Libraries", "Our locations", "Come and see us at any of our branches."),
        ("name", "address", "phone"),
        ("Name", "Address", "Phone"),
        [
            ("Maple Grove Library", "120 Maple Street, Springfield, IL 62701", "(217) 555-0101"),
            ("Riverside Library", "48 River Road, Peoria, IL 61602", "(309) 555-0102"),
            ("Oak Hill Library", "905 Oak Avenue, Decatur, IL 62521", "(217) 555-0103"),
        ],
    ),
    Listed(
        *("job", "ja", "株式会社つばめ工業", "採用情報", "いっしょに働く仲間を募集しています。"),
        ("title", "location", "salary", "requirements"),
        ("職種", "勤務地", "給与", "応募資格"),
        [
            ("機械設計エンジニア", "宮城県仙台市", "月給25万円", "設計の実務経験3年以上"),
            ("法人営業", "東京都港区", "月給23万円", "普通自動車免許をお持ちの方"),
            ("経理事務", "山形県山形市", "月給20万円", "日商簿記2級以上"),
        ],
    ),
    Listed(
        *("job", "en", "Fernhill Works", "Careers", "We are hiring. Apply for one of our open positions."),
        ("title", "location", "salary", "requirements"),
        ("Position", "Location", "Salary", "Requirements"),
        [
            ("Mechanical Engineer", "Springfield, IL", "$82,000 per year", "Three years of design experience"),
            ("Account Manager", "Denver, CO", "$64,000 per year", "A valid driver's license"),
            ("Payroll Clerk", "Austin, TX", "$24 per hour", "A bookkeeping certificate"),
        ],
    ),
    Listed(
        *("event", "ja", "あおば文化財団", "イベント情報", "みなさまのご参加をお待ちしています。"),
        ("name", "start", "venue"),
        ("イベント名", "開催日", "会場"),
        [
            ("第12回 あおば音楽祭", _JA_DAYS[0], "あおば市民ホール"),
            ("親子で楽しむ陶芸教室", _JA_DAYS[1], "中央公民館"),
            ("冬の星空観察会", _JA_DAYS[2], "みどりが丘公園"),
        ],
    ),
    Listed(
        *("event", "en", "Fernhill Arts", "Upcoming events", "Join us. Tickets are on sale now."),
        ("name", "start", "venue"),
        ("Event", "Date", "Venue"),
        [
            ("Autumn Jazz Festival", _EN_DAYS[0], "Fernhill Town Hall"),
            ("Family Pottery Workshop", _EN_DAYS[1], "Riverside Community Center"),
            ("Winter Stargazing Night", _EN_DAYS[2], "Oak Hill Park"),
        ],
    ),
    Listed(
        *("giveaway", "ja", "こだま農園", "今月のプレゼント", "ご応募の方の中から抽選で10名様に賞品が当たります。"),
        ("name", "prize", "deadline"),
        ("キャンペーン名", "賞品", "応募締切"),
        [
            ("新米まつり", "新米5kg", _JA_DAYS[0]),
            ("りんご収穫祭", "ふじ1箱", _JA_DAYS[1]),
            ("冬の感謝祭", "みそ詰め合わせ", _JA_DAYS[2]),
        ],
    ),
    Listed(
        *("giveaway", "en", "Otter Outfitters", "Giveaways", "Enter to win: one lucky winner will be drawn at random."),
        ("name", "prize", "deadline"),
        ("Giveaway name", "Prize", "Deadline"),
        [
            ("Paddle Days", "A touring kayak", _EN_DAYS[0]),
            ("Trail Season", "Hiking boots", _EN_DAYS[1]),
            ("Snow Week", "A pair of skis", _EN_DAYS[2]),
        ],
    ),
]
