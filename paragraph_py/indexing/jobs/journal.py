"""A journal of finished tasks, kept until the pack is written, so that a killed run can resume."""

from __future__ import annotations

import hashlib
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from paragraph_py.indexing.recipe import INDEXER_VERSION
from paragraph_py.pack.atomic import companion_path
from paragraph_py.pack.lock import OnWait, file_lock

_HEADER = struct.Struct("<32sQI")  # of a record: its key, and its data's length and CRC-32


def journal_key(*inputs: object) -> bytes:
    """Return the key for a result, given everything that the result depends on."""
    return hashlib.sha256(repr((INDEXER_VERSION, *inputs)).encode()).digest()


def _checksum(key: bytes, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(key))


class Journal:
    """A map from keys to bytes, in an append-only file.

    Opening it drops any record that a crash left unfinished.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._end = file, 0
        self._spans: dict[bytes, tuple[int, int]] = {}  # each record's data: offset and length
        self._used: set[bytes] = set()
        self.finished = False  # set this once the work is in a pack, to have the file deleted
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        while len(header := file.read(_HEADER.size)) == _HEADER.size:
            key, length, checksum = _HEADER.unpack(header)
            if not 0 < length <= size - file.tell():
                break
            if _checksum(key, file.read(length)) != checksum:
                break
            self._register(key, length)
        file.truncate(self._end)

    def _register(self, key: bytes, length: int) -> None:
        self._spans[key] = self._end + _HEADER.size, length
        self._end += _HEADER.size + length

    def __len__(self) -> int:
        return len(self._spans)

    def __contains__(self, key: bytes) -> bool:
        return key in self._spans

    def __getitem__(self, key: bytes) -> bytes:
        self._used.add(key)
        offset, length = self._spans[key]
        self._file.seek(offset)
        return self._file.read(length)

    def __setitem__(self, key: bytes, data: bytes) -> None:
        self._file.seek(self._end)
        self._file.write(_HEADER.pack(key, len(data), _checksum(key, data)) + data)
        self._file.flush()
        self._register(key, len(data))

    @property
    def is_mostly_unused(self) -> bool:
        """Whether most records are from some other run, which may still be resumed."""
        return 2 * len(self._used) < len(self._spans)


@contextmanager
def open_journal(pack: str | os.PathLike[str], on_wait: OnWait) -> Iterator[Journal]:
    """Open the journal beside a pack, waiting for any other run that has it."""
    path = companion_path(pack, "work")
    with file_lock(companion_path(pack, "work-lock"), on_wait):
        # The journal holds the files' words, which may be private. So only its owner may read it,
        # and a symbolic link, which could lead anywhere, is not followed.
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
        journal = None
        try:
            with os.fdopen(os.open(path, flags, 0o600), "r+b") as file:
                yield (journal := Journal(file))
        finally:  # the file is closed by now, as Windows cannot delete an open one
            if journal is not None and (journal.finished or not len(journal)):
                path.unlink(missing_ok=True)
