"""Sections of a file that is mapped into memory, each block checked when it is first used."""

from __future__ import annotations

import mmap
import zlib

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Indices
from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.sections import Section

RESIDENT = 32 << 20  # bytes that may be read through before their memory is given back


class MappedFile:
    """A pack's bytes, and a count of how many have been read through."""

    def __init__(self, data: mmap.mmap | bytes | memoryview, name: str) -> None:
        self.data, self.name = memoryview(data), name
        self._source, self._passed = data, 0

    def passed(self, count: int) -> None:
        """Count bytes read once. A mapped page stays resident until the system is told."""
        self._passed += count
        if self._passed > RESIDENT:
            self._passed = 0
            if isinstance(self._source, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
                self._source.madvise(mmap.MADV_DONTNEED)


class MappedSection(Section):
    """A stretch of a file, with a CRC-32 for each of its blocks."""

    def __init__(
        self, file: MappedFile, data: memoryview, checksums: NDArray[np.uint32], block: int
    ) -> None:
        super().__init__(data)
        self._file, self._checksums, self._block = file, checksums, block
        self._good = bytearray(len(checksums))

    def _check(self, blocks: Indices) -> None:
        data, size = self.data, self._block
        found = [zlib.crc32(data[b * size : b * size + size]) for b in blocks.tolist()]
        if found != self._checksums[blocks].tolist():
            raise damaged_error(self._file.name, "a section fails its checksum")
        np.frombuffer(self._good, np.bool_)[blocks] = True

    def need(self, start: int, stop: int) -> None:
        first, last = start // self._block, -(-stop // self._block)
        if self._good.find(0, first, last) >= 0:
            self._check((~np.frombuffer(self._good, np.bool_)[first:last]).nonzero()[0] + first)

    def need_many(self, starts: Indices, stops: Indices) -> None:
        blocks, last = starts // self._block, (stops - 1) // self._block
        steps = np.arange(int((last - blocks).max(initial=0)) + 1)[:, None]
        blocks = np.minimum(blocks + steps, last).reshape(-1)
        blocks = np.sort(blocks[~np.frombuffer(self._good, np.bool_)[blocks]])
        if len(blocks):
            self._check(blocks[np.append(True, blocks[1:] != blocks[:-1])])

    def read(self, start: int, stop: int) -> memoryview:
        self._file.passed(stop - start)
        return super().read(start, stop)
