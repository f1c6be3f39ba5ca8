"""An installed copy works in an empty folder, with all its data."""

import csv
import sys
from zipfile import ZipFile

import pytest

from tests.support.environments import copy_checkout, dependencies_only, run

OFFLINE = ("--no-index", "--no-build-isolation", "--no-cache-dir")
SHOPS = """<h1>店舗一覧</h1><table>
<tr><td>つばめ文具 本店</td><td>宮城県仙台市青葉区一番町1-91-1</td></tr>
<tr><td>つばめ文具 長町店</td><td>宮城県仙台市太白区長町2-92-2</td></tr>
<tr><td>つばめ文具 石巻店</td><td>宮城県石巻市中央3-93-3</td></tr>
</table>"""
PROGRAM = f"""import tadoru
print(len(tadoru.extract({SHOPS!r}, "http://shop.example/")), len(tadoru.records("sqlite:///tadoru.db")))"""


def wheel(checkout):
    run(sys.executable, "-m", "build", "--no-isolation", cwd=checkout)  # by way of the source archive
    return next(checkout.glob("dist/*.whl"))


def git_url(checkout):
    run("git", "init", cwd=checkout)
    run("git", "add", ".", cwd=checkout)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "All", cwd=checkout)
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs_the_demo_and_a_crawl(package, tmp_path, serve):
    scripts = dependencies_only(tmp_path / "venv")
    source = package(copy_checkout(tmp_path / "checkout"))
    run(scripts / "python", "-m", "pip", "install", *OFFLINE, source, cwd=tmp_path)
    folder = tmp_path / "empty"
    folder.mkdir()

    run(scripts / "tadoru", "demo", "-s", "RENDER=never", cwd=folder)
    assert "こむぎ日和 石巻店" in (folder / "tadoru-demo/records.csv").read_text("utf-8")
    assert (folder / "tadoru-demo/report/index.html").is_file()

    site = serve({"/": SHOPS})
    run(scripts / "tadoru", "crawl", "focused", "-a", f"sites={site.url}", "-O", "out.csv", cwd=folder)
    with (folder / "out.csv").open(encoding="utf-8-sig") as feed:
        names = {row["name"] for row in csv.DictReader(feed)}
    assert names == {"つばめ文具 本店", "つばめ文具 長町店", "つばめ文具 石巻店"}

    (folder / "program.py").write_text(PROGRAM)
    assert run(scripts / "python", "program.py", cwd=folder).stdout.split() == ["3", "3"]


def test_an_editable_install_has_the_library_and_a_wheel_has_its_types(tmp_path):
    scripts, checkout = dependencies_only(tmp_path / "venv"), copy_checkout(tmp_path / "checkout")
    run(scripts / "python", "-m", "pip", "install", *OFFLINE, "--editable", checkout, cwd=tmp_path)
    run(scripts / "python", "-c", "from tadoru import extract, records", cwd=tmp_path)
    typed = {name for name in ZipFile(wheel(checkout)).namelist() if name.endswith("py.typed")}
    assert typed == {"tadoru/py.typed", "pipelines/py.typed"}
