"""Image arithmetic on four 16-bit pixels (lanes) at a time, packed in 64-bit integers.

numpy in WebAssembly has no SIMD, so an operation costs the same for each element whatever its
width. Every image here is C-contiguous, and its width is a multiple of `ALIGN`.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence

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
    upper, lower = packed[0::2].copy(), packed[1::2].copy()  # arithmetic is slow with strides
    sums = upper & _LOW_BYTES
    upper >>= np.uint64(8)
    upper &= _LOW_BYTES
    sums += upper
    sums += np.bitwise_and(lower, _LOW_BYTES, out=upper)
    lower >>= np.uint64(8)
    lower &= _LOW_BYTES
    sums += lower
    return sums.view(np.uint16)


def block_means(image: Grey16) -> Grey16:
    """Average each 2x2 block of an (H, W) image of 14 bits or fewer, to (H/2, W/2)."""
    packed = image.view(np.uint64)
    sums = packed[0::2] + packed[1::2]
    sums += sums >> np.uint64(16)
    return shift_down(sums, 2).view(np.uint32).astype(np.uint16)


def wide_block_sums(image: Grey16) -> Grey16:
    """Sum each 4x4 block of an (H, W) image of 12 bits or fewer, to (H/4, W/4)."""
    packed = image.view(np.uint64)
    sums = packed[0::4] + packed[1::4]
    sums += packed[2::4]
    sums += packed[3::4]
    sums *= np.uint64(_EACH_LANE)  # which adds all four lanes up in the highest
    return sums.view(np.uint16)[:, 3::4]


def blur(image: Grey16, bits: int, steps: Sequence[int]) -> Grey16:
    """Blur by adding to each pixel the one that is a step away, along both axes, for each step.

    Rows run on into each other, so `sum(steps) / 2` pixels at each edge hold no meaning.

    Args:
        image: (H, W) values below 2**bits.
        bits: at most 14.
        steps: in pixels, with an even sum. Each adds a variance of `step**2 / 4`, so a step of 2
            does the work of four of 1, but its flat top closes the gaps between small words.

    Returns:
        (H, W) values scaled to be below 2**16.
    """
    height, width = image.shape
    row, size = width // 4, image.size // 4
    centring = sum(steps) // 2 * (width + 1)
    current = np.zeros(size + (sum(steps) + 2) * (row + 1), np.uint64)
    moved = np.empty_like(current)
    pixels, moved_pixels = current.view(np.uint16), moved.view(np.uint16)
    pixels[centring : centring + image.size] = image.reshape(-1)
    for done, step in enumerate(steps):
        if bits > 14:
            drop = min(2 * (len(steps) - done), 6)
            shift_down(current, drop)
            bits -= drop
        # A copy is far cheaper than arithmetic on a view that is not aligned to 64 bits.
        moved_pixels[:-step], moved_pixels[-step:] = pixels[step:], 0
        moved += current
        np.add(moved[: -step * row], moved[step * row :], out=current[: -step * row])
        bits += 2
    if bits < 16:
        current <<= np.uint64(16 - bits)
    return pixels[: image.size].reshape(height, width)


def blur_steps(passes: int) -> tuple[int, ...]:
    """Return few steps for `blur`, with the variance of an even number of steps of 1."""
    long = max(passes - 2, 0) // 4
    return (1,) * (passes - 4 * long) + (2,) * long


def fill_lanes(coarse: Grey16) -> Packed:
    """Repeat each pixel of an (H, W) image in the four lanes of a 64-bit integer."""
    return coarse.astype(np.uint64) * np.uint64(_EACH_LANE)
