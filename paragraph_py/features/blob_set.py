"""A view: the blobs or keypoints of a frame at one scale, with spatial look-ups over them."""

from __future__ import annotations

from functools import cached_property
from typing import Protocol

import numpy as np

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.keypoints import Codes
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import (
    IDENTITY,
    Floats,
    Indices,
    Mask,
    Matrix,
    Points,
    project,
    squared_lengths,
    within,
)

NEIGHBOURS = 7  # of each blob: rings are drawn from these, and pairs are confirmed by them
CELL = 2.6  # sigmas; a blob is found from anywhere within this distance
STABLE_ERROR = 1.0  # sigmas between a blob and the same blob at another threshold
BLUR_AREA = 4.0  # square sigmas that the blur adds to any blob, which matters for the smallest
AREA_RATIO = 1.75  # between a blob and the same blob in a photograph, at most


class Pixels(Protocol):
    """What verification may ask of the image behind a view. A view of bare points has none."""

    def variants(self) -> list[BlobSet]:
        """Return the same view at other thresholds."""

    def is_inked(self, xy: Points) -> Mask:
        """Mark the (N, 2) points that show any print, however faint."""

    def relative_brightness(self, xy: Points, printed: Points) -> Floats:
        """Return the brightness about (N, 2) points, over that about the nearest of some print."""

    def is_glare(self, xy: Points) -> Mask:
        """Mark the (N, 2) points that lie at a reflection."""

    def codes_at(self, places: Blobs, angles: Floats) -> Codes:
        """Compute the codes of keypoints with these places, areas and (N,) orientations."""


class BlobSet:
    """One view of a frame: its blobs at one scale and from one angle.

    Attributes:
        blobs: in the view's own pixels.
        frame_size: the frame's width and height.
        to_frame: from the view's pixels to the frame's.
        pixels: the image that the view was taken from, unless it is only points.
    """

    def __init__(
        self,
        blobs: Blobs,
        frame_size: tuple[float, float],
        to_frame: Matrix = IDENTITY,
        pixels: Pixels | None = None,
    ) -> None:
        self.blobs, self.frame_size, self.to_frame = blobs, frame_size, to_frame
        self.pixels = pixels

    @cached_property
    def variants(self) -> list[BlobSet]:
        """The view at other thresholds. Words split and merge differently in each."""
        return [each for each in self.pixels.variants() if len(each)] if self.pixels else []

    @cached_property
    def stable(self) -> Mask:
        """Mark the blobs that another threshold also finds, or the keypoints clear of glare."""
        if self.pixels and self.blobs.ink is Ink.KEYPOINTS:
            return ~self.pixels.is_glare(self.blobs.xy)
        steady = np.full(len(self), not self.variants)
        for variant in self.variants:
            rows, distances = variant.nearest_blob(self.blobs.xy)
            steady |= (distances < STABLE_ERROR**2) & variant.has_area(rows, self.blobs.areas)
        return steady

    def __len__(self) -> int:
        return len(self.blobs)

    def subset(self, rows: Indices | Mask) -> BlobSet:
        """Return a view of some of the blobs."""
        return BlobSet(self.blobs.subset(rows), self.frame_size, self.to_frame, self.pixels)

    def in_frame(self, xy: Points) -> Points:
        """Map (N, 2) points from the view to the frame."""
        return xy if self.to_frame is IDENTITY else project(self.to_frame, xy)

    def contains(self, xy: Points, margin: float | Floats = 0.0) -> Mask:
        """Mark the (N, 2) points of the view that lie in the frame, by `margin` view pixels."""
        if self.to_frame is not IDENTITY:
            depths = np.maximum(xy @ self.to_frame[2, :2] + self.to_frame[2, 2], 1e-9)
            margin = margin * np.sqrt(abs(np.linalg.det(self.to_frame)) / depths**3)
        return within(self.in_frame(xy), self.frame_size, margin)

    @cached_property
    def neighbours(self) -> Indices:
        """(N, NEIGHBOURS) each blob's nearest blobs. The view must have more than that many."""
        return nearest(self.blobs.xy, NEIGHBOURS)

    @cached_property
    def _raster(self) -> tuple[Indices, Floats, int]:
        """A grid whose cells hold a blob in or beside them, or 0; its last cell; its stride."""
        cells = (self.blobs.xy * (1 / (CELL * self.blobs.sigma))).astype(np.intp) + 1
        last = cells.max(axis=0) + 1
        stride = int(last[0]) + 1
        raster = np.zeros(stride * (int(last[1]) + 1), np.int32)
        own = cells[:, 1] * stride + cells[:, 0]
        # The nearer cells are written last, so that the nearer blob holds them.
        steps = [-stride - 1, -stride + 1, stride - 1, stride + 1, -stride, stride, -1, 1, 0]
        raster[own + np.array(steps)[:, None]] = np.arange(len(own), dtype=np.int32)
        return raster, last.astype(np.float64), stride

    def nearest_blob(self, xy: Points) -> tuple[Indices, Floats]:
        """Return the blob nearest to each of (..., 2) points, and its squared distance in sigmas.

        A point with no blob within `CELL` gets an arbitrary, distant one.
        """
        raster, last, stride = self._raster
        scaled = xy * (1 / (CELL * self.blobs.sigma)) + 1
        cells = np.minimum(np.maximum(scaled, 0), last).astype(np.intp)
        rows = raster[cells[..., 1] * stride + cells[..., 0]].astype(np.intp)
        return rows, squared_lengths(self.blobs.xy.take(rows, axis=0) - xy) * self.blobs.sigma**-2

    def area_errors(self, rows: Indices, areas: Floats) -> Floats:
        """Return the logarithms of some blobs' areas over the positive areas expected."""
        slack = BLUR_AREA * self.blobs.sigma**2
        return np.log((self.blobs.areas[rows] + slack) / (areas + slack))

    def has_area(self, rows: Indices, areas: Floats, ratio: float = AREA_RATIO) -> Mask:
        """Mark the blobs whose areas are within `ratio` of those expected."""
        own = self.blobs.areas[rows]
        slack = BLUR_AREA * self.blobs.sigma**2
        return (own < ratio * areas + slack) & (areas < ratio * own + slack)
