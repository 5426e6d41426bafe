"""Parse the boxes of MP4, M4A and AVIF files, and locate the data that they describe."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

ByteRange = tuple[int, int]  # start and stop offsets in the file


@dataclass(frozen=True)
class Box:
    """An ISO base media box, or the whole file. Iterating over it yields its children."""

    data: memoryview  # the whole file
    kind: bytes
    start: int
    body: int  # the offset at which its header ends
    stop: int

    def skip(self, count: int) -> Box:
        """Return the box without the first `count` bytes of its body, to reach its children."""
        return replace(self, body=self.body + count)

    def __iter__(self) -> Iterator[Box]:
        position = self.body
        while position + 8 <= self.stop:
            (size, kind), body = struct.unpack_from(">I4s", self.data, position), position + 8
            if size == 1:
                size, body = int.from_bytes(self.data[body : body + 8]), body + 8
            stop = min(position + size, self.stop) if size else self.stop
            if stop < body:
                return
            yield Box(self.data, kind, position, body, stop)
            position = stop

    def find(self, *path: bytes) -> Iterator[Box]:
        """Yield the descendants that a path of box types leads to."""
        for child in self:
            if child.kind == path[0]:
                yield from child.find(*path[1:]) if path[1:] else [child]

    def fields(self, layout: str, offset: int = 0) -> tuple[int, ...]:
        """Unpack big-endian numbers at `offset` in the body, by a `struct` layout."""
        return struct.unpack_from(f">{layout}", self.data[self.body : self.stop], offset)

    def table(self, layout: str, offset: int) -> Iterator[tuple[int, ...]]:
        """Yield the rows that follow a 32-bit count at `offset` in the body."""
        (count,), start = self.fields("I", offset), self.body + offset + 4
        rows = self.data[start : self.stop][: count * struct.calcsize(f">{layout}")]
        return struct.iter_unpack(f">{layout}", rows)

    @property
    def version(self) -> int:
        """The version byte, for types of box that have one."""
        return self.fields("B")[0]


class _Cursor:
    """Reads consecutive fields whose widths the box itself states."""

    def __init__(self, box: Box) -> None:
        self._rest = box.data[box.body : box.stop]

    def take(self, width: int) -> int:
        if width > len(self._rest):
            raise IndexError("the box is cut short")
        field, self._rest = self._rest[:width], self._rest[width:]
        return int.from_bytes(field)


def track_id(track: Box) -> int:
    """Return the ID by which fragments refer to a `trak`."""
    return next((h.fields("I", 20 if h.version else 12)[0] for h in track.find(b"tkhd")), 0)


def sample_chunks(track: Box) -> Iterator[ByteRange]:
    """Yield the byte range of each chunk of samples that a `trak` lists."""
    for tables in track.find(b"mdia", b"minf", b"stbl"):
        boxes = {box.kind: box for box in tables}
        (default_size,) = boxes[b"stsz"].fields("I", 4)
        sizes = (size for (size,) in boxes[b"stsz"].table("I", 8))
        counts, count = {first: n for first, n, _ in boxes[b"stsc"].table("III", 4)}, 0
        starts = boxes[b"stco"].table("I", 4) if b"stco" in boxes else boxes[b"co64"].table("Q", 4)
        for number, (start,) in enumerate(starts, 1):
            count = counts.get(number, count)
            yield start, start + (default_size * count or sum(islice(sizes, count)))


def _run_range(run: Box, base: int, position: int, default_size: int) -> ByteRange:
    """Return the byte range of a `trun`'s samples, which by default start at `position`."""
    flags, count = run.fields("II")
    start = base + run.fields("i", 8)[0] if flags & 0x1 else position
    if not flags & 0x200:
        return start, start + count * default_size
    first = 8 + 4 * (flags & 0x105).bit_count()
    step = 4 * (flags & 0xF00).bit_count()
    return start, start + sum(run.fields("I", first + n * step)[0] for n in range(count))


def fragment_runs(file: Box) -> Iterator[tuple[int, Box, list[ByteRange]]]:
    """Yield each `traf` of a fragmented file: its track's ID, the box, and its sample ranges."""
    defaults = file.find(b"moov", b"mvex", b"trex")
    sizes = {box.fields("I", 4)[0]: box.fields("I", 16)[0] for box in defaults}
    for fragment in file.find(b"moof"):
        position = fragment.start
        for part in fragment.find(b"traf"):
            header = _Cursor({box.kind: box for box in part}[b"tfhd"])
            flags, track = header.take(4), header.take(4)
            base = (
                header.take(8) if flags & 0x1 else fragment.start if flags & 0x20000 else position
            )
            header.take(4 * (flags & 0xA).bit_count())
            default_size = header.take(4) if flags & 0x10 else sizes.get(track, 0)
            position, runs = base, []
            for run in part.find(b"trun"):
                runs.append(_run_range(run, base, position, default_size))
                position = runs[-1][1]
            yield track, part, runs


def item_extents(meta: Box) -> Iterator[tuple[int, ByteRange]]:
    """Yield the item ID and byte range of each extent that an image's `meta` lists."""
    inline = next((box.body for box in meta.find(b"idat")), 0)
    for box in meta.find(b"iloc"):
        cursor, id_bytes = _Cursor(box.skip(4)), 4 if box.version == 2 else 2
        offset, length, base, index = (*divmod(cursor.take(1), 16), *divmod(cursor.take(1), 16))
        for _ in range(cursor.take(id_bytes)):
            item, method = cursor.take(id_bytes), cursor.take(2 if box.version else 0)
            cursor.take(2)
            origin = cursor.take(base) + (inline if method == 1 else 0)
            for _ in range(cursor.take(2) * bool(length)):
                cursor.take(index if box.version else 0)
                start = origin + cursor.take(offset)
                yield item, (start, start + cursor.take(length))
