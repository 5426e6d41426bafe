"""Write a file so that readers see either the old one or the new one, and writers take turns."""

from __future__ import annotations

import errno
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from paragraph_py.errors import PackError
from paragraph_py.pack.lock import OnWait, file_lock
from paragraph_py.pack.sharing import replace_shared

NAME_PREFIX_LENGTH = 40  # characters of a file's name in a companion's, which may have 255 bytes
ACCESS_DENIED, SHARING_VIOLATION = 5, 32  # Windows's error codes
_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_TEMPORARY_SUFFIX = re.compile(r"[0-9a-f]{16}\.(part|old)")  # as `atomic_write` makes them


def companion_path(path: str | os.PathLike[str], suffix: str) -> Path:
    """Return the path of a hidden file beside `path`. It is the same through any link to `path`."""
    target = Path(os.path.realpath(path))
    name = target.name
    if len(name) > NAME_PREFIX_LENGTH:
        name = f"{name[:NAME_PREFIX_LENGTH]}{zlib.crc32(os.fsencode(name)):08x}"
    return target.parent / f".{name}.{suffix}"


def is_in_use(error: OSError) -> bool:
    """Return whether Windows refused an operation because another program has the file open."""
    code, is_rename = getattr(error, "winerror", None), error.filename2 is not None
    return code == SHARING_VIOLATION or (code == ACCESS_DENIED and is_rename)


@contextmanager
def explain_write_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to write a file, or the working files beside it, into a `PackError`."""
    try:
        yield
    except OSError as error:
        if error.errno in _DISK_FULL:
            remedy = "free some space and try again"
        elif is_in_use(error):
            remedy = "close the program that has it open, and try again"
        else:
            remedy = "choose another place"
        raise PackError(f"{path}: cannot be written ({error.strerror}); {remedy}.") from error


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a temporary file, which replaces `path` if the block ends without an error."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():  # renaming would put a file in a device's place
        raise OSError(errno.EINVAL, "Is not a plain file", os.fspath(path))
    temporary = companion_path(target, f"{os.urandom(8).hex()}.part")
    try:
        with temporary.open("xb") as file:
            if target.is_file():
                temporary.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        replace_shared(temporary, target, aside=temporary.with_suffix(".old"))
    finally:
        temporary.unlink(missing_ok=True)


def _clean_up(path: str | os.PathLike[str]) -> None:
    """Delete the temporary files that killed writers left beside a file."""
    target, prefix = Path(os.path.realpath(path)), companion_path(path, "").name
    leftovers = {
        target.with_name(name)
        for name in os.listdir(target.parent)  # noqa: PTH208 - a folder may hold a million scans
        if name.startswith(prefix) and _TEMPORARY_SUFFIX.fullmatch(name, len(prefix))
    }
    for leftover in leftovers:
        # Both of a pair are left by a writer that was killed between its two renames.
        is_displaced = leftover.suffix == ".old" and leftover.with_suffix(".part") in leftovers
        with suppress(OSError):  # on Windows an old file may still have a reader
            if is_displaced and not target.exists():
                leftover.rename(target)
            else:
                leftover.unlink()


@contextmanager
def locked(path: str | os.PathLike[str], on_wait: OnWait = None) -> Iterator[None]:
    """Be the only writer of a pack. Hold this from before reading it until it has been replaced."""
    with ExitStack() as stack:
        with explain_write_errors(path):
            is_outermost = stack.enter_context(file_lock(companion_path(path, "lock"), on_wait))
        if is_outermost:
            with suppress(OSError):  # a folder may be writable and yet not listable
                _clean_up(path)
        yield
