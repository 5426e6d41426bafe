"""Open input files safely: a path may be a pipe, a folder, missing, or far too large."""

from __future__ import annotations

import errno
import io
import os
import stat
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO

from paragraph_py.errors import SourceError

MAX_FILE_BYTES = 4 * 10**9  # a thousand pages scanned in colour take about half of this
MAX_PIPED_BYTES = 250 * 10**6  # a piped image is held in memory
# The overlap is longer than anything that is searched for.
BLOCK_BYTES, OVERLAP_BYTES = 1 << 20, 512
_NONBLOCK = getattr(os, "O_NONBLOCK", 0)  # or opening a named pipe would wait for ever for a writer

FileVersion = tuple[int, int, int]


def file_version(path: Path) -> FileVersion:
    """Return numbers that change when a file does, for use as a cache key."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def read_blocks(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yield a file's overlapping blocks, with their offsets. Pyodide's `mmap` copies it all."""
    for offset in count(0, BLOCK_BYTES):
        file.seek(offset)
        if not (block := file.read(BLOCK_BYTES + OVERLAP_BYTES)):
            return
        yield offset, block


def _unreadable_error(path: str | os.PathLike[str], error: OSError) -> SourceError:
    if error.errno in (errno.ENOENT, errno.ELOOP) and os.path.islink(path):  # noqa: PTH114
        return SourceError(f"{path}: the link leads to no file; fix it or remove it.")
    remedy = "check its permissions" if isinstance(error, PermissionError) else "check the path"
    return SourceError(f"{path}: cannot be read ({error.strerror}); {remedy}.")


def _check_size(path: str | os.PathLike[str], size: int, limit: int) -> None:
    if not size:
        raise SourceError(f"{path}: the file is empty; save or copy it again.")
    if size > limit:
        raise SourceError(f"{path}: the file is over {limit // 10**6:,} MB; split it or shrink it.")


def _read_pipe(path: str | os.PathLike[str]) -> BinaryIO:
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _NONBLOCK)) as pipe:
        if _NONBLOCK:
            os.set_blocking(pipe.fileno(), True)
        data = pipe.read(MAX_PIPED_BYTES + 1)
    _check_size(path, len(data), MAX_PIPED_BYTES)
    return io.BytesIO(data)


def open_file(path: str | os.PathLike[str], *, piped: bool = False) -> BinaryIO:
    """Open a seekable binary file, or raise `SourceError`. With `piped`, a pipe is read too."""
    try:
        status = Path(path).stat()
        if piped and stat.S_ISFIFO(status.st_mode):
            return _read_pipe(path)
        if stat.S_ISDIR(status.st_mode):
            os.scandir(path).close()  # so that an unreadable folder is reported as unreadable
            raise SourceError(f"{path}: is a folder; name the files in it.")
        if not stat.S_ISREG(status.st_mode):
            raise SourceError(f"{path}: is a pipe or a device; save what it gives as a file.")
        _check_size(path, status.st_size, MAX_FILE_BYTES)
        return Path(path).open("rb")
    except OSError as error:
        raise _unreadable_error(path, error) from error
