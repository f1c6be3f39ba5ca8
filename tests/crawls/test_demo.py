import csv
from collections import Counter


def test_the_demo_shows_every_method_without_a_browser_and_leaves_the_store_alone(operator):
    for _ in range(2):  # the second starts afresh
        done = operator.run("demo", "-s", "CHROMIUM_PATH=no-such-browser")
    folder = operator.folder / "tadoru-demo"
    with (folder / "records.csv").open(encoding="utf-8-sig") as feed:
        rows = {row["name"] or row["title"]: row for row in csv.DictReader(feed)}

    assert Counter(row["kind"] for row in rows.values()) == {"place": 29, "job": 5, "event": 8}
    assert rows["こむぎ日和 長町店"]["method"] == "pair"
    assert rows["港のパン小屋"]["method"] == "shared path"
    assert rows["みずうみ歯科"]["address"] == "諏訪市高島2丁目93番地"
    assert rows["Paper Heron Downtown"]["region"] == "IL"
    assert len(rows["第12回 しおかぜ灯籠まつり"]["sources"].split()) == 2
    assert rows["こもれび図書館"]["address"] == "岩手県花巻市若葉町3-96-4"
    assert rows["やまびこ産直市場"]["latitude"] == "39.4412"
    assert rows["土曜のおはなし会"]["recurrence"] == "FREQ=WEEKLY;BYDAY=SA"
    assert "Expired: 2 left out" in done.stderr
    assert "not kept: giveaway" in done.stderr
    assert "playwright install chromium" in done.stderr
    assert (folder / "report/index.html").as_uri() in done.stdout
    assert (folder / "report/index.html").is_file()
    assert [path.name for path in folder.glob("demo.db*")] == ["demo.db"]
    assert [path.name for path in operator.folder.iterdir()] == ["tadoru-demo"]
