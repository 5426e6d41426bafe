"""One page, followed from frame to frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paragraph_py.alignment.shape import CURL_PAIRS, is_broad, is_warped, shaped
from paragraph_py.alignment.warp import Crumple, Warp
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Matrix, Points, area_scales, foreshortening, project
from paragraph_py.pack.page import Page
from paragraph_py.recognition.growth import grow_bent
from paragraph_py.recognition.view import NEIGHBOURS
from paragraph_py.tracking.lock import FIRM, Lock, Pairing
from paragraph_py.tracking.scale import Scale, scales
from paragraph_py.tracking.steady import Steady, travel

MOMENTUM = 0.9  # of the last step is expected again
MAX_STEPS = 3.0  # times the last step: a longer wait says nothing of where the page went
RESCALE = 0.12  # of the frame's shorter side that the page may travel before its layer is rechosen
ZOOMS = (0.95, 1.05)  # a pen that lifts or lands changes height by about this in a frame
RESHAPE = 0.04  # and before the paper's shape is checked, since a bend looks different from aside
RESHAPE_FLAT = 0.25  # the same, for paper that has been flat each time
SURE_PAIRS = 25
MAX_SQUEEZE = 6.0  # foreshortening: past this, a pose has collapsed
THRESHOLD = {False: (1.0, 1.8, 0.6), True: (1.0, 0.7, 1.3)}  # to try, for words and for glyphs
_LATTICE = np.dstack(np.meshgrid(*[np.linspace(0.05, 0.95, 7)] * 2)).reshape(-1, 2)


class Track:
    """A page, where it is and how it is moving."""

    def __init__(self, page: Page, warp: Warp, time: float, alternatives: Sequence[Page]) -> None:
        self.page, self.alternatives = page, alternatives
        self.layers = page.layers()
        self.warp = warp  # as last measured
        self.placed = self.locked = time  # when it was last placed at all, and last by its print
        self.inliers = 0
        self.sure_pose = warp.page_to_frame  # the last whose shape was well measured
        self.scale: Scale | None = None
        self._steady = Steady(warp.page_to_frame)
        self._step, self._step_time = np.eye(3), 0.0  # the last move in the frame, and its seconds
        self._scales: list[Scale] = []
        self._scaled_at = self._shaped_at = warp.page_to_frame
        self._reshape_after, self._threshold, self._retries = RESHAPE, 0, 0
        self._bent: dict[int, Points] = {}

    @property
    def shown(self) -> Warp:
        """Where to draw the page."""
        return replace(self.warp, page_to_frame=self._steady.pose)

    @property
    def moving(self) -> bool:
        """Whether the last frame moved the page by more than noise would."""
        return self._steady.moving

    def step(self, time: float) -> Matrix:
        """How the picture is expected to have moved since the page was last placed."""
        steps = (time - self.placed) / self._step_time if self._step_time else 0.0
        share = MOMENTUM * steps if 0 < steps <= MAX_STEPS else 0.0
        return np.eye(3) + share * (self._step - np.eye(3))

    def sight(self, frame: Frame, pose: Matrix) -> Points:
        """(N, 2) places on the page, spread over as much of it as the frame takes in."""
        xy = project(np.linalg.inv(pose), _LATTICE * (frame.width, frame.height))
        return xy[((xy > 0) & (xy < self.page.size)).all(axis=1)]

    def _pairing(self, frame: Frame, scale: Scale, threshold: int) -> Pairing | None:
        target = self.layers[scale.layer]
        ink = target.blobs.ink
        view = frame.as_is(scale.rung, ink).at(THRESHOLD[ink.is_small][threshold])
        if scale.layer not in self._bent:
            self._bent[scale.layer] = self.warp.bent(target.blobs.xy)
        if len(view) <= NEIGHBOURS:
            return None
        return Pairing(frame, view, target, self._bent[scale.layer])

    def _has_travelled(self, frame: Frame, since: Matrix, pose: Matrix, share: float) -> bool:
        middle = project(np.linalg.inv(pose), _LATTICE[::12] * (frame.width, frame.height))
        return travel(since, pose, middle) > share * min(frame.width, frame.height)

    def lock(
        self, frame: Frame, guess: Matrix, thorough: bool = False, jump: bool = True
    ) -> Lock | None:
        """Pair the print about a guess at the pose.

        If `thorough`, use another threshold or layer as well: a different one each time.
        """
        if not self._scales or self._has_travelled(frame, self._scaled_at, guess, RESCALE):
            self._scales = scales(frame, self.layers, guess, self.scale and self.scale.rung)
            self._scaled_at = guess
        if not self._scales:
            return None
        ways = [
            (self.scale if self.scale in self._scales[:2] else self._scales[0], self._threshold)
        ]
        if thorough:
            others = [(scale, b) for scale in self._scales[:2] for b in range(3)]
            others.remove(ways[0])
            self._retries += 1
            ways.append(others[self._retries % len(others)])
        best = None
        for scale, threshold in ways:
            pairing = self._pairing(frame, scale, threshold)
            lock = pairing and pairing.lock(guess, jump)
            if lock and lock.holds and (best is None or len(lock.fit) > len(best.fit)):
                best, self.scale, self._threshold = lock, scale, threshold
            if best and best.share >= FIRM:
                break
        return best if best and _is_sane(best) else None

    def lock_at_another_height(self, frame: Frame, pose: Matrix) -> Lock | None:
        """Look for a firm lock nearer and farther: at the wrong height, only the middle pairs."""
        x, y = frame.width / 2, frame.height / 2
        for zoom in ZOOMS:
            about = np.array([[zoom, 0, x - zoom * x], [0, zoom, y - zoom * y], [0, 0, 1]])
            lock = self.lock(frame, about @ pose, jump=False)
            if lock and lock.is_firm:
                return lock
        return None

    def _reshape(self, lock: Lock) -> bool:
        """Fit the paper's shape afresh, if the view has changed and the pairs call for it."""
        fit = lock.fit
        due = lock.share < FIRM or self._has_travelled(
            lock.frame, self._shaped_at, fit.page_to_view, self._reshape_after
        )
        if not due or len(fit) < CURL_PAIRS or not self.moving:
            return False
        self._shaped_at = fit.page_to_view
        self._reshape_after = min(
            2 * self._reshape_after, RESHAPE_FLAT if self.warp.bend is None else RESHAPE
        )
        if not (is_broad(fit) and is_warped(fit)):
            return False
        if isinstance(self.warp.bend, Crumple):
            fit = grow_bent(fit.target, fit.view, fit.page_rows, fit.view_rows)
        warp = shaped(fit) if len(fit) >= CURL_PAIRS else self.warp
        if warp.bend is None:  # nothing did better than the shape that it has
            return False
        self._reshape_after = RESHAPE
        self.warp, self._bent, self._steady = warp, {}, Steady(warp.page_to_frame)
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

    def take(self, lock: Lock, time: float) -> None:
        """Move to where the print is."""
        fit = lock.fit
        self._move(lock.frame, fit.page_to_view, time)
        self.locked, self.inliers = time, len(fit)
        if len(fit) >= SURE_PAIRS:
            self.sure_pose = fit.page_to_view
        if not self._reshape(lock):
            self._steady.update(fit.page_to_view, fit.on_page, fit.view.blobs.sigma)

    def carry(self, frame: Frame, pose: Matrix, time: float) -> None:
        """Move with the picture, where the print cannot be paired."""
        self._move(frame, pose, time)
        self.inliers, self._steady = 0, Steady(pose)


def _is_sane(lock: Lock) -> bool:
    fit = lock.fit
    middle = fit.on_page.sum(axis=0, keepdims=True) / len(fit)
    upright = area_scales(fit.page_to_view, middle)[0] > 0
    return bool(upright and foreshortening(fit.page_to_view, middle[0]) < MAX_SQUEEZE)
