"""Table 1 of Sato, Okazaki and Inui on a labelled corpus: known pairs only, under each rule for choosing paths."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from harness import HERE

# PATH_CHOICE, PATH_SHARING, and the paper's precision and coverage of pairs that were not known.
ROWS = [
    ("all", 0, 0.743, 0.196),
    ("frequent", 0, 0.916, 0.195),
    ("shortest", 0, 0.997, 0.191),
    ("shortest", 1, 0.997, 0.269),
]


def measure(corpus: Path, pairs: int, choice: str, sharing: int) -> dict[str, float]:
    settings = [f"-sPATH_CHOICE={choice}", f"-sPATH_SHARING={sharing}", "-sPATH_INDUCTION=0"]
    command = [sys.executable, HERE / "score.py", "--corpus", corpus, "--only=ja", f"--pairs={pairs}", "--json"]
    output = subprocess.run([*command, *settings], check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])["ja place.pair"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with gold/ and pages/")
    parser.add_argument("--pairs", type=int, default=2, help="known pairs revealed per site")
    args = parser.parse_args()
    print("| Paths | Sharing | Precision | Recall | Mean recall | New pairs | Paper: precision | Paper: recall |")
    print("|---" * 8 + "|")
    for choice, sharing, precision, recall in ROWS:
        row = measure(args.corpus, args.pairs, choice, sharing)
        figures = " | ".join(f"{row[name]:.3f}" for name in ("precision", "recall", "site_recall"))
        found = round(row["recall"] * row["n"])
        print(f"| {choice} | {'yes' if sharing else 'no'} | {figures} | {found} | {precision} | {recall} |")


if __name__ == "__main__":
    main()
