"""Edits to a file that are applied as it is read, so that a large file is never copied."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from paragraph_py.pack.sections import Section


class Edit(NamedTuple):
    """Replaces the bytes from `start` to `stop` with `new`."""

    start: int
    stop: int
    new: bytes = b""


def overwrite(start: int, stop: int, head: bytes = b"") -> Edit:
    """Return an edit that fills a range with `head` and then zeros, so that nothing moves."""
    return Edit(start, stop, head.ljust(stop - start, b"\0"))


class EditedSection(Section):
    """A section with edits applied. Only `read`, and methods that call it, return its bytes."""

    def __init__(self, original: Section, edits: Iterable[Edit]) -> None:
        super().__init__(b"")
        self._original, position = original, 0
        self._parts: list[range | bytes] = []
        for start, stop, new in sorted(edits):
            if start >= position:  # edits overlap only in a damaged file
                self._parts += [range(position, start), new]
                position = stop
        self._parts.append(range(position, len(original)))
        self._starts = list(accumulate(map(len, self._parts), initial=0))

    def __len__(self) -> int:
        return self._starts[-1]

    def read(self, start: int, stop: int) -> memoryview:
        pieces = []
        for index in range(bisect_right(self._starts, start) - 1, len(self._parts)):
            offset = self._starts[index]
            if offset >= stop:
                break
            part = self._parts[index][max(start - offset, 0) : stop - offset]
            if isinstance(part, bytes):
                pieces.append(memoryview(part))
            elif part:
                pieces.append(self._original.read(part.start, part.stop))
        return memoryview(b"".join(pieces))
