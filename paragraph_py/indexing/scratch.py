"""Working storage for a build: in memory for a small pack, and on disk for one of any size."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.pack.sections import Section

Scratch = Callable[[], IO[bytes]]  # makes an empty file
IN_MEMORY: Scratch = io.BytesIO

PART = 1 << 20  # records in memory at a time while sorting
SLICE_BITS = 12  # a sorter files its records under this many leading bits of their keys


class Spool(Section):
    """A section that is written by appending to a scratch file."""

    def __init__(self, scratch: Scratch) -> None:
        self._file, self._size = scratch(), 0

    def __len__(self) -> int:
        return self._size

    def append(self, data: NDArray[Any] | bytes) -> None:
        """Add bytes, or those of an array, at the end."""
        self._file.seek(self._size)
        self._size += self._file.write(data if isinstance(data, bytes) else data.tobytes())

    def read(self, start: int, stop: int) -> memoryview:
        self._file.seek(start)
        return memoryview(self._file.read(min(stop, self._size) - start))

    def records(self, dtype: np.dtype[Any], first: int, stop: int) -> NDArray[Any]:
        """Read part of an array."""
        return np.frombuffer(self.read(first * dtype.itemsize, stop * dtype.itemsize), dtype)

    def batches(self, dtype: np.dtype[Any], size: int) -> Iterator[NDArray[Any]]:
        """Read all of an array, `size` records at a time."""
        for first in range(0, self._size // dtype.itemsize, size):
            yield self.records(dtype, first, first + size)

    def close(self) -> None:
        """Give the storage back."""
        self._file.close()


class Sorter:
    """Sorts records, stably, by their field `key`, holding about `PART` of them at a time."""

    def __init__(self, scratch: Scratch, dtype: np.dtype[Any], key_bits: int) -> None:
        """Keys should be spread fairly evenly over the numbers of `key_bits` bits."""
        self._spool, self._dtype = Spool(scratch), dtype
        self._shift = np.uint64(max(key_bits - SLICE_BITS, 0))
        self._waiting: list[NDArray[Any]] = []
        self._count = self._filed = 0
        self._runs: list[NDArray[np.int64]] = []  # where each slice starts in the spool

    def add(self, records: NDArray[Any]) -> None:
        """Take more records."""
        self._waiting.append(records)
        self._count += len(records)
        if self._count - self._filed >= PART:
            self._file()

    def _file(self) -> None:
        records = np.concatenate([np.empty(0, self._dtype), *self._waiting])
        slices = (records["key"] >> self._shift).astype(np.uint16)
        order = slices.argsort(kind="stable")
        starts = slices[order].searchsorted(np.arange((1 << SLICE_BITS) + 1, dtype=np.uint16))
        self._runs.append(starts.astype(np.int64) + self._filed)
        self._spool.append(records.take(order))
        self._waiting, self._filed = [], self._count

    def parts(self) -> Iterator[NDArray[Any]]:
        """All the records in order. Those whose keys share their leading bits are in one part."""
        self._file()
        before = sum(run - run[0] for run in self._runs)
        cuts = np.searchsorted(before, np.arange(PART, self._count, PART)).tolist()
        for first, stop in pairwise(sorted({0, *cuts, 1 << SLICE_BITS})):
            pieces = [self._spool.records(self._dtype, run[first], run[stop]) for run in self._runs]
            records = np.concatenate(pieces)
            del pieces
            yield records.take(records["key"].argsort(kind="stable"))
        self._spool.close()
