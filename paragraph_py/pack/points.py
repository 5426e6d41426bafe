"""Layers of points: the blobs of one page at one scale, four bytes each.

A keypoint takes the room of four points: its own, and then the three words of its code.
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

POSITION_STEPS = 4096  # along the page's longer side: 0.07 mm on A4
AREA_STEPS = 16  # in a doubling of area
AREAS: Floats = 2 ** (np.arange(256) / AREA_STEPS)  # square sigmas, by code
KEYPOINT_WORDS = 4

LAYER = np.dtype(
    [("page", "<u4"), ("points", "<u4"), ("keyed", "<u4"), ("sigma", "<f4"), ("ink", "<u4")]
)


@dataclass(frozen=True)
class Layer:
    """A layer as it is stored."""

    points: PackedPoints  # from the top of the page down
    sigma: float  # in the page's unit
    ink: Ink
    keyed: int  # how many points, the smallest first, get a key; every keypoint does


def encode_points(blobs: Blobs, extent: float) -> PackedPoints:
    """Pack the blobs of a page whose longer side is `extent`."""
    x, y = (blobs.xy * (POSITION_STEPS / extent)).clip(0, POSITION_STEPS - 1).astype(np.uint32).T
    sizes = np.rint(np.log2(blobs.areas / blobs.sigma**2) * AREA_STEPS).clip(0, 255)
    codes = y << 20 | x << 8 | sizes.astype(np.uint32)
    if isinstance(blobs, Keypoints):
        return np.column_stack([codes, blobs.codes])[codes.argsort(kind="stable")].reshape(-1)
    return np.sort(codes)


def decode_positions(codes: PackedPoints) -> Points:
    """(..., 2) centroids, in steps."""
    xy = np.empty((*codes.shape, 2))
    xy[..., 0] = codes >> 8 & (POSITION_STEPS - 1)
    xy[..., 1] = codes >> 20
    xy += 0.5
    return xy


def decode_points(codes: PackedPoints, extent: float, sigma: float, ink: Ink) -> Blobs:
    """Unpack a layer, in the page's unit."""
    if ink is not Ink.KEYPOINTS:
        return Blobs(
            decode_positions(codes) * (extent / POSITION_STEPS),
            AREAS[codes & 255] * sigma**2,
            sigma,
            ink,
        )
    rows = codes.reshape(-1, KEYPOINT_WORDS)
    spots, weak_bits = (
        decode_points(rows[:, 0], extent, sigma, Ink.DARK),
        np.zeros((len(rows), KEYS), "u4"),
    )
    return Keypoints(spots.xy, spots.areas, sigma, codes=rows[:, 1:], weak_bits=weak_bits)


def blob_counts(layers: NDArray[Any]) -> Indices:
    """How many blobs that may have keys each of some `LAYER` records has."""
    has_none = (layers["ink"] == Ink.KEYPOINTS) | (layers["keyed"] == 0)
    return np.where(has_none, 0, layers["points"]).astype(np.intp)
