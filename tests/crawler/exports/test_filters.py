import argparse
import time
from contextlib import closing

import pytest

from crawler.console.command import add_filter_options
from crawler.exports.filters import parse_filter
from crawler.exports.tables import read_table
from pipelines.errors import TadoruError
from pipelines.store.database import Store
from tests.support.stores import fill, record, run, visit

OLD = dict.fromkeys(("created_at", "changed_at"), time.time() - 30 * 86400)


@pytest.fixture
def export(database_url):
    night = run("night", 1000)
    records = [
        record("place", name="shop", region="宮城県", row=OLD | {"id": "shop"}),
        record("place", name="diner", region="IL", parking="12 Cars", row={"confidence": 0.79}),
        record("place", name="closed", row={"gone_at": time.time()}),
        record("job", title="seller", regions=["宮城県", "東京都"], category="sales", row=OLD),
        record("event", name="fair", month="2099-04", row=OLD),
        record("event", name="past", row=OLD | {"expires_at": 1}),
        record("event", name="off", status="cancelled", online=True),
        record("place", name="unsure", row={"confidence": 0.15}),
        record("giveaway", name="draw", prize="rice", row=OLD),
    ]
    entries = [{"id": "e", "site": "a.example", "record_id": "shop"}]
    fill(database_url, records=records, entries=entries, runs=[night], visits=[visit(night, "a.example")])
    parser = argparse.ArgumentParser()
    add_filter_options(parser)

    def read(words):
        with closing(Store(database_url)) as store, store.reading() as connection:
            wanted = parse_filter(connection, vars(parser.parse_args(words.split())))
            columns, rows = read_table(connection, "records", wanted)
            return columns, {row.get("name") or row["title"] for row in rows}

    return read


def test_filters(export):
    for words, names in {
        "": "shop diner seller fair draw",
        "--all": "shop diner closed seller fair past off draw",
        "--kind Places,job": "shop diner seller",
        "--kind giveaways": "draw",
        "--region 東京 --region illinois": "seller diner",
        "--month 2099/4": "fair",
        "--category Sales": "seller",
        "--site http://www.a.example/x": "shop",
        "--since 7d": "diner closed off",
        "--status cancelled,expired": "off past",
        "--all --field online=true": "off",
        "--field parking": "diner",
        "--field parking=cars": "diner",
        "--min-confidence 0.1 --kind place": "shop diner unsure",
        "--since 2001/1/2 --kind job": "seller",
        "--min-confidence .8 --kind place": "shop",
    }.items():
        assert export(words)[1] == set(names.split()), words


def test_a_slip_is_an_error_and_not_an_empty_file(export):
    slips = "--kind shop|--status off|--field colour|"
    slips += "--region Oz|--month 2099-13|--category x|--site b.example|--since soon|--min-confidence 80"
    for words in slips.split("|"):
        with pytest.raises(TadoruError, match=words.split()[0]):
            export(words)


def test_columns_follow_the_kinds(export):
    assert {"name", "title", "start", "prize"} <= set(export("")[0])
    assert not {"title", "prize", "change"} & set(export("--kind place")[0])
    released = "id kind name address normalized_address postal_code phone region municipality url sources method"
    later = "confidence first_seen last_seen status hours brand website latitude longitude merged_into parking"
    assert export("--kind place")[0] == f"{released} {later}".split()
    assert "change" in export("--since 1d")[0]
