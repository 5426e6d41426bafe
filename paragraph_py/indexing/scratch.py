"""Scratch storage for building a pack: in memory for a small one, and on disk for any size.

Scratch files are only read and written, never mapped, so every operating system can delete them.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.pack.sections import Section

ScratchFactory = Callable[[], IO[bytes]]  # returns a new, empty file
IN_MEMORY: ScratchFactory = io.BytesIO

RECORDS_IN_MEMORY = 1 << 20  # at a time, while sorting
SLICE_BITS = 12  # a sorter partitions its records into slices by this many leading bits of the key


class Spool(Section):
    """A section that is written by appending to a scratch file."""

    def __init__(self, scratch: ScratchFactory) -> None:
        self._file, self._size = scratch(), 0

    def __len__(self) -> int:
        return self._size

    def append(self, data: NDArray[Any] | bytes) -> None:
        """Append some bytes, or the bytes of an array."""
        self._file.seek(self._size)
        self._size += self._file.write(data if isinstance(data, bytes) else data.tobytes())

    def read(self, start: int, stop: int) -> memoryview:
        self._file.seek(start)
        return memoryview(self._file.read(min(stop, self._size) - start))

    def records(self, dtype: np.dtype[Any], first: int, stop: int) -> NDArray[Any]:
        """Read the contents as an array of `dtype`, from item `first` up to `stop`."""
        return np.frombuffer(self.read(first * dtype.itemsize, stop * dtype.itemsize), dtype)

    def batches(self, dtype: np.dtype[Any], size: int) -> Iterator[NDArray[Any]]:
        """Yield all the contents as arrays of `dtype`, `size` items at a time."""
        for first in range(0, self._size // dtype.itemsize, size):
            yield self.records(dtype, first, first + size)

    def close(self) -> None:
        """Free the scratch file."""
        self._file.close()


class ExternalSorter:
    """A stable sort by the field `key`, of more records than fit in memory.

    Records are written to a scratch file in runs, each partitioned into slices. A few slices of all
    the runs are then read and sorted together.
    """

    def __init__(self, scratch: ScratchFactory, dtype: np.dtype[Any], key_bits: int) -> None:
        """Keys should be spread fairly evenly over the numbers of `key_bits` bits."""
        self._spool, self._dtype = Spool(scratch), dtype
        self._shift = np.uint64(max(key_bits - SLICE_BITS, 0))
        self._pending: list[NDArray[Any]] = []
        self._count = self._spilled = 0
        self._runs: list[NDArray[np.int64]] = []  # for each, where its slices start in the spool

    def add(self, records: NDArray[Any]) -> None:
        """Add some records."""
        self._pending.append(records)
        self._count += len(records)
        if self._count - self._spilled >= RECORDS_IN_MEMORY:
            self._spill()

    def _spill(self) -> None:
        records = np.concatenate([np.empty(0, self._dtype), *self._pending])
        slices = (records["key"] >> self._shift).astype(np.uint16)
        order = slices.argsort(kind="stable")
        starts = slices[order].searchsorted(np.arange((1 << SLICE_BITS) + 1, dtype=np.uint16))
        self._runs.append(starts.astype(np.int64) + self._spilled)
        self._spool.append(records.take(order))
        self._pending, self._spilled = [], self._count

    def sorted_parts(self) -> Iterator[NDArray[Any]]:
        """Yield all the records in order, in arrays. No slice is split between two."""
        self._spill()
        records_before = sum(run - run[0] for run in self._runs)
        part_ends = np.arange(RECORDS_IN_MEMORY, self._count, RECORDS_IN_MEMORY)
        cuts = np.searchsorted(records_before, part_ends).tolist()
        for first, stop in pairwise(sorted({0, *cuts, 1 << SLICE_BITS})):
            pieces = [self._spool.records(self._dtype, run[first], run[stop]) for run in self._runs]
            records = np.concatenate(pieces)
            del pieces
            yield records.take(records["key"].argsort(kind="stable"))
        self._spool.close()
