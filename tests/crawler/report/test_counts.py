"""Every count equals the length of the list that it leads to."""

import pytest

from pipelines.store.records import RecordFilter
from tests.support.reports import invented_records, invented_visits, report_of

STARTS = [
    "",
    "page=sites",
    "view=map",
    "kind=event&view=calendar",
    "kind=job&view=table",
    "kind=event&view=table&region=宮城県&region=東京都",
    "due=coming&view=calendar",
    "change=any&view=table",
    "q=本町&kind=place&region=宮城県&view=map",
]

# Follows some counts of each part of a page, and then goes on from one of them.
WALK = """async ([starts, seed]) => {
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const visit = async (link) => {
    location.hash = link;
    while (document.getElementById("report").dataset.drawn !== location.hash) await new Promise(setTimeout);
  };
  const followed = [];
  for (let link of starts) {
    for (let step = 0; step < 2 && link !== undefined; step++) {
      await visit(link);
      const partOf = (count) => count.closest("[data-facet], .point, g, .ranking, .chips, .days, .month, table, h2");
      const nameOf = (part) => part.dataset.facet ?? part.classList[0] ?? part.tagName;
      const parts = Map.groupBy(document.querySelectorAll("a[data-count]"), (count) => nameOf(partOf(count)));
      const chosen = [...parts].map(([part, counts]) => {
        const count = counts[random(counts.length)];
        const written = count.querySelector("b, text:not(.name)")?.textContent ?? count.dataset.count;
        return { part, link: count.getAttribute("href"), count: Number(written) };
      });
      for (const each of chosen) {
        await visit(`${each.link}&shown=1000`);
        followed.push({ ...each, length: document.querySelectorAll("[data-row]").length });
      }
      link = chosen[random(chosen.length)]?.link;
    }
  }
  return followed;
}"""


@pytest.mark.parametrize(("seed", "wanted"), [(1, None), (2, RecordFilter(statuses=("current", "expired", "gone")))])
def test_a_count_is_the_length_of_its_list(read, tmp_path, monkeypatch, seed, wanted):
    monkeypatch.setattr("crawler.report.catalog.RECORDS_PER_FILE", 7)
    monkeypatch.setattr("crawler.report.catalog.RECORDS_PER_INDEX_FILE", 30)
    report = report_of(tmp_path, list(invented_records(60, seed)), visits=invented_visits(), wanted=wanted)
    followed = read(report).open().page.evaluate(WALK, [STARTS, seed])
    assert [count for count in followed if count["count"] != count["length"]] == []
    assert {count["part"] for count in followed} >= {
        *("kind", "when", "region", "municipality", "category", "pay", "due", "status", "change", "site"),
        *("point", "g", "ranking", "chips", "days", "matrix", "rows"),
    }
