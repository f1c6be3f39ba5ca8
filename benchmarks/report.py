"""Measure a report in Chromium: the bytes of its first screen, and how soon a filter or a search answers once loaded.

python benchmarks/large_store.py 100000 --only report --keep DIR
python benchmarks/report.py DIR/100000/report
"""

import argparse
import shutil
import statistics
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from playwright.sync_api import sync_playwright

REPEATS = 3
STATES = [
    "view=list",
    "region=宮城県",
    "kind=job&category=sales&sort=deadline",
    "kind=job&view=table&sort=pay-month",
    "kind=event&when=weekend&view=calendar",
    "kind=event&view=table",
    "kind=place&view=map",
    "q=あおば",
    "q=本町1丁目2番",
    "q=022-555-0142",
    "q=星空 宮城県&kind=event",
]

# From the change of URL until the page is drawn and laid out.
ANSWER = """async (state) => {
  const begun = performance.now();
  location.hash = state;
  while (document.getElementById("report").dataset.drawn !== location.hash) await new Promise(setTimeout);
  document.body.getBoundingClientRect();
  return performance.now() - begun;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    home = (parser.parse_args().folder / "index.html").resolve()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        loaded: list[Path] = []
        page.on("request", lambda request: loaded.append(Path(url2pathname(urlsplit(request.url).path))))
        page.goto(home.as_uri(), wait_until="networkidle")
        print(f"first screen: {sum(file.stat().st_size for file in loaded) / 1000:,.0f} KB")
        print(f"first list: {page.evaluate(ANSWER, 'kind=place'):,.0f} ms")
        begun = time.perf_counter()
        page.evaluate(ANSWER, "q=a")
        print(f"loaded for search: {time.perf_counter() - begun:.1f} s later")
        rounds = [[page.evaluate(ANSWER, state) for state in STATES] for _ in range(REPEATS)]
        print(f"{'median ms':>10}{'most ms':>9}")
        for state, times in zip(STATES, zip(*rounds, strict=True), strict=True):
            print(f"{statistics.median(times):10.0f}{max(times):9.0f}  {state}")


if __name__ == "__main__":
    main()
