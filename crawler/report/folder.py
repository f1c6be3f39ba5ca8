"""The report's folder, which may also hold the operator's own files."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.exports.replacing import replacing
from pipelines.errors import TadoruError

LEDGER = ".tadoru-report"
_LEDGER_LINE = re.compile(r"^([0-9a-f]{64})  ((?:\w+/)?[\w-]+(?:\.\w+)+)$", re.MULTILINE)

Files = set[tuple[str, str]]  # digest, name


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty folder to write a report in. When the block ends, that report replaces the one in `folder`.

    A ledger lists what was written, with digests, so a file that the operator added or edited is never touched.
    """
    if folder.exists() and not folder.is_dir():
        raise TadoruError(f"{folder} is a file, and the report needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".tadoru-", dir=folder) as draft:
        yield Path(draft)
        _publish(Path(draft), folder)


def _publish(draft: Path, folder: Path) -> None:
    new = {(_digest(file), file.relative_to(draft).as_posix()) for file in draft.rglob("*") if file.is_file()}
    old = {(digest, name) for digest, name in _read_ledger(folder) | new if _digest(folder / name) == digest}
    new_names, old_names = {name for _, name in new}, {name for _, name in old}
    for target in sorted(folder / name for name in new_names - old_names):
        obstacle = target.parent if target.parent.is_file() else target
        if obstacle.exists() or obstacle.is_symlink():
            raise TadoruError(f"{obstacle} is not a file that the report wrote: move it, or choose another folder")

    _write_ledger(folder, old | new)  # true at every step, should this be cut short
    for name in new_names:
        (folder / name).parent.mkdir(exist_ok=True)
        (draft / name).replace(folder / name)
    for name in old_names - new_names:
        (folder / name).unlink()
    _write_ledger(folder, new)


def _digest(file: Path) -> str:
    if not file.is_file():
        return ""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _read_ledger(folder: Path) -> Files:
    ledger = folder / LEDGER
    return set(_LEDGER_LINE.findall(ledger.read_text("ascii", "replace"))) if ledger.exists() else set()


def _write_ledger(folder: Path, files: Files) -> None:
    with replacing(folder / LEDGER) as ledger:
        ledger.write("".join(f"{digest}  {name}\n" for digest, name in sorted(files)).encode())
