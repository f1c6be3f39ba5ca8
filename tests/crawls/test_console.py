"""What an operator sees of a crawl: under cron, on a terminal, and when it goes wrong."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support.chains import chain_pages
from tests.support.environments import variables
from tests.support.operator import PROJECT, Operator
from tests.support.postgres import free_port
from tests.support.web import Reply

LOG_LINE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \[(tadoru|crawler\.[\w.]+)\] (INFO|WARNING): .+")


def on_a_terminal(operator, *words):
    """All that the command writes to a terminal, control codes included."""
    reader, terminal = pty.openpty()
    written = b""
    command = [sys.executable, "-m", "crawler", *words]
    environment = variables(PYTHONPATH=str(PROJECT), TERM="xterm", COLUMNS="200")
    with subprocess.Popen(command, cwd=operator.folder, env=environment, stdout=terminal, stderr=terminal) as process:
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with an error
            while block := os.read(reader, 4096):
                written += block
    os.close(reader)
    return subprocess.CompletedProcess(words, process.returncode, written.decode())


def test_under_cron_a_crawl_writes_a_few_plain_lines(operator, serve):
    site, closed = serve(chain_pages(1)), serve({"*": Reply(status=403)})
    done = operator.run(*operator.crawl_words(site, closed))
    assert done.stdout == ""
    assert all(LOG_LINE.fullmatch(line) for line in done.stderr.splitlines()), done.stderr
    for fact in (
        "List: sites.csv (2 sites)",
        f"Store: {operator.folder}/tadoru.db",
        "Pages: 7 in ",
        "Records: 13 places (13 new), 1 job (1 new), 1 event (1 new)",
        f"Warning: {closed.key}: blocked",
        "Output: feed.jsonl (15 records)",
    ):
        assert fact in done.stderr
    assert "13 places (13 unchanged)" in operator.run(*operator.crawl_words(site, closed)).stderr


def test_on_a_terminal_progress_replaces_the_log_and_input_stays_text(operator, serve):
    site = serve({path: Reply(html, delay=0.2) for path, html in chain_pages(1).items()})
    listed = operator.folder / "[red]sites\x1b]0;title\x07.csv"
    listed.write_text(f"url,keep\n{site.url},\n{site.url}a,[/b]\x1b[2J\n")
    done = on_a_terminal(operator, *operator.crawl_words(), "-a", f"sites={listed.name}")
    assert done.returncode == 0, done.stdout
    assert re.search(r"0 of 1 site, [1-7] pages?, \d+ found", done.stdout)
    assert "13 places (13 new)" in done.stdout
    assert "INFO" not in done.stdout
    assert r"[red]sites\x1b]0;title\x07.csv (1 site)" in done.stdout
    assert "line 3" in done.stdout
    assert "\x1b]0" not in done.stdout
    assert "\x1b[2J" not in done.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("focused -a sites=missing.csv", "missing.csv"),
        ("focused -a site={url}", "focused has no argument 'site'"),
        ("focussed -a sites={url}", "there is no spider 'focussed'"),
        ("focused", "no sites to crawl"),
        ("focused -a sites={url} -s DOWNLOAD_DELAY=slow", "DOWNLOAD_DELAY must be a number"),
        ("focused -a sites={url} -L LOUD", "LOG_LEVEL must be"),
        ("focused -a sites={url} -O nowhere:out.csv", "there is no storage for 'nowhere:'"),
        ("focused -a sites={url} -O taken/out.csv", "cannot write the feed taken/out.csv"),
        ("focused -a sites={url} -s DATABASE_URL=postgresql://app@127.0.0.1:{port}/x", "cannot use the store"),
    ],
)
def test_a_mistake_is_one_line_and_nothing_is_fetched(operator, serve, words, cause):
    site = serve({})
    (operator.folder / "taken").touch()
    done = operator.run("crawl", *words.format(url=site.url, port=free_port()).split(), check=False)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, site.hits) == (1, [])
    assert line.startswith("error: ")
    assert cause in line


def test_a_run_in_which_every_request_failed_ends_with_its_cause(operator, serve):
    site = serve({"*": Reply(status=403)})
    done = operator.run(*operator.crawl_words(site, settings={"PATH_SHARNG": 0}), "--logfile", "job.log", check=False)
    log = (operator.folder / "job.log").read_text()
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert line.startswith(f"error: no page could be read; {site.key}: blocked")
    assert "ERROR: no page could be read" in log
    assert "did you mean PATH_SHARING?" in log


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_a_feed_on_a_full_disk_fails_the_crawl_in_one_line(operator, serve, kind):
    words = operator.crawl_words(serve(chain_pages(1)))[:-2]
    done = operator.run(*words, "-o", f"/dev/full:{kind}", "-L", "WARNING", check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert "No space left on device" in done.stderr


def test_no_password_reaches_even_the_debug_log(tmp_path, postgres, serve):
    operator = Operator(tmp_path, postgres.new_database().replace("tadoru@", "tadoru:sesame@"))
    seed = serve(chain_pages(1)).url.replace("//", "//guest:sesame@")
    mirror = "MIRROR=ftp://guest:sesame@127.0.0.1/"
    done = operator.run(*operator.crawl_words(), "-a", f"sites={seed}", "-L", "DEBUG", "-s", f"BOT_NAME={mirror}")
    assert "Overridden settings" in done.stderr
    assert "ftp://guest:***@127.0.0.1/" in done.stderr
    assert "sesame" not in done.stdout + done.stderr
