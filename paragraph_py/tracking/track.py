"""One page, followed from frame to frame."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS
from paragraph_py.alignment.nonrigid import fit_nonrigid
from paragraph_py.alignment.planar import FIRST_MAX_ERROR
from paragraph_py.alignment.shape import CURL_PAIRS, fit_shape, is_warped
from paragraph_py.alignment.translation import search_translation
from paragraph_py.alignment.warp import Crumple, Warp
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Matrix, Points, lattice, project, squared_lengths
from paragraph_py.pack.page import PageLayer
from paragraph_py.recognition.schedule import STANDARD
from paragraph_py.retrieval.candidates import propose
from paragraph_py.tracking.layer_views import LayerView, layer_views
from paragraph_py.tracking.pose_filter import PoseFilter, rms_distance
from paragraph_py.verification.disambiguation import Detection
from paragraph_py.verification.verifier import ScoredFit
from paragraph_py.verification.views import align

# The probability that a view shares print with the page, at which a track holds, and at which it
# needs no second opinion. A pose that was predicted is far less often wrong than a candidate is.
MIN_LOCK, FIRM = 0.3, 0.99
FIRM_LETTERS = 0.75  # of those in view
MOMENTUM = 0.9  # of the last step is expected again
# A wait of more than both these says nothing of where the page went.
MAX_STEPS, MAX_WAIT = 3.0, 0.35  # times the last step, and seconds
MIN_STEP = 0.01  # seconds: the speed in a shorter step is mostly noise
RESCALE = 0.12  # of the frame's shorter side that the page may travel before its layer is rechosen
ZOOMS = (0.95, 1.05, 0.91, 1.1)  # by which a pen that lifts or lands changes height in a frame
RESHAPE = 0.04  # and before the paper's shape is checked, since a bend looks different from aside
RESHAPE_FLAT = 0.25  # the same, for paper that has been flat each time
PARALLAX = 0.01  # and before a steep bend has visibly shifted against the flat part of its page
SURE_PAIRS = 25
WELL_SHAPED = 0.55  # of the points in view pair, while the paper keeps the shape that it is given
_LATTICE = lattice(0.05, 0.95, 7)


def is_firm(lock: ScoredFit) -> bool:
    """Whether a page is surely just where a fit puts it."""
    # Letters lie so thick that many pair where a pose has slipped, or is at the wrong height.
    slipped = lock.fit.points.ink.is_small and lock.evidence.measurements.recall < FIRM_LETTERS
    return lock.shared >= FIRM and not slipped


def agrees(lock: ScoredFit, pose: Matrix) -> bool:
    """Whether another pose puts the middle of the frame in much the same place."""
    middle = np.array([lock.fit.view.frame_size]) / 2
    moved = project(lock.fit.warp.page_to_frame @ np.linalg.inv(pose), middle) - middle
    return bool(squared_lengths(moved)[0] < (FIRST_MAX_ERROR * lock.fit.view.blobs.sigma) ** 2)


class Track:
    """A page, where it is and how it is moving."""

    def __init__(self, verdict: Detection, time: float) -> None:
        self.page, self.alternatives = verdict.page, verdict.alternatives
        self.confidence = verdict.hypothesis.confidence  # when it was last verified
        self.warp = warp = fit_shape(verdict.fit).warp  # as last measured
        self.placed = self.locked = time  # when it was last placed at all, and last by its print
        self.inliers = len(verdict.fit)
        self.sure_pose = warp.page_to_frame  # the last whose shape was well measured
        self._filter = PoseFilter(warp.page_to_frame)
        self._step, self._step_time = np.eye(3), 0.0  # the last move in the frame, and its seconds
        self._found_by: PageLayer = verdict.hypothesis.best.layer
        self._ways: list[LayerView] = []  # the one that last did best is first
        self._scaled_at = self._shaped_at = self._locked_at = warp.page_to_frame
        self._reshape_after, self._retries = RESHAPE, 0
        self._paired = verdict.fit.on_page, verdict.fit.view.blobs.sigma  # at the last lock

    @property
    def shown(self) -> Warp:
        """Where to draw the page."""
        return replace(self.warp, page_to_frame=self._filter.pose)

    @property
    def moving(self) -> bool:
        """Whether the last frame moved the page by more than noise would."""
        return self._filter.moving

    def step(self, time: float) -> Matrix:
        """How the picture is expected to have moved since the page was last placed."""
        steps = (time - self.placed) / self._step_time if self._step_time else 0.0
        is_soon = steps <= MAX_STEPS or (
            time - self.placed <= MAX_WAIT and self._step_time > MIN_STEP
        )
        share = MOMENTUM * steps if steps > 0 and is_soon else 0.0
        return np.eye(3) + share * (self._step - np.eye(3))

    def sight(self, frame: Frame, pose: Matrix) -> Points:
        """(N, 2) places on the page, spread over as much of it as the frame takes in."""
        xy = project(np.linalg.inv(pose), _LATTICE * (frame.width, frame.height))
        return xy[((xy > 0) & (xy < self.page.size)).all(axis=1)]

    def _has_travelled(self, frame: Frame, since: Matrix, pose: Matrix, share: float) -> bool:
        middle = project(np.linalg.inv(pose), _LATTICE[::12] * (frame.width, frame.height))
        return rms_distance(since, pose, middle) > share * min(frame.width, frame.height)

    def keeps_shape(self, frame: Frame, pose: Matrix) -> bool:
        """Whether the paper is flat, or its bend would look much as it did when last measured."""
        return not (self.warp.bend and self._has_travelled(frame, self._locked_at, pose, PARALLAX))

    def _choose_ways(self, frame: Frame, guess: Warp) -> None:
        """List the ways to look at the page as it now lies, the kind that has worked first."""
        ways = layer_views(frame, self.page, guess)
        last = (
            self._ways[0]
            if self._ways
            else LayerView(self._found_by, ways[0].scale if ways else None)
        )
        kind = last.layer.is_keypoints, last.scale is None
        ways.sort(
            key=lambda way: (way != last, (way.layer.is_keypoints, way.scale is None) != kind)
        )
        self._ways, self._scaled_at = ways, guess.page_to_frame

    def _lock_by(self, way: LayerView, frame: Frame, guess: Warp, jump: bool) -> ScoredFit | None:
        view = way.of(frame, guess)
        if view is None:
            return None
        lock = ScoredFit.from_view(way.layer, align(way.layer, view, guess))
        if jump and not is_firm(lock):
            further = search_translation(lock.fit.pairing, guess.then(np.linalg.inv(view.to_frame)))
            if further is not None:
                far = ScoredFit.from_view(
                    way.layer, align(way.layer, view, further.then(view.to_frame))
                )
                # Among so many shifts, one pairs a few points by chance.
                lock = far if far.shared >= FIRM and len(far.fit) > len(lock.fit) else lock
        return lock if lock.shared >= MIN_LOCK and len(lock.fit) >= MIN_PAIRS else None

    def lock(
        self, frame: Frame, pose: Matrix, others: int = 0, jump: bool = True
    ) -> ScoredFit | None:
        """Pair the print about a guess at the pose.

        Until that is firm, try up to `others` more ways of looking: different ones each time.
        """
        guess = replace(self.warp, page_to_frame=pose)
        if not self._ways or self._has_travelled(frame, self._scaled_at, pose, RESCALE):
            self._choose_ways(frame, guess)
        best, ways = None, self._ways
        for turn in range(min(1 + others, len(ways))):
            way = ways[1 + self._retries % (len(ways) - 1) if turn else 0]
            self._retries += turn > 0
            lock = self._lock_by(way, frame, guess, jump)
            if lock and (best is None or lock.odds.shared > best.odds.shared):
                best, self._ways = lock, [way, *(each for each in ways if each != way)]
            if best and is_firm(best):
                break
        return best

    def lock_anywhere(self, frame: Frame) -> ScoredFit | None:
        """Look for a firm lock by the page's keys. That costs far less than recognising it."""
        view = self._ways[0].of(frame, self.warp) if self._ways else None
        store = self.page.store
        options = replace(STANDARD, only=store.layers_of(self.page.index))
        found = propose([store], view, options) if view else []
        lock = self.lock(frame, found[0].fit.warp.page_to_frame, jump=False) if found else None
        return lock if lock and is_firm(lock) else None

    def lock_at_another_height(self, frame: Frame, pose: Matrix) -> ScoredFit | None:
        """Look for a firm lock nearer and farther: at the wrong height, only the middle pairs."""
        x, y = frame.width / 2, frame.height / 2
        for zoom in ZOOMS:
            about = np.array([[zoom, 0, x - zoom * x], [0, zoom, y - zoom * y], [0, 0, 1]])
            lock = self.lock(frame, about @ pose, jump=False)
            if lock and is_firm(lock):
                return lock
        return None

    def _reshape(self, frame: Frame, lock: ScoredFit) -> bool:
        """Fit the paper's shape afresh, if the view has changed and the pairs call for it."""
        fit, pose = lock.fit, lock.fit.warp.page_to_frame
        slipping = not lock.layer.is_keypoints and lock.evidence.measurements.recall < WELL_SHAPED
        due = slipping or self._has_travelled(frame, self._shaped_at, pose, self._reshape_after)
        if not due or len(fit) < CURL_PAIRS or not self.moving:
            return False
        self._shaped_at = pose
        self._reshape_after = min(
            2 * self._reshape_after, RESHAPE_FLAT if self.warp.bend is None else RESHAPE
        )
        is_crumpled = isinstance(self.warp.bend, Crumple) and is_warped(fit)
        warp = fit_shape(fit_nonrigid(fit) if is_crumpled else fit).warp
        if warp.bend in (None, self.warp.bend):  # nothing did better than the shape that it has
            return False
        self._reshape_after = RESHAPE
        self.warp, self._filter = warp, PoseFilter(warp.page_to_frame)
        return True

    def _move(self, frame: Frame, pose: Matrix, time: float) -> None:
        step = pose @ np.linalg.inv(self.warp.page_to_frame)
        self._step = step / (step[2] @ (frame.width / 2, frame.height / 2, 1))
        self._step_time, self.placed = max(time - self.placed, 0.0), time
        self.warp = replace(self.warp, page_to_frame=pose)

    def succeed(self, old: Track, frame: Frame) -> None:
        """Take over the motion of the same page's last track."""
        if old.placed != self.placed:
            old._move(frame, self.warp.page_to_frame, self.placed)
        self._step, self._step_time = old._step, old._step_time

    def take(self, frame: Frame, lock: ScoredFit, time: float) -> None:
        """Move to where the print is."""
        fit, pose = lock.fit, lock.fit.warp.page_to_frame
        self._move(frame, pose, time)
        self.locked, self._locked_at, self.inliers = time, pose, len(fit)
        if len(fit) >= SURE_PAIRS:
            self.sure_pose = pose
        self._paired = fit.on_page, fit.view.blobs.sigma
        if not self._reshape(frame, lock):
            self._filter.update(pose, *self._paired)

    def keep_up(self, frame: Frame, pose: Matrix, time: float) -> None:
        """Move to where a key frame puts the print that was last paired."""
        self._move(frame, pose, time)
        self._filter.update(pose, *self._paired)

    def carry(self, frame: Frame, pose: Matrix, time: float) -> None:
        """Move with the picture, where the print cannot be paired."""
        self._move(frame, pose, time)
        self.inliers, self._filter = 0, PoseFilter(pose)
