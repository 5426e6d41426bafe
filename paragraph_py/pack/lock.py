"""A lock between processes. The system releases it when its holder ends, even by a kill."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

OnWait = Callable[[], None] | None  # called once if another holder has to finish first

_held_locks: ContextVar[frozenset[Path]] = ContextVar("held_locks", default=frozenset())

if sys.platform == "win32":

    @contextmanager
    def _acquire(path: Path, on_wait: OnWait) -> Iterator[None]:
        from filelock import FileLock, Timeout

        path.parent.stat()  # filelock would create a folder whose name was mistyped
        lock = FileLock(path)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            if on_wait:
                on_wait()
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
            with suppress(OSError):  # it fails if the next holder has opened the file
                path.unlink()

else:

    @contextmanager
    def _acquire(path: Path, on_wait: OnWait) -> Iterator[None]:
        """Hold `flock` on a file. Unlike filelock's, this leaves no file beside the user's pack."""
        import fcntl

        while True:
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            try:
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    if on_wait:
                        on_wait()
                    on_wait = None
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
                # A holder deletes the file before it unlocks. A lock on a deleted file excludes
                # nobody, so in that case start again.
                if _is_at_path(descriptor, path):
                    try:
                        yield
                    finally:
                        with suppress(FileNotFoundError):
                            path.unlink()
                    return
            finally:
                os.close(descriptor)

    def _is_at_path(descriptor: int, path: Path) -> bool:
        try:
            return os.path.samestat(os.fstat(descriptor), path.stat())
        except FileNotFoundError:
            return False


@contextmanager
def file_lock(path: Path, on_wait: OnWait = None) -> Iterator[bool]:
    """Hold the exclusive lock that the file `path` stands for. A thread may take it again.

    Yields:
        True if this call took the lock, and False if the thread already held it.
    """
    if path in _held_locks.get() or sys.platform == "emscripten":  # a browser has one process
        yield False
        return
    with _acquire(path, on_wait):
        token = _held_locks.set(_held_locks.get() | {path})
        try:
            yield True
        finally:
            _held_locks.reset(token)
