"""A file that takes its target's place only when it is complete."""

import os
import shutil
import weakref
from pathlib import Path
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
        self.file.close()

    def __enter__(self) -> IO[bytes]:
        return self.file

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if error is None:
            self.commit()
        else:
            self.discard()
