"""Writing a file so that readers see the old one or the new one, and writers take turns."""

from __future__ import annotations

import errno
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from paragraph_py.errors import PackError
from paragraph_py.pack.lock import OnWait, file_lock

NAME_PART = 40  # characters of a file's name in its companions', which must stay under 255 bytes
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def companion_path(path: str | os.PathLike[str], suffix: str) -> Path:
    """A hidden file that belongs to another, and is the same by whatever link that is named."""
    target = Path(os.path.realpath(path))
    name = target.name
    if len(name) > NAME_PART:
        name = f"{name[:NAME_PART]}{zlib.crc32(os.fsencode(name)):08x}"
    return target.parent / f".{name}.{suffix}"


@contextmanager
def explain_write_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Explain a failure to write a pack, or the working files beside it."""
    try:
        yield
    except OSError as error:
        remedy = "free some space and try again" if error.errno in _FULL else "choose another place"
        raise PackError(f"{path}: cannot be written ({error.strerror}); {remedy}.") from error


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Give a file that takes the place of `path` once the block has ended without an error."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():  # renaming would put a file in a device's place
        raise OSError(errno.EINVAL, "Is not a plain file", os.fspath(path))
    draft = companion_path(target, f"{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _sweep(path: str | os.PathLike[str]) -> None:
    """Delete the drafts of writers that were killed."""
    stem = companion_path(path, "")
    for name in os.listdir(stem.parent):  # noqa: PTH208 - a folder may hold a million scans
        middle = name.removeprefix(stem.name).removesuffix(".part")
        if name == f"{stem.name}{middle}.part" and len(middle) == 16 and middle.isalnum():
            stem.with_name(name).unlink(missing_ok=True)


@contextmanager
def locked(path: str | os.PathLike[str], waiting: OnWait = None) -> Iterator[None]:
    """Be the only writer of a pack: hold this from before reading it until it is replaced."""
    with ExitStack() as stack:
        with explain_write_errors(path):
            first = stack.enter_context(file_lock(companion_path(path, "lock"), waiting))
        if first:
            with suppress(OSError):
                _sweep(path)
        yield
