"""Files that take their target's place, or are added to it, only when they are complete."""

import os
import shutil
import weakref
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from types import TracebackType
from typing import IO

from pipelines.errors import TadoruError


class Replacement:
    """Write to `file`, then `commit` or `discard`. As a context manager it commits unless the block raises."""

    def __init__(self, target: Path) -> None:
        # A device or a pipe, such as /dev/stdout, is written to and never replaced.
        self._is_stream = target.exists() and not target.is_file()
        self._target = target if self._is_stream else target.resolve()
        self._draft = target if self._is_stream else self._target.with_name(f".tadoru-{os.urandom(6).hex()}.part")
        try:
            self._draft.parent.mkdir(parents=True, exist_ok=True)
            self.file: IO[bytes] = self._draft.open("wb")
        except OSError as error:
            raise TadoruError(f"Cannot write {target}: {error.strerror}") from None
        if not self._is_stream:  # for a writer that fails and calls neither
            weakref.finalize(self, self._draft.unlink, missing_ok=True)

    def commit(self) -> None:
        try:
            self.file.close()
            if not self._is_stream:
                if self._target.exists():
                    shutil.copymode(self._target, self._draft)
                self._draft.replace(self._target)
        finally:
            self.discard()

    def discard(self) -> None:
        if not self._is_stream:
            self._draft.unlink(missing_ok=True)
        with suppress(OSError):  # the fault that led here, once more
            self.file.close()

    def __enter__(self) -> IO[bytes]:
        return self.file

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            self.commit()
        else:
            self.discard()


class Addition:
    """Write to `file`, then `commit`. It begins with the target's first line, so that a table finds its header."""

    def __init__(self, target: Path) -> None:
        self._target = target
        self.file: IO[bytes] = TemporaryFile()  # noqa: SIM115
        if target.is_file():
            with target.open("rb") as earlier:
                self.file.write(earlier.readline())
        self._start = self.file.tell()

    def commit(self) -> None:
        self.file.seek(self._start)
        self._target.parent.mkdir(parents=True, exist_ok=True)
        size = self._target.stat().st_size if self._target.is_file() else 0
        try:
            with self.file, self._target.open("ab") as target:
                shutil.copyfileobj(self.file, target, 1 << 24)
        except OSError:
            with suppress(OSError):
                os.truncate(self._target, size)
            raise
