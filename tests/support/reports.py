"""Stores of invented records for the report, and a reader who uses it in Chromium."""

import random
import time
from contextlib import closing
from datetime import date, timedelta

from crawler.report.write import write_report
from pipelines.store.database import Store
from tests.support.stores import fill, record, run, visit

TOWNS = [  # region, municipality, latitude, longitude
    ("宮城県", "仙台市青葉区", 38.27, 140.87),
    ("宮城県", "仙台市泉区", 38.33, 140.88),
    ("宮城県", "石巻市", 38.43, 141.30),
    ("宮城県", "大崎市", 38.58, 140.96),
    ("東京都", "府中市", 35.67, 139.48),
    ("東京都", "港区", 35.66, 139.75),
    ("広島県", "府中市", 34.57, 133.24),
    ("北海道", "旭川市", 43.77, 142.36),
    ("沖縄県", "那覇市", 26.21, 127.68),
    ("IL", "Springfield", 39.80, -89.65),
    ("ON", "Toronto", 43.65, -79.38),
    (None, None, 51.5, -0.1),
]
SITES = ["aoba.example", "minato.example", "kawa.example", "yama.example"]
NOW = time.time()
LAST_RUN = NOW - 3600
UNCHANGED = {"created_at": NOW - 86400, "changed_at": NOW - 86400}
CHANGED = UNCHANGED | {"changed_at": NOW}
GONE = CHANGED | {"gone_at": NOW}
LONG_GONE = UNCHANGED | {"gone_at": NOW - 86400}
DOUBTFUL = {"confidence": 0.01}
RUNS = [run("first", LAST_RUN - 86400), run("second", LAST_RUN)]


def day(offset):
    return (date.today() + timedelta(offset)).isoformat()


def invented_records(count, seed):
    rng = random.Random(seed)
    for number in range(count):
        kind = rng.choice(["place", "place", "job", "job", "event", "event", "grant"])
        region, municipality, latitude, longitude = rng.choice(TOWNS)
        address = f"{region or ''}{municipality or ''}本町{rng.randint(1, 5)}-{rng.randint(1, 30)}"
        fields = _fields(kind, number, address, rng)
        if kind == "job":
            fields["regions"] = list({region, rng.choice([region, region, "東京都"])} - {None})
        elif kind != "grant":
            fields |= {"region": region} | ({"municipality": municipality} if kind == "place" else {})
        if kind != "grant" and rng.random() < 0.6:
            fields |= {"latitude": rng.gauss(latitude, 0.02), "longitude": rng.gauss(longitude, 0.02)}
        if rng.random() < 0.1:
            fields["status"] = rng.choice(["cancelled", "postponed"]) if kind == "event" else "closed"
        sources = [f"https://{site}/{kind}/{number}" for site in rng.sample(SITES, rng.choice([1, 1, 2]))]
        row = rng.choice([*[UNCHANGED] * 10, {}, {}, CHANGED, GONE, LONG_GONE, DOUBTFUL])
        yield record(kind, sources=sources, row=row, **fields)


def _fields(kind, number, address, rng):
    deadline = rng.choice([None, day(rng.randint(0, 70)), day(rng.randint(0, 9))])
    if kind == "place":
        name = f"{rng.choice(['あおば書房', '喫茶ことり', 'みなと食堂'])} {number}号店"
        return {"name": name, "address": address, "phone": f"022-555-{number % 10_000:04}", "hours": "10:00〜19:00"}
    if kind == "job":
        period, unit = rng.choice([("hour", 50), ("month", 10_000)])
        pay = {"salary_min": rng.randint(20, 40) * unit, "salary_period": period, "currency": "JPY"}
        job = {"title": f"法人営業 第{number}課", "employer": "あおば商事", "location": address, "deadline": deadline}
        job |= {"category": rng.choice(["sales", "technical", "clerical"])}
        return (
            job | {"employment_type": rng.choice([None, "正社員", "パート・アルバイト"])} | rng.choice([pay, pay, {}])
        )
    if kind == "grant":
        return {"name": f"まちづくり助成 {number}", "amount": "上限50万円", "deadline": deadline}
    start = rng.randint(0, 60)
    dates = rng.choice(
        [
            {},
            {"start": day(start), "start_time": "19:00", "end_time": "20:30"},
            {"start": day(start % 8), "price": "500円"},
            {"start": day(start - 40), "end": day(start + 20)},
            {"start": day(start % 7), "recurrence": "FREQ=WEEKLY;COUNT=12", "online": True},
        ]
    )
    return {"name": f"第{number}回 星空観察会", "venue": "あおば天文台", "address": address} | dates


def invented_visits():
    return [visit(each, site, records=20 + number) for each in RUNS for number, site in enumerate(SITES)]


def report_of(folder, records, *, wanted=None, language=None, **tables):
    """The home page of a report of a new store, which is kept beside it."""
    url = f"sqlite:///{folder}/tadoru.db"
    fill(url, records=records, runs=RUNS, **tables)
    with closing(Store(url)) as store:
        return write_report(store, folder / "報告 #1", wanted, language=language).home_page


class Reader:
    """Each step returns when the page is drawn."""

    def __init__(self, page, home):
        self.page, self.home = page, home

    def wait(self):
        self.page.wait_for_function("() => document.getElementById('report')?.dataset.drawn === location.hash")
        return self

    def open(self, state=""):
        self.page.goto(f"{self.home}#{state}")
        return self.wait()

    def follow(self, name, within="body"):
        self.page.locator(within).get_by_role("link", name=name).first.click()
        return self.wait()

    def search(self, words):
        self.page.locator("header input").fill(words)
        return self.wait()

    def texts(self, selector):
        return [" ".join(text.split()) for text in self.page.locator(selector).all_inner_texts()]

    @property
    def titles(self):
        return self.texts(".records h2")
