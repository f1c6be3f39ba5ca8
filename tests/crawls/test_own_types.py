"""A page type that an operator adds with one file. The file is the manual's example."""

import csv

from tests.support.operator import PROJECT, read_rows

OWN_TYPES = {"PAGE_TYPE_FOLDERS": PROJECT / "docs/examples/types"}
PAGES = {
    "/": '<p>Welcome to the Fernhill Trust. <a href="/grants.html">Grants</a>',
    "/grants.html": """<title>Fernhill Trust</title><h1>Our grants</h1>
        <h2>Village Halls Fund</h2>
        <dl><dt>Amount<dd>Up to $5,000<dt>Deadline<dd>March 31, 2099<dt>Contact<dd>Call (217) 555-0142</dl>
        <h2>Hedgerow Fund</h2>
        <dl><dt>Amount<dd>$800<dt>Deadline<dd>May 1, 2020</dl>""",
}


def test_a_new_type_is_crawled_fed_expired_and_exported(operator, serve):
    [row] = operator.crawl(serve(PAGES), keep="grant", settings=OWN_TYPES)
    stated = {"name": "Village Halls Fund", "amount": "Up to $5,000", "deadline": "2099-03-31"}
    assert row.items() >= (stated | {"kind": "grant", "status": "current"}).items()
    assert row["contact"].endswith("555-0142")
    statuses = {record["name"]: record["status"] for record in operator.export("records", "--all")}
    assert statuses == {"Village Halls Fund": "current", "Hedgerow Fund": "expired"}
    operator.run("export", "records", "--kind", "grant", "-o", "grants.csv")
    with (operator.folder / "grants.csv").open(encoding="utf-8-sig") as file:
        [exported] = csv.DictReader(file)
    assert exported.items() >= stated.items()


def test_a_replay_picks_up_a_new_type_file_and_then_a_change_to_it(operator, serve):
    site = serve(PAGES)
    assert operator.crawl(site, keep="all") == []
    site.hits.clear()
    (folder := operator.folder / "types").mkdir()
    source = (OWN_TYPES["PAGE_TYPE_FOLDERS"] / "grant.toml").read_text()
    replay = operator.crawl_words(spider="saved", source="store", keep="all", settings={"PAGE_TYPE_FOLDERS": "types"})

    (folder / "grant.toml").write_text(source)
    operator.run(*replay, "-O", "feed.csv")
    assert sorted(row["amount"] for row in read_rows(operator.folder / "feed.jsonl")) == ["$800", "Up to $5,000"]
    header = (operator.folder / "feed.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    assert {"name", "amount", "deadline", "contact"} <= set(header)

    (folder / "grant.toml").write_text(source.replace("[fields.amount]", "[fields.award]"))
    operator.run(*replay)
    assert sorted(row["award"] for row in read_rows(operator.folder / "feed.jsonl")) == ["$800", "Up to $5,000"]
    assert site.hits == []


def test_a_faulty_type_file_stops_the_crawl_in_one_line(operator, serve):
    site = serve(PAGES)
    (operator.folder / "grant.toml").write_text("treshold = 3")
    result = operator.run(*operator.crawl_words(site, settings={"PAGE_TYPE_FOLDERS": "."}), check=False)
    assert result.returncode == 1
    assert "grant.toml: unknown key 'treshold': did you mean 'threshold'?" in result.stderr
    assert "Traceback" not in result.stderr
    assert site.hits == []
