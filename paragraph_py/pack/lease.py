"""A Linux read lease, which makes anyone who opens a file for writing wait while it is read.

`cp` empties a file before it fills it, and reading a mapping past its file's end kills the process.
"""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def read_lease(descriptor: int) -> Iterator[None]:
    """Keep writers waiting during a short block. Raises `BlockingIOError` if one has the file open.

    Only Linux has leases, and only for a file's owner. Without one the block runs unguarded.
    Windows needs none, since it refuses to shorten a mapped file.
    """
    if sys.platform != "linux":
        yield
        return
    import fcntl

    try:
        # The holder is signalled when a writer waits. The default, SIGIO, would end the process.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        raise
    except OSError:
        pass
    try:
        yield
    finally:
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
