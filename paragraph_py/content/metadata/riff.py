"""RIFF, the envelope of WebP and WAV."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence

from paragraph_py.content.metadata.edits import Edit


def chunks(data: memoryview) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's type, start and stop, with its header and padding."""
    at = 12
    while at < len(data):
        kind, length = struct.unpack("<4sI", bytes(data[at : at + 8]).ljust(8, b"\0"))
        if kind == b"data" and not length:  # a recorder that streams cannot know the length
            length = len(data)
        start, at = at, min(at + 8 + length + length % 2, len(data))
        yield kind, start, at


def rewritten(data: memoryview, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Some edits, and the one that then corrects the file's length."""
    yield from edits
    if edits:
        length = len(data) - 8 + sum(len(new) - (stop - start) for start, stop, new in edits)
        yield Edit(4, 8, struct.pack("<I", length))
