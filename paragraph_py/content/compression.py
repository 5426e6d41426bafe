"""Compress and decompress a page's words or hotspots, with a limit against zip bombs."""

from __future__ import annotations

import zlib

from paragraph_py.content.validation import ContentError

MAX_INFLATED_BYTES = 4 << 20  # of one page's words or hotspots; a newspaper page has 200 KB


def deflate(data: bytes) -> bytes:
    """Compress data. Raises `ContentError` if it is too large for `inflate` to accept."""
    if len(data) > MAX_INFLATED_BYTES:
        raise ContentError(f"they take over {MAX_INFLATED_BYTES >> 20} MB; shorten or remove some")
    return zlib.compress(data)


def inflate(data: bytes) -> bytes:
    """Decompress data. Raises `ContentError` if it is damaged or exceeds the limit."""
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(data, MAX_INFLATED_BYTES + 1)
    except zlib.error as error:
        raise ContentError("they do not unpack") from error
    if not stream.eof or stream.unused_data or len(unpacked) > MAX_INFLATED_BYTES:
        raise ContentError("they do not unpack")
    return unpacked
