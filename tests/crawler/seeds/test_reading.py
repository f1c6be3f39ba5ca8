import csv
import io
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from crawler.seeds.pairs import read_pairs, starter_pairs
from crawler.seeds.sites import read_sites
from crawler.seeds.urls import parse_url
from pipelines.errors import TadoruError
from pipelines.sites import Seed
from pipelines.text import tidy
from tests.support.files import xlsx_of

TYPES = ("places", "job", "event")
PROJECT = Path(__file__).parents[3]
PAIRS = [("㈱髙松屋 ①号店", "宮城県仙台市青葉区中央1-2-3"), ("みどり歯科医院", "東京都港区芝公園4丁目2番8号")]
quick = settings(derandomize=True, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck))


def saved(folder, text, encoding="utf-8"):
    file = folder / "list.csv"
    file.write_bytes(text.encode(encoding))
    return file


def pairs_in(file):
    problems = []
    return list(read_pairs(file, problems.append)), problems


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    "layout",
    [
        "name,address\n{0},{1}\n{2},{3}\n",
        "名称\t住所\r\n{0}\t{1}\r\n\t\r\n{2}\t{3}",
        "店舗の一覧;;\r\r\n\nNo; ADDRESS ;Name\n1;{1};{0}\n2;{3};{2}\n",
        'sep=,\r"施設名（必須）","所在地",\r"{0}","{1}",\r{2}, "{3}",\r',
        "{0},{1}\n{2},{3}\n",
        "name,address\n{0},{1}\nname,address\n{2},{3}\n",
    ],
)
def test_pairs_as_people_save_them(tmp_path, layout, encoding):
    assert pairs_in(saved(tmp_path, layout.format(*PAIRS[0], *PAIRS[1]), encoding)) == (PAIRS, [])


def test_a_workbook_is_read_from_its_first_sheet_with_a_header(tmp_path):
    sheets = {"説明": [["使い方"]], "A": [["一覧"], [], ["名称", "住所"], PAIRS[0]], "B": [["名称", "住所"], PAIRS[1]]}
    (file := tmp_path / "list.xlsx").write_bytes(xlsx_of(sheets))
    assert pairs_in(file) == (PAIRS, [])
    file.write_bytes(xlsx_of({"A": [["url", "max_pages", "render"], ["a.example", 1500, True]]}))
    assert read_sites(str(file), TYPES) == ([Seed("https://a.example/", max_pages=1500, render="always")], [])


def test_a_bad_pair_costs_only_its_own_line(tmp_path):
    text = 'name,address\n"Two\nlines",1 A St\n"Open,2 B St\nNo address\nExtra,3 C St, Troy\n"Last",4 D St\n'
    pairs, problems = pairs_in(saved(tmp_path, text))
    assert pairs == [("Two lines", "1 A St"), ("Last", "4 D St")]
    assert [(problem.line, problem.cause[:11]) for problem in problems] == [
        (4, "a quotation"),
        (5, "no address"),
        (6, "3 cells und"),
    ]


@pytest.mark.parametrize("text", ["", "\n", "name,address\n"])
def test_pairs_may_be_empty(tmp_path, text):
    assert pairs_in(saved(tmp_path, text)) == ([], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("東京都港区芝1-1,みどり堂\n", "needs a header"),
        ("name,town\nみどり堂,港区\n", "needs a header"),
        ("PK\x03\x04\x00\x00", "not a text file"),
    ],
)
def test_a_file_that_cannot_be_understood_is_refused(tmp_path, text, cause):
    with pytest.raises(TadoruError, match=cause):
        read_pairs(saved(tmp_path, text), print)


def test_the_starter_lists():
    pairs, problems = pairs_in(starter_pairs())
    assert len(pairs) > 100
    assert not problems
    assert starter_pairs().read_bytes() == (PROJECT / "seeds/pairs.csv").read_bytes()
    assert read_sites(str(PROJECT / "seeds/sites.csv"), TYPES) == ([], [])


def test_every_column_of_a_seed(tmp_path):
    text = (
        "メモ,ＵＲＬ,Keep,Max Pages,allow,deny,render,都道府県\n"
        '本店,Example.JP/shop/#top,"Place、jobs","1,500",/a/,/b/|/c/,TRUE,宮城\n'
        ",example.org,all,0.0E+00,,,,Illinois\n"
    )
    assert read_sites(str(saved(tmp_path, text, "cp932")), TYPES) == (
        [
            Seed("https://example.jp/shop/", ("places", "job"), 1500, "/a/", "/b/|/c/", "always", "宮城県"),
            Seed("https://example.org/", ("event", "job", "places"), 0, region="IL"),
        ],
        [],
    )


@pytest.mark.parametrize(
    ("column", "value"),
    [("keep", "shops"), ("max_pages", "-1"), ("max_pages", "1.500"), ("deny", "("), ("render", "x"), ("region", "Oz")],
)
def test_a_bad_value_skips_its_row(tmp_path, column, value):
    seeds, [problem] = read_sites(str(saved(tmp_path, f"url,{column}\na.example,{value}\nb.example,\n")), TYPES)
    assert seeds == [Seed("https://b.example/")]
    assert "line 2" in str(problem)
    assert f"'{value}'" in problem.cause


def test_a_misspelt_column_is_pointed_out(tmp_path):
    seeds, [problem] = read_sites(str(saved(tmp_path, "url,max_page,note\na.example,5,x\n")), TYPES)
    assert len(seeds) == 1
    assert problem.is_warning
    assert "'max_pages'" in problem.cause


@pytest.mark.parametrize(
    "text",
    [
        "Sites\n\nurl;max_pages\na.example;\nb.example;5\n",
        "a.example\n\ufeffurl,max_pages\nb.example,5\n",
        "url,note\na.example,homepage\nmax_pages,note,url\n5,,b.example\n",
    ],
)
def test_a_title_and_a_second_header(tmp_path, text):
    seeds = [Seed("https://a.example/"), Seed("https://b.example/", max_pages=5)]
    assert read_sites(str(saved(tmp_path, text)), TYPES) == (seeds, [])


def test_a_bare_list(tmp_path):
    text = "# shops\nhttp://a.example/?ids=1,2\n\n b.example/x/ \nnot a url\n#c.example\n"
    seeds, problems = read_sites(str(saved(tmp_path, text)), TYPES)
    assert [seed.url for seed in seeds] == ["http://a.example/?ids=1,2", "https://b.example/x/"]
    assert [problem.line for problem in problems] == [5]


@pytest.mark.parametrize(
    ("typed", "urls"),
    [
        ("example.jp", ["https://example.jp/"]),
        ("127.0.0.1:8000/a", ["http://127.0.0.1:8000/a"]),
        ("localhost", ["http://localhost/"]),
        ("ｈｔｔｐ：／／例.example/店", ["http://xn--fsq.example/%E5%BA%97"]),
        (
            "a.example,b.example http://c.example/?x=1,2",
            ["https://a.example/", "https://b.example/", "http://c.example/?x=1,2"],
        ),
        ("file:///etc/hosts", []),
    ],
)
def test_typed_urls(typed, urls):
    assert [seed.url for seed in read_sites(typed, TYPES)[0]] == urls


@pytest.mark.parametrize("name", ["stes.csv", "seeds/list", "./list.v2", "sites"])
def test_a_missing_file_is_not_taken_for_a_host(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TadoruError, match="No such file"):
        read_sites(name, TYPES)


@pytest.mark.parametrize("typed", ["https://ann:s%40me@a.example", "ann:s@me@a.example"])
def test_a_login_is_kept_apart_from_the_url(typed):
    [seed] = read_sites(typed, TYPES)[0]
    assert (seed.url, seed.login) == ("https://a.example/", "ann:s@me")


@pytest.mark.parametrize(
    "url",
    ["ftp://ann:sesame@a.example", "http://ann:12/sesame@a.example", "http://ann:sesame@a.example:x", "ann:sesame@"],
)
def test_no_message_shows_a_password(tmp_path, url):
    seeds, problems = read_sites(str(saved(tmp_path, f"url,render\n{url},\na.example,{url}\n")), TYPES)
    assert not seeds
    assert len(problems) == 2
    assert "sesame" not in repr(problems)


@quick
@given(st.lists(st.tuples(*[st.text('aあ1 ,;\t"\n', max_size=8).map("x{}".format)] * 2)), st.sampled_from(",;\t"))
def test_what_a_csv_writer_saves_is_read_back(tmp_path, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("name", "address"), *rows])
    assert pairs_in(saved(tmp_path, text.getvalue())) == ([(tidy(name), tidy(where)) for name, where in rows], [])


@quick
@given(st.lists(st.sampled_from([*'\n\r,\t"[]:/@#?%.\\ 1aあ', "url", "deny", "http://", "a.jp", "::1"])).map("".join))
def test_any_text_gives_sound_seeds_or_problems(tmp_path, text):
    for seed in read_sites(str(saved(tmp_path, text)), TYPES)[0]:
        assert seed.url.isascii()
        assert parse_url(seed.url) == seed.url
