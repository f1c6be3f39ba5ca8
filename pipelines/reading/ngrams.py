"""Texts as hashed runs of characters, so that weights fitted on them hold none of the texts."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pipelines.reading.table import Indexes, Numbers

BITS = 16

_MIXER = np.uint32(0x9E3779B1)


def hashed_ngrams(texts: Sequence[str], sizes: range) -> tuple[Indexes, Indexes, Numbers]:
    """Each n-gram's text and bucket, and for each text the share that one of its n-grams has in its score."""
    marked = [f"^{text}$".lower() for text in texts]
    codes = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), np.uint32)
    codes = np.where((codes >= ord("0")) & (codes <= ord("9")), np.uint32(ord("0")), codes)
    lengths = np.array([len(text) for text in marked])
    owners = np.repeat(np.arange(len(marked)), lengths)
    hashes, rows, buckets = np.zeros_like(codes), [], []
    for size in range(1, min(sizes.stop, len(codes) + 1)):
        count = len(codes) - size + 1
        hashes = (hashes[:count] ^ codes[size - 1 :]) * _MIXER + np.uint32(size)
        if size in sizes:
            is_inside = owners[:count] == owners[size - 1 :]
            rows.append(owners[:count][is_inside])
            buckets.append(hashes[is_inside] * _MIXER >> np.uint32(32 - BITS))
    return np.concatenate(rows), np.concatenate(buckets).astype(np.intp), (lengths * len(sizes)) ** -0.5


def sizes_for(view: str) -> range:
    """Markup is in Latin letters, of which fewer than three say nothing."""
    return range(2, 6) if view == "markup" else range(1, 4)
