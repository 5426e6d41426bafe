"""One page, followed from frame to frame.

A lock is a scored fit of the page near its predicted pose, which needs no look-up in the table.
"""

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
from paragraph_py.verification.scoring import ScoredFit
from paragraph_py.verification.views import align

# The probability that a view shares print with the page, at which a track holds, and at which it
# needs no second opinion. A pose that was predicted is far less often wrong than a candidate is.
MIN_LOCK, FIRM = 0.3, 0.99
FIRM_LETTERS = 0.75  # of those in view
MOMENTUM = 0.9  # of the last motion is expected again
# After a wait longer than both of these, the last motion predicts nothing.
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
    """Whether a page is certainly just where a lock puts it."""
    # Letters lie so thick that many pair where a pose has slipped, or is at the wrong height.
    slipped = lock.fit.points.ink.is_small and lock.evidence.measurements.recall < FIRM_LETTERS
    return lock.shared >= FIRM and not slipped


def agrees(lock: ScoredFit, pose: Matrix) -> bool:
    """Whether a lock and another pose put the middle of the frame in much the same place."""
    middle = np.array([lock.fit.view.frame_size]) / 2
    moved = project(lock.fit.warp.page_to_frame @ np.linalg.inv(pose), middle) - middle
    return bool(squared_lengths(moved)[0] < (FIRST_MAX_ERROR * lock.fit.view.blobs.sigma) ** 2)


class Track:
    """A page, with its pose and its motion."""

    def __init__(self, detection: Detection, time: float) -> None:
        self.page, self.alternatives = detection.page, detection.alternatives
        self.confidence = detection.hypothesis.confidence  # when it was last verified
        self.warp = warp = fit_shape(detection.fit).warp  # as last measured
        self.placed_at = self.locked_at = (
            time  # when it was last placed at all, and last by its print
        )
        self.inliers = len(detection.fit)
        self.reliable_pose = warp.page_to_frame  # the last whose shape was well measured
        self._filter = PoseFilter(warp.page_to_frame)
        self._motion, self._motion_seconds = (
            np.eye(3),
            0.0,
        )  # the last move in the frame, and its seconds
        self._found_by: PageLayer = detection.hypothesis.best.layer
        self._views: list[LayerView] = []  # the one that last did best is first
        self._scaled_pose = self._shaped_pose = self._locked_pose = warp.page_to_frame
        self._reshape_after, self._retries = RESHAPE, 0
        self._paired = detection.fit.on_page, detection.fit.view.blobs.sigma  # at the last lock

    @property
    def shown(self) -> Warp:
        """The warp to draw the page with, after filtering."""
        return replace(self.warp, page_to_frame=self._filter.pose)

    @property
    def moving(self) -> bool:
        """Whether the last frame moved the page by more than noise would."""
        return self._filter.moving

    def predicted_motion(self, time: float) -> Matrix:
        """Return how the image is expected to have moved since the page was last placed."""
        steps = (time - self.placed_at) / self._motion_seconds if self._motion_seconds else 0.0
        is_soon = steps <= MAX_STEPS or (
            time - self.placed_at <= MAX_WAIT and self._motion_seconds > MIN_STEP
        )
        share = MOMENTUM * steps if steps > 0 and is_soon else 0.0
        return np.eye(3) + share * (self._motion - np.eye(3))

    def visible_points(self, frame: Frame, pose: Matrix) -> Points:
        """Return (N, 2) points spread over the part of the page that is in the frame."""
        xy = project(np.linalg.inv(pose), _LATTICE * (frame.width, frame.height))
        return xy[((xy > 0) & (xy < self.page.size)).all(axis=1)]

    def _has_moved(self, frame: Frame, since: Matrix, pose: Matrix, share: float) -> bool:
        middle = project(np.linalg.inv(pose), _LATTICE[::12] * (frame.width, frame.height))
        return rms_distance(since, pose, middle) > share * min(frame.width, frame.height)

    def keeps_shape(self, frame: Frame, pose: Matrix) -> bool:
        """Whether the paper is flat, or its bend would look much as it did when last measured."""
        return not (self.warp.bend and self._has_moved(frame, self._locked_pose, pose, PARALLAX))

    def _choose_views(self, frame: Frame, guess: Warp) -> None:
        """List the views that suit the page's pose, the kind that last worked first."""
        views = layer_views(frame, self.page, guess)
        last = (
            self._views[0]
            if self._views
            else LayerView(self._found_by, views[0].scale if views else None)
        )
        kind = last.layer.is_keypoints, last.scale is None
        views.sort(
            key=lambda layer_view: (
                layer_view != last,
                (layer_view.layer.is_keypoints, layer_view.scale is None) != kind,
            )
        )
        self._views, self._scaled_pose = views, guess.page_to_frame

    def _lock_in(
        self, layer_view: LayerView, frame: Frame, guess: Warp, jump: bool
    ) -> ScoredFit | None:
        view = layer_view.of(frame, guess)
        if view is None:
            return None
        lock = ScoredFit.from_view(layer_view.layer, align(layer_view.layer, view, guess))
        if jump and not is_firm(lock):
            further = search_translation(lock.fit.pairing, guess.then(np.linalg.inv(view.to_frame)))
            if further is not None:
                far = ScoredFit.from_view(
                    layer_view.layer, align(layer_view.layer, view, further.then(view.to_frame))
                )
                # Among so many shifts, one pairs a few points by chance.
                lock = far if far.shared >= FIRM and len(far.fit) > len(lock.fit) else lock
        return lock if lock.shared >= MIN_LOCK and len(lock.fit) >= MIN_PAIRS else None

    def lock(
        self, frame: Frame, pose: Matrix, others: int = 0, jump: bool = True
    ) -> ScoredFit | None:
        """Pair the print near a guessed pose. Return None if even the best view fits too poorly.

        Until that is firm, it tries up to `others` more views, different ones each time.
        """
        guess = replace(self.warp, page_to_frame=pose)
        if not self._views or self._has_moved(frame, self._scaled_pose, pose, RESCALE):
            self._choose_views(frame, guess)
        best, views = None, self._views
        for turn in range(min(1 + others, len(views))):
            layer_view = views[1 + self._retries % (len(views) - 1) if turn else 0]
            self._retries += turn > 0
            lock = self._lock_in(layer_view, frame, guess, jump)
            if lock and (best is None or lock.odds.shared > best.odds.shared):
                best, self._views = (
                    lock,
                    [layer_view, *(each for each in views if each != layer_view)],
                )
            if best and is_firm(best):
                break
        return best

    def lock_anywhere(self, frame: Frame) -> ScoredFit | None:
        """Look for a firm lock through the page's own keys, far cheaper than a search."""
        view = self._views[0].of(frame, self.warp) if self._views else None
        store = self.page.store
        options = replace(STANDARD, only=store.layers_of(self.page.index))
        found = propose([store], view, options) if view else []
        lock = self.lock(frame, found[0].fit.warp.page_to_frame, jump=False) if found else None
        return lock if lock and is_firm(lock) else None

    def lock_at_another_height(self, frame: Frame, pose: Matrix) -> ScoredFit | None:
        """Look for a firm lock nearer and farther. At a wrong height, only the middle pairs."""
        x, y = frame.width / 2, frame.height / 2
        for zoom in ZOOMS:
            about = np.array([[zoom, 0, x - zoom * x], [0, zoom, y - zoom * y], [0, 0, 1]])
            lock = self.lock(frame, about @ pose, jump=False)
            if lock and is_firm(lock):
                return lock
        return None

    def _reshape(self, frame: Frame, lock: ScoredFit) -> bool:
        """Refit the paper's shape if the view has changed. Return whether the shape changed."""
        fit, pose = lock.fit, lock.fit.warp.page_to_frame
        slipping = not lock.layer.is_keypoints and lock.evidence.measurements.recall < WELL_SHAPED
        due = slipping or self._has_moved(frame, self._shaped_pose, pose, self._reshape_after)
        if not due or len(fit) < CURL_PAIRS or not self.moving:
            return False
        self._shaped_pose = pose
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
        self._motion = step / (step[2] @ (frame.width / 2, frame.height / 2, 1))
        self._motion_seconds, self.placed_at = max(time - self.placed_at, 0.0), time
        self.warp = replace(self.warp, page_to_frame=pose)

    def inherit_motion(self, old: Track, frame: Frame) -> None:
        """Take over the motion of the same page's previous track."""
        if old.placed_at != self.placed_at:
            old._move(frame, self.warp.page_to_frame, self.placed_at)
        self._motion, self._motion_seconds = old._motion, old._motion_seconds

    def move_to_lock(self, frame: Frame, lock: ScoredFit, time: float) -> None:
        """Move the page to where its print was paired."""
        fit, pose = lock.fit, lock.fit.warp.page_to_frame
        self._move(frame, pose, time)
        self.locked_at, self._locked_pose, self.inliers = time, pose, len(fit)
        if len(fit) >= SURE_PAIRS:
            self.reliable_pose = pose
        self._paired = fit.on_page, fit.view.blobs.sigma
        if not self._reshape(frame, lock):
            self._filter.update(pose, *self._paired)

    def move_by_key_frame(self, frame: Frame, pose: Matrix, time: float) -> None:
        """Move the page to where a key frame puts it."""
        self._move(frame, pose, time)
        self._filter.update(pose, *self._paired)

    def move_by_flow(self, frame: Frame, pose: Matrix, time: float) -> None:
        """Move the page with the optical flow, in a frame where its print cannot be paired."""
        self._move(frame, pose, time)
        self.inliers, self._filter = 0, PoseFilter(pose)
