from tests.support.operator import Operator
from tests.support.reports import DOUBTFUL, invented_records, report_of
from tests.support.stores import fill, record


def test_the_command(tmp_path, database_url):
    operator, folder = Operator(tmp_path, database_url), tmp_path / "report"
    fill(database_url)
    assert "0 records" in operator.run("report").stdout
    events = [record("event", name="花見"), record("event", name="去年の祭り", row={"expires_at": 1})]
    fill(database_url, records=[*events, record("place", name="本店"), record("event", name="unsure", row=DOUBTFUL)])

    printed = operator.run("report").stdout
    assert all(part in printed for part in ("2 records", "Waiting for review: 1", "expired or gone: 1"))
    assert '<html lang="ja"' in (folder / "index.html").read_text()

    fill(database_url, records=[record("place", name="閉じた店", status="closed")])
    assert "2 records" in operator.run("report", "--status", "current").stdout

    options = ("--public", "--all", "--kind", "event", "--language", "en", "--min-confidence", "0")
    assert "2 records" in operator.run("report", *options).stdout
    assert '<html lang="en"' in (folder / "index.html").read_text()
    assert {file.stem for file in (folder / "data").iterdir()} == {"summary", "index-0", "records-0"}
    assert "unsure" not in (folder / "data/records-0.js").read_text()


def test_the_first_screen_loads_no_records(read, tmp_path):
    report, loaded = report_of(tmp_path, list(invented_records(300, seed=1))), {}
    reader = read(report, served=True)
    reader.page.on("response", lambda response: loaded.update({response.url: int(response.headers["content-length"])}))
    reader.open().page.wait_for_load_state("networkidle")
    assert [url.split("/data/")[1].partition("?")[0] for url in loaded if "/data/" in url] == ["summary.js"]
    assert sum(loaded.values()) < 300_000


def test_an_empty_report_has_every_page(read, tmp_path):
    reader = read(report_of(tmp_path, []))
    assert reader.open().texts("h1") == ["0 records"]
    for state in ("view=map", "view=calendar&when=today", "view=table&q=a", "page=sites"):
        assert reader.open(state).page.locator("#tally").get_attribute("data-total") == "0"
