"""Sections of a file that is mapped into memory, each block checked when it is first used."""

from __future__ import annotations

import mmap
import zlib

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Indices
from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.sections import Section

MAX_RESIDENT_BYTES = 32 << 20  # read sequentially before their memory is given back to the system


class MappedFile:
    """A pack's bytes. It counts sequential reads, so that copying a pack takes little memory."""

    def __init__(self, data: mmap.mmap | bytes | memoryview, name: str) -> None:
        self.data, self.name = memoryview(data), name
        self._source, self._bytes_read = data, 0

    def record_read(self, count: int) -> None:
        """Count bytes that were read, and now and then let the system drop the mapped pages."""
        self._bytes_read += count
        if self._bytes_read > MAX_RESIDENT_BYTES:
            self._bytes_read = 0
            if isinstance(self._source, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
                self._source.madvise(mmap.MADV_DONTNEED)


class MappedSection(Section):
    """A byte range of a file, with a CRC-32 for each block of `block_size` bytes."""

    def __init__(
        self, file: MappedFile, data: memoryview, checksums: NDArray[np.uint32], block_size: int
    ) -> None:
        super().__init__(data)
        self._file, self._checksums, self._block_size = file, checksums, block_size
        self._is_verified = bytearray(len(checksums))  # 1 for each block that has been verified

    def _verify(self, blocks: Indices) -> None:
        data, size = self.data, self._block_size
        found = [zlib.crc32(data[b * size : b * size + size]) for b in blocks.tolist()]
        if found != self._checksums[blocks].tolist():
            raise damaged_error(self._file.name, "a section fails its checksum")
        np.frombuffer(self._is_verified, np.bool_)[blocks] = True

    def need(self, start: int, stop: int) -> None:
        first, last = start // self._block_size, -(-stop // self._block_size)
        if self._is_verified.find(0, first, last) >= 0:
            self._verify(
                (~np.frombuffer(self._is_verified, np.bool_)[first:last]).nonzero()[0] + first
            )

    def need_many(self, starts: Indices, stops: Indices) -> None:
        blocks, last = starts // self._block_size, (stops - 1) // self._block_size
        steps = np.arange(int((last - blocks).max(initial=0)) + 1)[:, None]
        blocks = np.minimum(blocks + steps, last).reshape(-1)
        blocks = np.sort(blocks[~np.frombuffer(self._is_verified, np.bool_)[blocks]])
        if len(blocks):
            self._verify(blocks[np.append(True, blocks[1:] != blocks[:-1])])

    def read(self, start: int, stop: int) -> memoryview:
        self._file.record_read(stop - start)
        return super().read(start, stop)
