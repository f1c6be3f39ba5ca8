"""Files that take their target's place, or are added to it, only when their block ends without a fault."""

import os
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from pipelines.errors import TadoruError


@contextmanager
def replacing(target: Path) -> Iterator[IO[bytes]]:
    is_stream = target.exists() and not target.is_file()  # such as /dev/stdout, which is written to as it is
    draft = target if is_stream else target.resolve().with_name(f".tadoru-{os.urandom(6).hex()}.part")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        file = draft.open("wb")
    except OSError as error:
        raise TadoruError(f"Cannot write {target}: {error.strerror}") from None
    # A finalizer, since a feed that fails never leaves its block.
    remove_draft = weakref.finalize(file, lambda: None if is_stream else draft.unlink(missing_ok=True))
    try:
        yield file
        file.close()
        if not is_stream:
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target.resolve())
    finally:
        remove_draft()
        with suppress(OSError):  # the fault that led here, once more
            file.close()


@contextmanager
def appending(target: Path) -> Iterator[IO[bytes]]:
    """The draft begins with the target's first line, so that a table finds its header."""
    with TemporaryFile() as draft:
        if target.is_file():
            with target.open("rb") as earlier:
                draft.write(earlier.readline())
        start = draft.tell()
        yield draft
        draft.seek(start)
        target.parent.mkdir(parents=True, exist_ok=True)
        size = target.stat().st_size if target.is_file() else 0
        try:
            with target.open("ab") as file:
                shutil.copyfileobj(draft, file, 1 << 24)
        except OSError:
            with suppress(OSError):
                os.truncate(target, size)
            raise
