"""Reads saved pages and files: WARC and WACZ archives, and what wget, HTTrack or a browser saved."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from crawler.archives.files import SavedPage, is_beside_a_page, saved_file
from crawler.archives.warc import SUFFIXES, read_warc


def read_archive(source: Path, max_size: int, wants: Callable[[str], bool] = bool) -> Iterator[SavedPage]:
    """Nothing of its images and the like, nor of a URL that `wants` declines."""
    for file in _files(source) if source.is_dir() else [source]:
        saved = None if file.name.lower().endswith(SUFFIXES) else saved_file(file, source, max_size)
        if saved and wants(saved.capture.url):
            yield saved
        elif not saved and (file == source or file.name.lower().endswith(SUFFIXES)):
            yield from read_warc(file, max_size, wants)


def _files(source: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(source):
        is_httrack_project = "hts-cache" in folders or "hts-log.txt" in names  # beside the hosts lie only its own files
        folders[:] = sorted(name for name in folders if name != "hts-cache" and not is_beside_a_page(name, names))
        if not is_httrack_project:
            yield from (file for name in sorted(names) if (file := Path(folder, name)).is_file())
