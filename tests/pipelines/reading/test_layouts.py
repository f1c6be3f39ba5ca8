"""Every layout with every kind, in both languages: what works for one kind must work for all."""

import random

import pytest

from tests.support.layouts import LAYOUTS, LISTS
from tests.support.pages import read_site, records_of


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
@pytest.mark.parametrize("listed", LISTS, ids=lambda listed: f"{listed.language}-{listed.kind}")
def test_each_layout_gives_each_kinds_records(layout, listed):
    records = records_of(listed.pages(layout), listed.kind)
    assert [tuple(map(record.get, listed.fields)) for record in records] == listed.expected


@pytest.mark.parametrize("form", ["<dl><dt>所在地<dd>{}</dl>", "<table><tr><th>所在地<td>{}</table>"])
def test_each_office_in_one_cell_has_its_own_name(form):
    offices = [("仙台本社", "宮城県仙台市青葉区一番町1-91-1"), ("山形営業所", "山形県山形市香澄町2-92-2")]
    cell = "".join(f"{name}<br>{address}<br>TEL 022-200-0101<br>駅から徒歩5分<br>" for name, address in offices)
    page = f"<title>会社概要 | 株式会社つばめ工業</title><h1>会社概要</h1>{form.format(cell)}"
    assert [(record["name"], record["address"]) for record in records_of({"/company/": page}, "place")] == offices


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_a_sites_pages_gives_the_same_records(seed):
    rng = random.Random(seed)
    pages = [
        (f"/{number}{path}", html)
        for number in range(6)
        for path, html in rng.choice(LISTS).pages(rng.choice(LAYOUTS)).items()
    ]

    def observed():
        return {path: reading.observations for path, reading in read_site(dict(rng.sample(pages, len(pages)))).items()}

    first = observed()
    assert any(first.values())
    assert observed() == first
