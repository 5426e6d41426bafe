"""Finished work, kept until its pack is written, so that a run that is killed can go on."""

from __future__ import annotations

import hashlib
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from paragraph_py.pack.atomic import companion_path
from paragraph_py.pack.lock import OnWait, file_lock

EDITION = 3  # rises whenever a page would be read differently, so that old work is not used
_RECORD = struct.Struct("<32sQI")  # the key, and the length and CRC-32 of the bytes that follow


def key_of(*facts: object) -> bytes:
    """Name a piece of work by all that decides its result."""
    return hashlib.sha256(repr((EDITION, *facts)).encode()).digest()


class Journal:
    """Records in a file that is only appended to. One that a crash left unfinished is dropped."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end = file, 0
        self._places: dict[bytes, tuple[int, int]] = {}
        self._used: set[bytes] = set()
        self.finished = False  # set once the work is in a pack
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        while len(head := file.read(_RECORD.size)) == _RECORD.size:
            key, length, checksum = _RECORD.unpack(head)
            if not 0 < length <= size - file.tell():
                break
            if zlib.crc32(file.read(length), zlib.crc32(key)) != checksum:
                break
            self._note(key, length)
        file.truncate(self._end)

    def _note(self, key: bytes, length: int) -> None:
        self._places[key] = self._end + _RECORD.size, length
        self._end += _RECORD.size + length

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, key: bytes) -> bool:
        return key in self._places

    def __getitem__(self, key: bytes) -> bytes:
        self._used.add(key)
        start, length = self._places[key]
        self._file.seek(start)
        return self._file.read(length)

    def __setitem__(self, key: bytes, data: bytes) -> None:
        self._file.seek(self._end)
        self._file.write(_RECORD.pack(key, len(data), zlib.crc32(data, zlib.crc32(key))) + data)
        self._file.flush()
        self._note(key, len(data))

    @property
    def mostly_unused(self) -> bool:
        """Whether most of the work is that of some other run, which may yet go on."""
        return 2 * len(self._used) < len(self._places)


@contextmanager
def journal_for(pack: str | os.PathLike[str], waiting: OnWait) -> Iterator[Journal]:
    """Open the journal beside a pack. One run has it at a time."""
    path = companion_path(pack, "work")
    with file_lock(companion_path(pack, "work-lock"), waiting):
        # It holds the words of the files, which may be private; and a link could lead anywhere.
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
        file = os.fdopen(os.open(path, flags, 0o600), "r+b")
        journal = None
        try:
            with file:
                yield (journal := Journal(file))
        finally:
            if journal is not None and (journal.finished or not len(journal)):
                path.unlink(missing_ok=True)
