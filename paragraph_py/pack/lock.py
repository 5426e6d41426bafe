"""A lock between processes that ends with its holder, even one that is killed."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

OnWait = Callable[[], None] | None  # called if another holder has to finish first

_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


def _remove(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.unlink()


@contextmanager
def _flocked(path: Path, waiting: OnWait) -> Iterator[None]:
    """Unlike `filelock`'s, this leaves no file beside the user's pack."""
    import fcntl

    while True:
        with ExitStack() as stack:
            handle = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
            stack.callback(os.close, handle)
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if waiting:
                    waiting()
                waiting = None
                fcntl.flock(handle, fcntl.LOCK_EX)
            # A holder deletes the file before it lets go, and a lock on a deleted file bars nobody.
            current = False
            with suppress(FileNotFoundError):
                current = os.path.samestat(os.fstat(handle), path.stat())
            if current:
                stack.callback(_remove, path)
                yield
                return


@contextmanager
def file_lock(path: Path, waiting: OnWait = None) -> Iterator[bool]:
    """Hold the lock that a file stands for. Gives False to a thread that holds it already."""
    if path in _held.get() or sys.platform == "emscripten":  # where there is no other process
        yield False
        return
    with ExitStack() as stack:
        if sys.platform == "win32":
            from filelock import FileLock

            stack.enter_context(FileLock(path))
        else:
            stack.enter_context(_flocked(path, waiting))
        stack.callback(_held.reset, _held.set(_held.get() | {path}))
        yield True
