"""Derive crawler/report/assets/outlines.js, the report's outlines of Japan and the United States.

    pip download --no-deps japanmap==0.6.0
    npm pack us-atlas@3.0.1
    python scripts/derive_maps.py japanmap-0.6.0-py3-none-any.whl us-atlas-3.0.1.tgz

japanmap is by Saito Tsutomu (Apache-2.0). us-atlas is by Michael Bostock (ISC), from the US Census Bureau's
public-domain boundaries. The outlines are projected and simplified here; the notices are in
crawler/report/assets/credits.txt. assets/projections.js places records' coordinates by the same projections.
"""

import json
import math
import re
import sys
import tarfile
import zipfile
from itertools import accumulate, pairwise
from pathlib import Path

from pipelines.locales.regions import all_regions, find_region

TARGET = Path(__file__).parents[1] / "crawler/report/assets/outlines.js"
TOLERANCE = 0.3  # in a drawing about 1,000 units wide
SMALLEST_ISLAND = 5  # its width plus its height


def simplify(line):
    """Douglas-Peucker. A border is simplified by itself, so that both of its neighbours get the same line."""
    if len(line) < 3:
        return line
    (x1, y1), (x2, y2) = line[0], line[-1]
    length = math.dist(line[0], line[-1])

    def offset(point):
        x, y = point
        return abs((x2 - x1) * (y1 - y) - (x1 - x) * (y2 - y1)) / length if length else math.dist(point, line[0])

    farthest = max(range(1, len(line) - 1), key=lambda index: offset(line[index]))
    if offset(line[farthest]) < TOLERANCE:
        return [line[0], line[-1]]
    return simplify(line[: farthest + 1])[:-1] + simplify(line[farthest:])


def svg_path(rings):
    path = ""
    for borders in rings:
        points = [(round(x, 1), round(y, 1)) for border in borders for x, y in simplify(border)]
        size = sum(max(axis) - min(axis) for axis in zip(*points, strict=True))
        if size >= SMALLEST_ISLAND or len(rings) == 1:
            steps = (f"{x2 - x1:.1f},{y2 - y1:.1f}" for (x1, y1), (x2, y2) in pairwise(points) if (x1, y1) != (x2, y2))
            path += "M{},{}l{}z".format(*points[0], " ".join(steps))
    return re.sub(r"\.0\b|\b0(?=\.[1-9])", "", path)


def japan(wheel):
    points, prefectures = json.loads(zipfile.ZipFile(wheel).read("japanmap/japan.json"))

    def project(index, name):
        longitude, latitude = points[index][0]
        if name == "沖縄県":  # an inset, enlarged
            return 130 + (longitude - 127.6) * 170, 290 - (latitude - 26.0) * 190
        return (longitude - 129.3) * 55, (45.7 - latitude) * 68

    names = [region.code for region in all_regions().values() if region.language == "ja"]  # both in JIS order
    return {
        name: svg_path([[[project(index, name) for index in border] for _, border in borders]])
        for name, borders in zip(names, prefectures, strict=True)
    }


def united_states(archive):
    with tarfile.open(archive) as package:
        topology = json.load(package.extractfile("package/states-albers-10m.json"))
    (scale_x, scale_y), (left, top) = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [
        [(x * scale_x + left, y * scale_y + top) for x, y in accumulate(arc, lambda a, b: (a[0] + b[0], a[1] + b[1]))]
        for arc in topology["arcs"]
    ]
    states = sorted(topology["objects"]["states"]["geometries"], key=lambda state: state["id"])
    regions = {}
    for state in states:
        polygons = state["arcs"] if state["type"] == "MultiPolygon" else [state["arcs"]]
        rings = [[arcs[index] if index >= 0 else arcs[~index][::-1] for index in polygon[0]] for polygon in polygons]
        regions[find_region(state["properties"]["name"]).code] = svg_path(rings)
    return regions


if __name__ == "__main__":
    wheel, archive = sys.argv[1:]
    outlines = json.dumps({"japan": japan(wheel), "us": united_states(archive)}, ensure_ascii=False, indent=1)
    TARGET.write_text(
        f"// Written by scripts/derive_maps.py; see credits.txt.\nconst OUTLINES = {outlines};\n", "utf-8"
    )
