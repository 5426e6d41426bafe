"""Encode and decode layers: the points of one page at one scale, in four bytes each.

A packed point has 12 bits of y, 12 of x and 8 of area, from the highest bit down. A keypoint
takes four 32-bit words: its packed point, and then the three words of its binary code.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.keypoints import KEYS, Keypoints
from paragraph_py.geometry import Floats, Indices, Points

PackedPoints = NDArray[np.uint32]

POSITION_STEPS = 4096  # along the page's longer side: 0.07 mm each on A4
AREA_STEPS = 16  # in each doubling of area
AREAS: Floats = 2 ** (np.arange(256) / AREA_STEPS)  # square sigmas, by a point's lowest byte
KEYPOINT_WORDS = 4  # 32-bit words

# One layer's record. `points` counts 32-bit words, and `page` is an index into the pack's pages.
LAYER = np.dtype(
    [("page", "<u4"), ("points", "<u4"), ("keyed", "<u4"), ("sigma", "<f4"), ("ink", "<u4")]
)


@dataclass(frozen=True)
class Layer:
    """One layer, in the form in which it is stored."""

    points: PackedPoints  # sorted from the top of the page down
    sigma: float  # of the blur that found the points, in the page's unit
    ink: Ink
    keyed: int  # how many of the points get a key; every keypoint does


def encode_points(blobs: Blobs, extent: float) -> PackedPoints:
    """Pack and sort the blobs or keypoints of a page whose longer side is `extent`."""
    x, y = (blobs.xy * (POSITION_STEPS / extent)).clip(0, POSITION_STEPS - 1).astype(np.uint32).T
    areas = np.rint(np.log2(blobs.areas / blobs.sigma**2) * AREA_STEPS).clip(0, 255)
    packed = y << 20 | x << 8 | areas.astype(np.uint32)
    if isinstance(blobs, Keypoints):
        return np.column_stack([packed, blobs.codes])[packed.argsort(kind="stable")].reshape(-1)
    return np.sort(packed)


def decode_positions(packed: PackedPoints) -> Points:
    """Return the (..., 2) centroids of packed points, in `POSITION_STEPS`."""
    xy = np.empty((*packed.shape, 2))
    xy[..., 0] = packed >> 8 & (POSITION_STEPS - 1)
    xy[..., 1] = packed >> 20
    xy += 0.5
    return xy


def decode_points(packed: PackedPoints, extent: float, sigma: float, ink: Ink) -> Blobs:
    """Unpack a layer into the unit of its page, whose longer side is `extent`."""
    if ink is not Ink.KEYPOINTS:
        return Blobs(
            decode_positions(packed) * (extent / POSITION_STEPS),
            AREAS[packed & 255] * sigma**2,
            sigma,
            ink,
        )
    rows = packed.reshape(-1, KEYPOINT_WORDS)
    blobs = decode_points(rows[:, 0], extent, sigma, Ink.DARK)
    weak_bits = np.zeros((len(rows), KEYS), "u4")
    return Keypoints(blobs.xy, blobs.areas, sigma, codes=rows[:, 1:], weak_bits=weak_bits)


def blob_counts(layers: NDArray[Any]) -> Indices:
    """Return how many blobs could be keyed in each `LAYER` record.

    That is 0 for a layer of keypoints, and for a layer of landmarks, which has no keys.
    """
    has_none = (layers["ink"] == Ink.KEYPOINTS) | (layers["keyed"] == 0)
    return np.where(has_none, 0, layers["points"]).astype(np.intp)
