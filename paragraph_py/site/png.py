"""Write a PNG with no metadata, and read such a file back, without Pillow."""

import struct
import zlib

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]  # (H, W, 4) with alpha, or (H, W, 3) without

SIGNATURE = b"\x89PNG\r\n\x1a\n"
COLOUR_TYPES = {3: 2, 4: 6}  # by the number of channels
UP_FILTER = 2  # stores each row as its difference from the row above
_SIZE_AT, _DATA_AT = 16, 41  # offsets in a file that has only a header, data and an end


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def write_png(pixels: Pixels) -> bytes:
    height, width, depth = pixels.shape
    rows = np.diff(pixels.reshape(height, -1), axis=0, prepend=np.uint8(0))
    header = struct.pack(">IIBBxxx", width, height, 8, COLOUR_TYPES[depth])
    data = zlib.compress(np.insert(rows, 0, UP_FILTER, axis=1).tobytes())
    return SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", data) + _chunk(b"IEND", b"")


def read_png(png: bytes) -> Pixels:
    """Return the (H, W, 4) pixels that `write_png` was given. Raises ValueError for other files."""
    try:
        width, height = struct.unpack_from(">II", png, _SIZE_AT)
        data = zlib.decompressobj().decompress(png[_DATA_AT:], height * (4 * width + 1) or 1)
        rows = np.frombuffer(data, np.uint8).reshape(height, 4 * width + 1)
        if not (rows.size and (rows[:, 0] == UP_FILTER).all()):
            raise ValueError("another filter")
    except (struct.error, zlib.error, ValueError, OverflowError) as error:
        raise ValueError("it is not as pARagraph wrote it; give it again.") from error
    return rows[:, 1:].cumsum(axis=0, dtype=np.uint8).reshape(height, width, 4)
