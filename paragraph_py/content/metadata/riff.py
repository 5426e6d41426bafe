"""Parse RIFF, the container of WebP and WAV."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence

from paragraph_py.content.metadata.edits import Edit


def riff_chunks(data: memoryview) -> Iterator[tuple[bytes, int, int]]:
    """Yield each chunk's type, start and stop. The range includes its header and padding."""
    offset = 12
    while offset < len(data):
        kind, length = struct.unpack("<4sI", bytes(data[offset : offset + 8]).ljust(8, b"\0"))
        if kind == b"data" and not length:  # a recorder that streams cannot know the length
            length = len(data)
        start, offset = offset, min(offset + 8 + length + length % 2, len(data))
        yield kind, start, offset


def with_length_edit(data: memoryview, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Yield the edits, and one more that corrects the file's length for them."""
    yield from edits
    if edits:
        length = len(data) - 8 + sum(len(new) - (stop - start) for start, stop, new in edits)
        yield Edit(4, 8, struct.pack("<I", length))
