"""`scrapy explain`, as an operator runs it."""

import os
import pty
import subprocess
import sys

import pytest
from sqlalchemy import select

from pipelines.store.schema import metadata
from tests.support.operator import NO_WAITING, PROJECT, Operator, options
from tests.support.web import Reply

AOBA = ("あおば堂", "宮城県仙台市青葉区一番町1-2-3")
IZUMI = ("いずみ屋", "宮城県仙台市泉区泉中央2-3-4")
NAGA = ("ながまち亭", "宮城県仙台市太白区長町3-4-5")
MIYA = ("みやぎの庵", "宮城県仙台市宮城野区榴岡4-5-6")
POSTING = """<title>採用情報</title><h1>採用情報</h1><table><tr><th>職種<td>{}<tr><th>勤務地<td>宮城県仙台市
<tr><th>給与<td>月給21万円<tr><th>応募資格<td>高卒以上</table>"""
SHELL = '<div id="app"></div><script>document.getElementById("app").innerHTML = `{}`</script>'
PAIRS_ONLY = {"PATH_INDUCTION": 0}


def shops(*places):
    rows = "".join(f"<tr><td>{name}<td>{address}" for name, address in places)
    return f"<title>お店のご案内</title><h1>お店のご案内</h1><table>{rows}</table>"


def explain(operator, *words, settings=None, check=True):
    result = operator.run("explain", *words, *options("-s", NO_WAITING | (settings or {})), check=check)
    assert "Traceback" not in result.stderr
    return result.stdout if check else result


def saved(operator, html, name="page.html"):
    (operator.folder / name).write_bytes(html if isinstance(html, bytes) else html.encode())
    return name


def contents(store):
    with store.reading() as connection:
        return {name: sorted(map(repr, connection.execute(select(table)))) for name, table in metadata.tables.items()}


def test_a_file_shows_scores_addresses_pairs_paths_and_records_and_makes_no_store(operator):
    saved(operator, f"name,address\n{','.join(AOBA)}", "pairs.csv")
    shown = explain(operator, saved(operator, shops(AOBA, IZUMI).encode("cp932")), "-a", "pairs=pairs.csv")
    for part in ("places    matched, kept", "signal places.records: 2", "Addresses: 2", "Known pairs matched"):
        assert part in shown
    assert "td↑" in shown.partition("Candidate paths")[2]
    assert IZUMI[0] in shown.partition("Records: 2")[2]
    assert sorted(file.name for file in operator.folder.iterdir()) == ["page.html", "pairs.csv"]


def test_a_record_says_why_and_one_under_min_confidence_is_shown_as_withheld(operator):
    page = saved(operator, shops(AOBA, IZUMI, NAGA))
    shown = explain(operator, page, "-a", "pairs=", settings={"MIN_CONFIDENCE": 1})
    first = shown.partition("Addresses: 3")[2].partition(IZUMI[1])[0]
    for part in (
        "withheld, under 1",
        "for: ",
        f"name: {AOBA[0]} (at td↑ tr↑ td↓ column-1)",
        "runner-up: ",
        "ahead of it by: ",
    ):
        assert part in first
    assert IZUMI[0] in shown.partition("Withheld: 3")[2].partition("Records: none")[0]
    assert "scrapy review" in shown.partition("Why this page gave nothing")[2]


def test_a_new_pair_shows_at_once_on_a_sibling_and_the_store_is_untouched(tmp_path, serve, store, database_url):
    operator = Operator(tmp_path, database_url)
    index = '<a href="/shop/a.html">北のお店</a><a href="/shop/b.html">南のお店</a><a href="/lost">地図</a>'
    site = serve({"/": index, "/shop/a.html": shops(AOBA, IZUMI), "/shop/b.html": shops(NAGA, MIYA)})
    saved(operator, "name,address\n", "pairs.csv")
    assert operator.crawl(site, pairs="pairs.csv", settings=PAIRS_ONLY) == []
    before, words = contents(store), (f"{site.url}shop/b.html", "--stored", "-a", "pairs=pairs.csv")
    site.hits.clear()

    why = explain(operator, *words, settings=PAIRS_ONLY).partition("Why this page gave nothing")[2]
    assert "to the pairs file" in why
    saved(operator, f"name,address\n{','.join(AOBA)}", "pairs.csv")
    records = explain(operator, *words, settings=PAIRS_ONLY).partition("Records: 2")[2]
    assert NAGA[0] in records
    assert "crawl saved -a source=store" in records
    assert "it answered 404" in explain(operator, f"{site.url}lost", "--stored", check=False).stderr
    assert site.hits == []
    assert contents(store) == before


def test_an_empty_database_gets_no_tables(tmp_path, postgres):
    operator = Operator(tmp_path, postgres.new_database())
    for _ in range(2):
        assert "no store" in explain(operator, saved(operator, "<p>Hello"))


def test_a_url_is_fetched_through_robots_and_redirects(operator, serve):
    moved = Reply(status=301, headers={"Location": "/jobs.html"})
    page = Reply(POSTING.format("製パン職人"), headers={"X-Robots-Tag": "noindex"})
    site = serve({"/old": moved, "/jobs.html": page})
    shown = explain(operator, f"http://guest:sesame@{site.key}/old")
    assert site.hits[-1].headers["authorization"] == "Basic Z3Vlc3Q6c2VzYW1l"
    assert "sesame" not in shown
    assert site.fetched == ["/robots.txt", "/old", "/jobs.html"]
    assert "製パン職人" in shown.partition("Records: 1")[2]
    assert "by a redirect" in shown
    assert "(noindex)" in shown
    assert not any(operator.folder.iterdir())


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("private", "disallowed by robots.txt"),
        ("lost", "answered 404"),
        ("big", "too large"),
        ("on", "private address"),
    ],
)
def test_what_a_crawl_would_not_read_is_one_line(operator, serve, path, cause):
    other = serve({"*": "<p>Not the operator's choice"})
    onward = Reply(status=302, headers={"Location": other.url})
    site = serve({"/robots.txt": "User-agent: *\nDisallow: /private", "/big": "<p>" * 9000, "/on": onward})
    result = explain(operator, site.url + path, settings={"DOWNLOAD_MAXSIZE": 5000}, check=False)
    assert result.returncode == 1
    [line] = result.stderr.splitlines()
    assert cause in line
    assert "/private" not in site.fetched
    assert other.hits == []


def test_a_script_shell_is_named_as_one_and_rendered_as_a_crawl_would(operator, serve):
    site = serve({"/": SHELL.format(POSTING.format("製パン職人"))})
    assert "empty script shell" in explain(operator, site.url)
    shown = explain(operator, site.url, settings={"RENDER": "auto"})
    assert "rendered in the browser" in shown
    assert "製パン職人" in shown.partition("Records: 1")[2]


@pytest.mark.parametrize(
    ("html", "keep", "cause"),
    [
        ("<p>We mend old clocks.", "places,job", "job: the text has none of the type's cue words"),
        (POSTING.format("製パン職人"), "event", "Try: -a keep=event,job"),
        ('<frameset><frame src="main.html"></frameset>', "job", "explain http://site.example/main.html"),
    ],
)
def test_why_a_page_gave_nothing(operator, html, keep, cause):
    shown = explain(operator, saved(operator, html), "-a", f"keep={keep}", "--url", "http://site.example/")
    assert cause in shown.partition("Why this page gave nothing")[2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["lost.html"], "there is no file at lost.html"),
        (["http://127.0.0.1/", "--stored"], "there is no store yet"),
        (["page.html", "-a", "pair=x"], "no argument 'pair'"),
    ],
)
def test_a_slip_is_one_line(operator, words, cause):
    result = explain(operator, *words, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr


def test_crawled_text_cannot_style_or_steer_a_terminal(tmp_path):
    page = tmp_path / "\x1b]0;owned\x07.html"
    page.write_text(POSTING.format("製パン職人[blink]:bread:[/x]\x1b[2J\x9b2J"))
    reader, terminal = pty.openpty()
    environment = os.environ | {"PYTHONPATH": str(PROJECT), "TERM": "xterm", "COLUMNS": "300"}
    command = [sys.executable, "-m", "crawler", "explain", page.name]
    shown = b""
    with (
        subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=terminal),
        os.fdopen(reader, "rb", 0) as screen,
    ):
        os.close(terminal)
        with pytest.raises(OSError):  # how a terminal says that its program has ended
            while chunk := screen.read(4096):
                shown += chunk
    assert "[blink]:bread:[/x]" in shown.decode()
    assert not any(code in shown.decode() for code in ("\x1b]0", "\x07", "\x1b[2J", "\x9b"))
