"""Detect media files that were truncated, as by an unfinished copy or download.

MP3, AAC, FLAC, Ogg and GIF are not checked: a truncated stream just plays for less time.
"""

from __future__ import annotations

from collections.abc import Callable

from paragraph_py.content.metadata import matroska
from paragraph_py.content.metadata.mp4_boxes import Box
from paragraph_py.content.metadata.riff import riff_chunks

_UNKNOWN_LENGTH = 0x7FFF_0000  # bytes; a streaming recorder writes a length at least this large


def _is_mp4_truncated(data: memoryview) -> bool:
    """Return whether the index or the samples are missing, or run past the end."""
    boxes = list(Box(data, b"", 0, 0, len(data)))
    kinds = {box.kind for box in boxes}
    if b"meta" not in kinds and not {b"moov", b"mdat"} <= kinds:  # a picture's index is `meta`
        return True
    last = boxes[-1]
    is_long = last.body - last.start > 8  # its size then follows its type
    size = data[last.start + 8 : last.body] if is_long else data[last.start : last.start + 4]
    return last.kind != b"free" and last.start + int.from_bytes(size) > len(data)


def _is_riff_truncated(data: memoryview) -> bool:
    return any(
        stop - start - 8 < int.from_bytes(data[start + 4 : start + 8], "little") < _UNKNOWN_LENGTH
        for _, start, stop in riff_chunks(data)
    )


_CHECKS: dict[str, Callable[[memoryview], bool]] = {
    "jpg": lambda data: bytes(data[-2:]) != b"\xff\xd9",
    "png": lambda data: bytes(data[-8:-4]) != b"IEND",
    **dict.fromkeys(("mp4", "m4a", "avif"), _is_mp4_truncated),
    **dict.fromkeys(("webm", "weba"), matroska.is_truncated),
    **dict.fromkeys(("wav", "webp"), _is_riff_truncated),
}


def is_truncated(data: memoryview, suffix: str) -> bool:
    """Return whether a file is truncated. Strip it first, which removes any trailing data."""
    return suffix in _CHECKS and _CHECKS[suffix](data)
