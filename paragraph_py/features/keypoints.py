"""Keypoints: distinctive places in a picture, each with a binary code of its surroundings."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.codebook import Keys
from paragraph_py.features.descriptors import bit_margins, orientations, pooled_gradients
from paragraph_py.features.neighbours import argsmallest
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.features.scale_space import BASE_SIGMA, Extrema, ScaleSpace
from paragraph_py.geometry import Floats, Indices, Mask

# (N, 3) 32-bit integers, from the lowest bit up: BITS of description, 7 of orientation, and
# whether a page's keypoint lies in a picture.
Codes = NDArray[np.uint32]

BITS = 88
ANGLE_STEPS = 128  # steps of orientation in a whole turn
AREA = 16.0  # square sigmas of its own scale, that a keypoint is said to cover
KEYS, KEY_BITS = 2, 26  # a keypoint is filed under the low bits of its code's first two integers
MAX_PROBES = 205_000  # keys that one view may look up
GRID = 6  # cells across and down, over which the strongest keypoints are shared out
CROWDING = 0.25  # a keypoint's strength falls with its rank in its cell, to this power
_DESCRIPTION = np.uint32((1 << BITS - 64) - 1)  # of the third integer
_IN_PICTURE = np.uint32(1 << 31)
_SALTS = np.arange(1, KEYS + 1, dtype=np.uint64)[:, None] << np.uint64(KEY_BITS)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, kw_only=True)
class Keypoints(Blobs):
    """Blobs whose area gives their scale, and whose sigma is the finest scale that was searched."""

    ink: Ink = Ink.KEYPOINTS
    codes: Codes
    weak_bits: NDArray[np.uint32]  # (N, KEYS) the bits of each key that were nearly the other way

    def subset(self, rows: Indices | Mask) -> Keypoints:
        """Return some of the keypoints."""
        codes, weak_bits = self.codes[rows], self.weak_bits[rows]
        return Keypoints(
            self.xy[rows], self.areas[rows], self.sigma, codes=codes, weak_bits=weak_bits
        )

    @property
    def in_picture(self) -> Mask:
        """Mark the keypoints of a page that lie in its pictures rather than among its words."""
        return self.codes[:, 2] >= _IN_PICTURE

    def marked(self, in_picture: Mask) -> Keypoints:
        """Return a copy in which the given keypoints are marked as lying in pictures."""
        codes = self.codes.copy()
        codes[in_picture, 2] |= _IN_PICTURE
        return replace(self, codes=codes)

    def probes(self) -> Keys:
        """Return (P, N) keys to look up: each keypoint's own, with its weak bits either way."""
        weak_bits = min(
            int(np.bitwise_count(self.weak_bits).max(initial=0)), most_weak_bits(len(self))
        )
        integers = np.empty((1 << weak_bits, KEYS, len(self)), np.uint32)
        integers[0], left = self.codes[:, :KEYS].T, self.weak_bits.T
        for half in (1 << step for step in range(weak_bits)):
            rest = left & (left - np.uint32(1))
            np.bitwise_xor(integers[:half], left ^ rest, out=integers[half : 2 * half])
            left = rest
        return table_keys(integers).reshape(KEYS << weak_bits, len(self))


def most_weak_bits(count: int) -> int:
    """Return how many bits of each key so many keypoints can afford to try both ways."""
    return max((MAX_PROBES // (KEYS * max(count, 1))).bit_length() - 1, 0)


def table_keys(integers: NDArray[np.uint32]) -> Keys:
    """Hash (..., KEYS, N) first integers of codes, so that they spread evenly over a table."""
    keys: Keys = (integers & np.uint32((1 << KEY_BITS) - 1)) + _SALTS
    keys *= _GOLDEN
    keys ^= keys >> np.uint64(32)
    return keys


def code_angles(codes: Codes) -> Floats:
    """Return the (N,) orientations that codes hold, in radians."""
    return (codes[:, 2] >> (BITS - 64) & (ANGLE_STEPS - 1)) * (2 * math.pi / ANGLE_STEPS)


def hamming(first: Codes, second: Codes) -> Indices:
    """Return the (N,) Hamming distances between two lists of codes, row by row."""
    apart = first ^ second
    apart[:, 2] &= _DESCRIPTION
    counts = np.bitwise_count(apart)
    return (counts[:, 0] + counts[:, 1] + counts[:, 2]).astype(np.intp)


def _rank_across_grid(found: Extrema, width: int, height: int) -> Indices:
    """Rank extrema by strength, with a penalty so that one busy corner cannot take them all."""
    octaves = 1 << (found.levels >> 1)
    columns = (found.x * octaves * (GRID / width)).astype(np.int16)
    cells = (found.y * octaves * (GRID / height)).astype(np.int16) * GRID + columns
    order = cells.argsort(kind="stable")
    ranks = np.arange(1, len(order) + 1) - cells[order].searchsorted(cells[order])
    return order[(-found.strengths[order] * ranks**-CROWDING).argsort()]


def detect_and_describe(pyramid: Pyramid, level: int, count: int) -> tuple[Blobs, Floats, Floats]:
    """Find the best `count` keypoints in an image that has been halved `level` times.

    Returns:
        Their places and areas, in pixels of the full image, the best first; their (N,)
        orientations, in radians; and their (GRADIENTS, N) gradients.
    """
    width, height = pyramid.width >> level, pyramid.height >> level
    space = pyramid.scale_space(level)
    found = space.extrema()
    found = found.subset(_rank_across_grid(found, max(width, 1), max(height, 1))[:count])
    owners, angles = orientations(space, found)
    found, angles = found.subset(owners[:count]), angles[:count]
    octaves = (1 << (found.levels >> 1)).astype(np.float64)
    xy = np.stack([found.x * octaves, found.y * octaves], axis=1) + 0.5
    places = Blobs(xy, AREA * (found.sigmas * octaves) ** 2, BASE_SIGMA, Ink.KEYPOINTS)
    return places.scaled(1 << level), angles, pooled_gradients(space, found, angles)


def _pack_codes(above: NDArray[np.int16], angles: Floats) -> Codes:
    """Pack (N, BITS) margins and (N,) orientations into codes."""
    bits = np.zeros((len(angles), 96), np.bool_)
    np.greater(above, 0, out=bits[:, :BITS])
    codes = np.packbits(bits, axis=1, bitorder="little").view(np.uint32)
    steps = np.rint(angles * (ANGLE_STEPS / 2 / math.pi)).astype(np.int32) & (ANGLE_STEPS - 1)
    codes[:, 2] |= steps.astype(np.uint32) << (BITS - 64)
    return codes


def codes_at(space: ScaleSpace, places: Blobs, angles: Floats) -> Codes:
    """Compute codes at given places of an image, whether or not it has keypoints there."""
    sigmas = np.sqrt(places.areas / AREA)
    levels = (
        np.rint(2 * np.log2(sigmas / BASE_SIGMA)).clip(0, len(space.widths) - 1).astype(np.intp)
    )
    x, y, sigmas = (np.vstack([places.xy.T - 0.5, sigmas]) / (1 << (levels >> 1))).astype(
        np.float32
    )
    extrema = Extrema(levels, x, y, sigmas, strengths=np.zeros_like(x))
    return _pack_codes(
        bit_margins(pooled_gradients(space, extrema, angles.astype(np.float32))).T, angles
    )


def find_keypoints(pyramid: Pyramid, level: int, count: int, weak_bits: int = 1) -> Keypoints:
    """Detect keypoints, compute their codes, and mark the `weak_bits` weakest bits of each key."""
    places, angles, vectors = detect_and_describe(pyramid, level, count)
    above = bit_margins(vectors).T
    codes = _pack_codes(above, angles)
    keyed = np.abs(above[:, : 32 * KEYS].reshape(-1, 32)[:, :KEY_BITS]).astype(np.float32, "C")
    masks = (
        (1 << argsmallest(keyed, weak_bits))
        .sum(axis=1)
        .astype(np.uint32)
        .reshape(len(places), KEYS)
    )
    return Keypoints(places.xy, places.areas, places.sigma, codes=codes, weak_bits=masks)
