from contextlib import closing

import pytest

from crawler.seeds.sites import read_sites
from pipelines.store import imports
from pipelines.store.database import Store
from tests.support.operator import Operator
from tests.support.stores import fill, run, visit


def test_check_flags_bad_rows_duplicates_and_overlaps(operator):
    (operator.folder / "s.csv").write_text(
        "url,max_pages\na.example/shop/,5\nhttp://www.a.example/shop/,5\na.example/shop/east/,9\na.example/jobs/\n???\n"
    )
    (operator.folder / "p.csv").write_text(
        "名称,住所\n青葉堂,宮城県仙台市青葉区本町3-1-1\n青葉堂,宮城県仙台市青葉区本町三丁目1番1号\n"
        "若葉堂,宮城県仙台市青葉区本町3-1-1\n本店,未定\n"
    )
    result = operator.run("seeds", "check", "s.csv", "-a", "pairs=p.csv", check=False)
    assert result.returncode == 1
    for expected in [
        "s.csv, line 3: http://www.a.example/shop/ is a duplicate of line 2",
        "s.csv, line 4: https://a.example/shop/east/ overlaps line",
        "s.csv, line 4: max_pages differs from line 2",
        "s.csv, line 6: '???' is not a web address",
        "s.csv: 4 seeds, 1 bad row, 3 warnings",
        "p.csv, line 3: 青葉堂 is a duplicate of line 2",
        "p.csv, line 4: 若葉堂 overlaps line 2",
        "p.csv, line 5: '未定' does not look like an address",
    ]:
        assert expected in result.stdout
    assert not (operator.folder / "tadoru.db").exists()


def test_import_replaces_a_list_but_never_with_nothing(tmp_path, database_url):
    operator = Operator(tmp_path, database_url)
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds/sites.csv").write_text("url\nann:sesame@a.example\n???\n")
    (tmp_path / "seeds/pairs.csv").write_text("name,address\n青葉堂,仙台市青葉区本町3-1-1\n")
    assert "line 3" in operator.run("seeds", "import").stdout
    assert "no usable seed" in operator.run("seeds", "import", "ftp://b.example", check=False).stderr
    with closing(Store(database_url)) as store, store.reading() as connection:
        assert [seed.url for seed in imports.imported_seeds(connection)] == ["https://a.example/"]
        assert list(imports.read_imported_pairs(connection)) == [("青葉堂", "仙台市青葉区本町3-1-1")]
    [site] = operator.export("sites")
    assert site["suggestion"].startswith("not crawled")
    assert "sesame" not in repr(site)


def test_status_shows_a_killed_run_and_crawled_text_as_text(operator):
    killed = run("killed", 1000, outcome="running")
    detail = "[bold]x[/nothing]\x1b[2J :smile:"
    fill(operator.database_url, runs=[killed], visits=[visit(killed, "a.example", "blocked", detail=detail)])
    shown = operator.run("seeds", "status").stdout
    assert "crashed" in shown
    assert r"blocked: [bold]x[/nothing]\x1b[2J :smile:" in shown


def test_suggest_puts_link_collections_first(tmp_path, database_url):
    night = run("night", 1000)
    footer = {"https://maker.example/": "Made by", "https://twitter.com/a": "X", "https://b.example/": "Crawled"}
    collection = {
        "https://mall.example/shops/12/": "本店",
        "https://mall.example/shops/": "商店会",
        "https://paper.example/a.pdf": "PDF",
    }
    pages = [
        {"id": f"p{n}", "site": "a.example", "url": f"https://a.example/{n}", "outside_links": footer}
        for n in range(20)
    ]
    pages.append(
        {"id": "c", "site": "a.example", "url": "https://a.example/c", "types": ["links"], "outside_links": collection}
    )
    fill(database_url, runs=[night], visits=[visit(night, "a.example"), visit(night, "b.example")], pages=pages)
    operator, seeds = Operator(tmp_path, database_url), tmp_path / "sites.csv"
    seeds.write_text("url,max_pages\na.example,5\n")

    assert "in use" in operator.run("seeds", "suggest", "-o", seeds, check=False).stderr
    seeds.write_text(seeds.read_text() + operator.run("seeds", "suggest").stdout)
    found, problems = read_sites(str(seeds), ["places"])
    assert [seed.url for seed in found] == [
        "https://a.example/",
        "https://mall.example/shops/",
        "https://maker.example/",
    ]
    assert not problems


@pytest.mark.parametrize("words", ["seeds status", "seeds suggest", "export records -o a.csv", "report -o site"])
def test_a_missing_store_is_explained_and_not_created(operator, words):
    result = operator.run(*words.split(), check=False)
    assert result.returncode == 1
    assert "run a crawl first" in result.stderr
    assert not list(operator.folder.iterdir())
