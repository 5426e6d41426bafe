"""Unpacking a page's bytes, which may have been made to fill the memory."""

from __future__ import annotations

import zlib

from paragraph_py.content.validation import ContentError

MAX_UNPACKED = 4 << 20  # bytes of one page's words or hotspots; a newspaper's page has 200 KB


def deflate(data: bytes) -> bytes:
    """Pack what `inflate` will take."""
    if len(data) > MAX_UNPACKED:
        raise ContentError(f"they take over {MAX_UNPACKED >> 20} MB; shorten or remove some")
    return zlib.compress(data)


def inflate(data: bytes) -> bytes:
    """Unpack a page's bytes, up to the limit."""
    stream = zlib.decompressobj()
    try:
        unpacked = stream.decompress(data, MAX_UNPACKED + 1)
    except zlib.error as error:
        raise ContentError("they do not unpack") from error
    if not stream.eof or stream.unused_data or len(unpacked) > MAX_UNPACKED:
        raise ContentError("they do not unpack")
    return unpacked
