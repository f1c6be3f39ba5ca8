"""Texts as hashed runs of characters, so that weights fitted on them hold none of the texts."""

from collections.abc import Sequence

import numpy as np

from pipelines.reading.table import Indexes, Numbers

BITS = 16

_MIXER = np.uint32(0x9E3779B1)


def hashed_ngrams(texts: Sequence[str], sizes: range) -> tuple[Indexes, Indexes, Numbers]:
    """Each n-gram's text and bucket, and for each text the share that one of its n-grams has in its score."""
    marked = [f"^{text}$".lower() for text in texts]
    lengths = np.fromiter(map(len, marked), np.intp)
    owners = np.arange(len(marked)).repeat(lengths)
    codes = np.frombuffer(bytearray("".join([*marked, " " * sizes.stop]), "utf-32-le", "replace"), np.uint32)
    codes[codes - ord("0") < 10] = ord("0")
    hashes = np.zeros((sizes.stop, len(owners)), np.uint32)  # by size and start
    for size in range(1, sizes.stop):
        hashes[size] = (hashes[size - 1] ^ codes[size - 1 : size - 1 + len(owners)]) * _MIXER + size
    is_inside = np.arange(len(owners)) + np.array(sizes)[:, None] <= lengths.cumsum()[owners]
    buckets = hashes[sizes.start :][is_inside] * _MIXER >> (32 - BITS)
    return (owners * is_inside)[is_inside], buckets.astype(np.intp), (lengths * len(sizes)) ** -0.5


def sizes_for(view: str) -> range:
    """Markup is in Latin letters, of which fewer than three say nothing."""
    return range(2, 6) if view in ("markup", "element") else range(1, 4)
