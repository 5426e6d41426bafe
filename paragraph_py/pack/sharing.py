"""Open and replace files so that a file can be replaced while it is being read, on any system.

POSIX always allows that. Windows never replaces or deletes a file that is open or mapped. It does
rename one, and delete it later, but only if every reader opened it with FILE_SHARE_DELETE, which
Python's `open` does not ask for.
"""

from __future__ import annotations

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes

    GENERIC_READ, SHARE_READ_WRITE_DELETE, OPEN_EXISTING = 0x80000000, 0b111, 3
    _create_file = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
    _create_file.restype = wintypes.HANDLE
    _create_file.argtypes = (
        *(wintypes.LPCWSTR, wintypes.DWORD, wintypes.DWORD, wintypes.LPVOID),
        *(wintypes.DWORD, wintypes.DWORD, wintypes.HANDLE),
    )

    def _open_descriptor(path: str, flags: int) -> int:
        handle = _create_file(
            os.fspath(path), GENERIC_READ, SHARE_READ_WRITE_DELETE, None, OPEN_EXISTING, 0, None
        )
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(ctypes.get_last_error())
        return msvcrt.open_osfhandle(handle, flags)

    def _delete_when_closed(path: Path) -> None:
        path.chmod(stat.S_IWRITE)  # a read-only file cannot be deleted
        os.close(os.open(path, os.O_RDONLY | os.O_TEMPORARY))

else:
    _open_descriptor, _delete_when_closed = os.open, os.unlink


def open_shared(path: str | os.PathLike[str]) -> BinaryIO:
    """Open a file for reading, in a way that lets `replace_shared` replace it meanwhile."""
    return open(path, "rb", opener=_open_descriptor)


def replace_shared(source: Path, target: Path, aside: Path) -> None:
    """Rename `source` to `target`. Whoever has the old `target` open goes on reading the old one.

    Args:
        source: the new file.
        target: the name that it is to have.
        aside: an unused name in the same folder. On Windows the old file has it until its last
            reader closes it, and `target` is missing for the moment between the two renames.
    """
    try:
        source.replace(target)
    except PermissionError:
        if not target.exists():
            raise
        try:
            target.rename(aside)
            source.rename(target)
        finally:
            if aside.exists() and not target.exists():  # the second rename failed, or never ran
                aside.rename(target)
        with suppress(OSError):  # the new file is in place, and the next writer clears up
            _delete_when_closed(aside)
