"""Changes to a file, kept apart from it, so that a large one need not be copied to be changed."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from paragraph_py.pack.sections import Section


class Edit(NamedTuple):
    """Bytes that take the place of a stretch of a file."""

    start: int
    stop: int
    new: bytes = b""


def overwrite(start: int, stop: int, head: bytes = b"") -> Edit:
    """Fill a stretch with `head` and then zeros, so that nothing after it moves."""
    return Edit(start, stop, head.ljust(stop - start, b"\0"))


class Edited(Section):
    """A section as some edits leave it. Only `read` and what is built on it give its bytes."""

    def __init__(self, original: Section, edits: Iterable[Edit]) -> None:
        super().__init__(b"")
        self._original, done = original, 0
        self._parts: list[range | bytes] = []
        for start, stop, new in sorted(edits):
            if start >= done:  # only in a damaged file do two overlap
                self._parts += [range(done, start), new]
                done = stop
        self._parts.append(range(done, len(original)))
        self._starts = list(accumulate(map(len, self._parts), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def read(self, start: int, stop: int) -> memoryview:
        pieces = []
        for place in range(bisect_right(self._starts, start) - 1, len(self._parts)):
            offset = self._starts[place]
            if offset >= stop:
                break
            part = self._parts[place][max(start - offset, 0) : stop - offset]
            if isinstance(part, bytes):
                pieces.append(memoryview(part))
            elif part:
                pieces.append(self._original.read(part.start, part.stop))
        return memoryview(b"".join(pieces))
