"""Image arithmetic on four 16-bit pixels (lanes) at a time, packed in 64-bit integers.

numpy in WebAssembly has no SIMD, so an operation costs the same for each element whatever its
width. Every image here is C-contiguous, and its width is a multiple of `ALIGN`.
"""

from __future__ import annotations

import sys

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]
Grey16 = NDArray[np.uint16]
Packed = NDArray[np.uint64]

# glibc gives large blocks back to the system at once, and then every temporary image costs more
# in page faults than in arithmetic. Freeing one block this large raises its threshold for good.
np.empty(24 << 20 if sys.platform == "linux" else 0, np.uint8)

ALIGN = 8  # pixels: the bytes in a 64-bit integer
_EACH_LANE = 0x0001_0001_0001_0001
_LOW_BYTES = np.uint64(0xFF * _EACH_LANE)


def as_packed(image: Grey | Grey16) -> Packed:
    """View an image as one row of 64-bit integers, without copying it."""
    return image.reshape(-1).view(np.uint64)


def shift_down(lanes: Packed, bits: int) -> Packed:
    """Divide each 16-bit lane by 2**bits, in place."""
    lanes >>= np.uint64(bits)
    lanes &= np.uint64((0xFFFF >> bits) * _EACH_LANE)
    return lanes


def block_sums(image: Grey) -> Grey16:
    """Sum each 2x2 block of an (H, W) image of even height, to (H/2, W/2)."""
    packed = image.view(np.uint64)
    upper, lower = packed[0::2], packed[1::2]
    sums = upper & _LOW_BYTES
    part = lower & _LOW_BYTES
    sums += part
    for rows in (upper, lower):
        np.right_shift(rows, np.uint64(8), out=part)
        part &= _LOW_BYTES
        sums += part
    return sums.view(np.uint16)


def binomial_blur(image: Grey16, bits: int, passes: int, step: int = 1) -> Grey16:
    """Blur by adding pixels `step` apart along both axes; `passes * step` must be even.

    Rows run on into each other, so `passes * step / 2` pixels at each edge hold no meaning.

    Args:
        image: (H, W) values below 2**bits.
        bits: at most 14.
        passes: each adds a variance of `step**2 / 4` square pixels.
        step: more than 1 only suits an image that is already smooth over that distance.

    Returns:
        (H, W) values scaled to be below 2**16.
    """
    height, width = image.shape
    row, size = step * width // 4, image.size // 4
    centring = passes * step // 2 * (width + 1)
    current, moved = (np.zeros(size + (passes + 2) * (row + 1), np.uint64) for _ in range(2))
    current.view(np.uint16)[centring : centring + image.size] = image.reshape(-1)
    for done in range(passes):
        if bits > 14:
            drop = min(2 * (passes - done), 6)
            shift_down(current, drop)
            bits -= drop
        # A copy is far cheaper than arithmetic on a view that is not aligned to 64 bits.
        moved.view(np.uint16)[:-step] = current.view(np.uint16)[step:]
        moved += current
        np.add(moved[:-row], moved[row:], out=current[:-row])
        bits += 2
    if bits < 16:
        current <<= np.uint64(16 - bits)
    return current[:size].view(np.uint16).reshape(height, width)


def fill_lanes(coarse: Grey16) -> Packed:
    """Repeat each pixel of an (H, W) image in the four lanes of a 64-bit integer."""
    return coarse.astype(np.uint64) * np.uint64(_EACH_LANE)
