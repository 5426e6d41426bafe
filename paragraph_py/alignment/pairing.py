"""Pairing a layer's points with a view's blobs, given where a pose predicts them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from paragraph_py.features.blob_set import NEIGHBOURS, BlobSet
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import AREA, Keypoints, code_angles, hamming
from paragraph_py.geometry import Floats, Indices, Mask, Matrix, Points, project, squared_lengths

Pairs = tuple[Indices, Indices]  # rows of a layer's points, and of the view's blobs that they are

MAX_ERROR = 1.7  # units of `Pairing.noise` between a point and its blob: 0.7 mm for book print
MIN_PAIRED_NEIGHBOURS = 2  # of a paired blob, for `Pairing.confirmed`
BORDER, BLOB_HEIGHT = 2.0, 6.0  # sigmas: a margin at the frame's edge, and the height of a word
SHIFT_VOTERS = 36  # points that vote for a shift; so few lie close enough together to shift alike
VOTER_AREA_RATIO = 1.35
MAX_HAMMING, MAX_PREFIX_HAMMING = 30, 22  # bits between two codes, and between their first 64 bits
KEYPOINT_AREA_RATIO = 2.8
MIN_COSINE = 0.8  # of the angle by which a keypoint's orientation misses: 37 degrees


class Pairing:
    """Pairs blobs by their places and areas, which is all that a blob has.

    Attributes:
        points: a layer of a page, in the page's unit.
        size: the page's width and height.
        view: the frame's blobs.
    """

    def __init__(self, points: Blobs, size: tuple[float, float], view: BlobSet) -> None:
        self.points, self.size, self.view = points, size, view

    @staticmethod
    def of(points: Blobs, size: tuple[float, float], view: BlobSet) -> Pairing:
        """Return the kind of pairing that suits a layer."""
        kind = KeypointPairing if isinstance(points, Keypoints) else Pairing
        return kind(points, size, view)

    def noise(self, blobs: Indices) -> Floats | float:
        """Return about how far some blobs may lie from their true places, in the view's pixels."""
        return self.view.blobs.sigma

    def uncut(self, xy: Points, areas: Floats) -> Mask:
        """Mark the blobs wholly in the frame. One that its edge cuts has a false centroid."""
        sigma = self.view.blobs.sigma
        return self.view.contains(
            xy, BORDER * sigma + np.abs(areas) * (0.5 / (BLOB_HEIGHT * sigma))
        )

    def _near(self, predicted: Points, areas: Floats, matrix: Matrix, reach: float) -> Pairs:
        blobs, distances = self.view.nearest_blob(predicted)
        points = ((distances < reach**2) & self.view.has_area(blobs, areas)).nonzero()[0]
        return points, blobs[points]

    def pair(
        self,
        predicted: Points,
        areas: Floats,
        matrix: Matrix,
        allowed: Mask | None = None,
        reach: float = MAX_ERROR,
    ) -> Pairs:
        """Pair points with blobs, one to one.

        Args:
            predicted: (N, 2) the place that each point should have in the view.
            areas: (N,) and its area.
            matrix: from the page to the view, roughly.
            allowed: (N,) the points that may pair; by default, all.
            reach: how far a blob may be, in units of `noise`.
        """
        if not len(self.view):
            return np.empty(0, np.intp), np.empty(0, np.intp)
        points, blobs = self._near(predicted, areas, matrix, reach)
        partners = np.full(len(self.view), -1, np.intp)
        kept = slice(None) if allowed is None else allowed[points]
        partners[blobs[kept]] = points[kept]
        blobs = (partners >= 0).nonzero()[0]
        return partners[blobs], blobs

    def possible(self, visible: Indices, predicted: Points, areas: Floats) -> Pairs:
        """Return pairs that could be true under any shift, for some of the visible points."""
        middle = predicted[visible].sum(axis=0) / len(visible)
        voters = visible[squared_lengths(predicted[visible] - middle).argsort()[:SHIFT_VOTERS]]
        ratios = self.view.blobs.areas / areas[voters, None]
        rows, blobs = ((ratios < VOTER_AREA_RATIO) & (ratios > 1 / VOTER_AREA_RATIO)).nonzero()
        return voters[rows], blobs

    def confirmed(self, pairs: Pairs) -> Pairs:
        """Keep the pairs whose neighbours are paired too. Chance pairs one blob in ten."""
        points, blobs = pairs
        if len(self.view) <= NEIGHBOURS:
            return points[:0], blobs[:0]
        paired = np.zeros(len(self.view), np.bool_)
        paired[blobs] = True
        kept = paired[self.view.neighbours[blobs]].sum(axis=1) >= MIN_PAIRED_NEIGHBOURS
        return points[kept], blobs[kept]


class KeypointPairing(Pairing):
    """Pairs keypoints whose codes, scales and orientations agree too."""

    points: Keypoints

    @cached_property
    def seen(self) -> Keypoints:
        """The view's keypoints."""
        assert isinstance(self.view.blobs, Keypoints)
        return self.view.blobs

    @cached_property
    def code_matches(self) -> Pairs:
        """Every two keypoints with similar codes, wherever they lie; the most similar last."""
        ours, theirs = self.points.codes, self.seen.codes
        first, second = (codes[:, :2].copy().view(np.uint64) for codes in (ours, theirs))
        near = (np.bitwise_count(first ^ second.T) <= MAX_PREFIX_HAMMING).reshape(-1).nonzero()[0]
        points, blobs = np.divmod(near, max(len(theirs), 1))
        candidates = np.take(ours, points, axis=0), np.take(theirs, blobs, axis=0)
        distances = hamming(*candidates).astype(np.uint8)
        order = distances.argsort(kind="stable")[: (distances <= MAX_HAMMING).sum()][::-1]
        return points[order], blobs[order]

    @cached_property
    def _noise(self) -> Floats:
        return self.seen.sigma + np.sqrt(self.seen.areas / AREA) / 2

    def noise(self, blobs: Indices) -> Floats:
        return self._noise[blobs]

    def uncut(self, xy: Points, areas: Floats) -> Mask:
        return self.view.contains(xy, np.sqrt(np.abs(areas)))

    def _near(self, predicted: Points, areas: Floats, matrix: Matrix, reach: float) -> Pairs:
        points, blobs = self.code_matches
        for axis in (0, 1):  # the first leaves few for the second
            apart = np.abs(predicted[:, axis][points] - self.seen.xy[:, axis][blobs])
            near = (apart < (reach * self._noise)[blobs]).nonzero()[0]
            points, blobs = points[near], blobs[near]
        ratios = areas[points] / self.seen.areas[blobs]
        here, turn = self.points.xy[points], code_angles(self.points.codes[points])
        ahead = here + self.points.sigma * np.stack([np.cos(turn), np.sin(turn)], axis=1)
        dx, dy = (project(matrix, ahead) - project(matrix, here)).T
        kept = np.cos(np.arctan2(dy, dx) - code_angles(self.seen.codes[blobs])) > MIN_COSINE
        kept &= (ratios < KEYPOINT_AREA_RATIO) & (ratios > 1 / KEYPOINT_AREA_RATIO)
        # Each point keeps its most similar keypoint, since that is written last.
        partners = np.full(len(self.points), -1, np.intp)
        partners[points[kept]] = blobs[kept]
        points = (partners >= 0).nonzero()[0]
        return points, partners[points]

    def possible(self, visible: Indices, predicted: Points, areas: Floats) -> Pairs:
        points, blobs = self.code_matches
        return points[-2 * len(self.view) :], blobs[-2 * len(self.view) :]

    def confirmed(self, pairs: Pairs) -> Pairs:
        return pairs  # their codes have confirmed them
