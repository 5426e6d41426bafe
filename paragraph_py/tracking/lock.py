"""Locking on to a known page: from where it should be, pair its points and refit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import SPECK_AREA
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import (
    Floats,
    Indices,
    Mask,
    Matrix,
    Points,
    area_scales,
    fit_homography,
    project,
    squared_lengths,
)
from paragraph_py.recognition.evidence import PAGE_MARGIN, correlation
from paragraph_py.recognition.growth import MISS, Fit
from paragraph_py.recognition.target import Target
from paragraph_py.recognition.view import View

BORDER, BLOB_HEIGHT = 2.0, 6.0  # sigmas
ROUNDS, SAMPLE = 5, 40
SETTLED, NEARLY = 0.25, 0.8  # sigmas that the points moved in a round, root mean square
LOOSE, TIGHT = 2.4, 0.5  # sigmas: a first pairing's reach; and the miss at which a pair counts half
# The pull towards the predicted shape, in pairs' worth. It decides where pairs lie in a line.
ANCHORING, ANCHORS = 0.02, 12
SCOUTS = 36  # points that vote for a shift; so few lie close enough together to shift alike
SCOUT_AREA_RATIO = 1.35
SCOUT_CELL = 2.5  # sigmas
JUMP = 0.3  # of the frame's longer side: the largest shift that is looked for
JUMP_SHARE, JUMP_POINTS = 0.35, 100  # of the points in view, or of so many, must pair after it
MIN_VOTES = 5
MIN_PAIRS, FIRM_PAIRS, MANY_PAIRS = 10, 20, 45
# Of the page's points in view or the blobs on the page, whichever are fewer, that must pair.
# Chance pairs a tenth.
HOLDING, FIRM = 0.3, 0.55
MIN_CORRELATION = 0.7  # of areas; lower than a search asks, since blur spoils them


def _typical(values: Floats) -> Floats:
    """The median of a sample along the first axis: sorting is slow in WebAssembly."""
    some = np.sort(values[:: len(values) // SAMPLE + 1], axis=0)
    return some[len(some) // 2]


def uncut(frame: Frame, xy: Points, areas: Floats, sigma: float) -> Mask:
    """Mark the blobs that the frame takes in whole. One that its edge cuts has a false centroid."""
    return frame.holds(xy, BORDER * sigma + np.abs(areas) * (0.5 / (BLOB_HEIGHT * sigma)))


@dataclass(frozen=True)
class Lock:
    """A layer paired with a frame's blobs."""

    fit: Fit
    visible: int  # points of the layer that the frame takes in
    frame: Frame

    @cached_property
    def on_page(self) -> Mask:
        """Mark the blobs that lie on the page and are more than specks."""
        fit, blobs = self.fit, self.fit.view.blobs
        solid = blobs.areas > SPECK_AREA * blobs.sigma**2
        inside = fit.target.page.covers(fit.page_to_view, blobs.xy, PAGE_MARGIN)
        return solid & inside & uncut(self.frame, blobs.xy, blobs.areas, blobs.sigma)

    @cached_property
    def strays(self) -> int:
        """How many of those have no point."""
        return int(self.on_page.sum() - self.on_page[self.fit.view_rows].sum())

    @property
    def misfit(self) -> int:
        """The points in view that have no blob, and the strays."""
        return self.visible - len(self.fit) + self.strays

    @cached_property
    def share(self) -> float:
        """How much has paired of what could: fingers hide points, and handwriting adds blobs."""
        if len(self.fit) < MIN_PAIRS:
            return 0.0
        return len(self.fit) / min(self.visible, len(self.fit) + self.strays)

    @property
    def is_firm(self) -> bool:
        """Whether it needs no second opinion."""
        pairs = len(self.fit)
        if self.fit.page.ink.is_small:  # letters also pair where a pose has slipped along a line
            return pairs >= max(FIRM_PAIRS, FIRM * self.visible)
        return pairs >= MANY_PAIRS or (self.share >= FIRM and pairs >= FIRM_PAIRS)

    def agrees(self, pose: Matrix) -> bool:
        """Whether another pose puts the middle of the frame in much the same place."""
        middle = np.array([[self.frame.width / 2, self.frame.height / 2]])
        moved = project(self.fit.page_to_view @ np.linalg.inv(pose), middle) - middle
        return bool(squared_lengths(moved)[0] < (LOOSE * self.fit.view.blobs.sigma) ** 2)

    @property
    def holds(self) -> bool:
        """Whether this is surely where the page is."""
        needed = HOLDING + (1 - HOLDING) * (MIN_PAIRS / (2 * max(len(self.fit), 1))) ** 1.5
        return self.share >= needed and correlation(self.fit, 0) > MIN_CORRELATION


class Pairing:
    """A layer's points as the paper's bend moves them, ready to be laid over one view."""

    def __init__(self, frame: Frame, view: View, target: Target, bent: Points) -> None:
        self._frame, self._view, self._target, self._bent = frame, view, target, bent
        self._sigma = view.blobs.sigma

    def _in_view(self, matrix: Matrix) -> tuple[Indices, Points, Floats]:
        """The points that the frame takes in, and their places and areas there."""
        predicted = project(matrix, self._bent)
        areas = self._target.blobs.areas * area_scales(matrix, self._bent)
        rows = uncut(self._frame, predicted, areas, self._sigma).nonzero()[0]
        return rows, predicted[rows], areas[rows]

    def _pairs(self, predicted: Points, areas: Floats, reach: float) -> tuple[Indices, Indices]:
        blobs, distances = self._view.at(predicted)
        paired = ((distances < reach**2) & self._view.alike(blobs, areas)).nonzero()[0]
        return paired, blobs[paired]

    def near(self, matrix: Matrix) -> Lock:
        """Pair and refit, from a pose that is right to within a letter or so."""
        rows, predicted, areas = self._in_view(matrix)
        source, seen = self._bent[rows], self._view.blobs.xy
        step = len(rows) // ANCHORS + 1
        anchors = source[::step]
        reach = LOOSE
        for _ in range(ROUNDS):
            paired, blobs = self._pairs(predicted, areas, reach)
            if len(paired) < MIN_VOTES:
                break
            offsets = seen[blobs] - predicted[paired]
            shift = _typical(offsets)
            misses = squared_lengths(offsets - shift)
            usual = max(float(_typical(misses)), (TIGHT * self._sigma) ** 2)
            weights = np.append(1 / (1 + misses / usual), np.full(len(anchors), ANCHORING))
            shape = predicted[::step] + shift
            matrix = fit_homography(
                np.concatenate([source[paired], anchors]),
                np.concatenate([seen[blobs], shape]),
                weights=weights,
            )
            predicted, before = project(matrix, source), predicted
            moved = np.vdot(predicted - before, predicted - before) / len(rows)
            # With many pairs, a small move would pair much the same again.
            settled = NEARLY if len(paired) >= 2 * MANY_PAIRS else SETTLED * (reach == MISS)
            if moved < (settled * self._sigma) ** 2:
                break
            reach = MISS
        everywhere = project(matrix, self._bent)
        fit = Fit(self._target, self._view, rows[paired], blobs, matrix, everywhere)
        return Lock(fit, len(rows), self._frame)

    def jumped(self, matrix: Matrix) -> Matrix | None:
        """Add to a pose the shift that most of the points in the midst of the view vote for."""
        _, predicted, areas = self._in_view(matrix)
        if len(predicted) < MIN_VOTES:
            return None
        middle = predicted.sum(axis=0) / len(predicted)
        scouts = squared_lengths(predicted - middle).argsort()[:SCOUTS]
        blobs = self._view.blobs
        ratios = blobs.areas / areas[scouts, None]
        scout, blob = ((ratios < SCOUT_AREA_RATIO) & (ratios > 1 / SCOUT_AREA_RATIO)).nonzero()
        shifts = blobs.xy[blob] - predicted[scouts[scout]]
        reach, cell = JUMP * max(self._frame.width, self._frame.height), SCOUT_CELL * self._sigma
        shifts = shifts[squared_lengths(shifts) < reach**2]
        side = math.ceil(2 * reach / cell) + 1
        x, y = ((shifts + reach) / cell).astype(np.intp).T
        # Each shift votes for the four corners of its cell, so that no cluster is split.
        corners = (y * side + x + np.array([[0], [1], [side], [side + 1]])).reshape(-1)
        votes = np.bincount(corners, minlength=1)
        voters = shifts[(corners == votes.argmax()).reshape(4, -1).any(axis=0)]
        if len(voters) < MIN_VOTES:
            return None
        move = np.eye(3)
        move[:2, 2] = _typical(voters)
        return move @ matrix

    def lock(self, guess: Matrix, jump: bool) -> Lock:
        """The best pairing at a guess or, if allowed, a jump away from it."""
        lock = self.near(guess)
        if jump and lock.share < FIRM and (further := self.jumped(guess)) is not None:
            far = self.near(further)
            # Among so many shifts, one pairs a few points by chance.
            if len(far.fit) > max(len(lock.fit), JUMP_SHARE * min(far.visible, JUMP_POINTS)):
                return far
        return lock
