"""Tracking every page in a video: follow those that are known, and search only for others."""

from __future__ import annotations

import time as clock
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.fit import Fit
from paragraph_py.features.frame import Frame
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.geometry import Matrix
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.live import LiveSearch
from paragraph_py.recognition.match import Match, Result, make_match
from paragraph_py.recognition.schedule import Attempt, schedule
from paragraph_py.recognition.search import MAX_PAGES, Search
from paragraph_py.tracking.flow import Thumbnail
from paragraph_py.tracking.key_frame import KeyFrame
from paragraph_py.tracking.odometer import Odometer
from paragraph_py.tracking.page_change import PageChangeDetector
from paragraph_py.tracking.track import Track, agrees, is_firm
from paragraph_py.verification.disambiguation import Detection
from paragraph_py.verification.scoring import ScoredFit

# A lost page stays where it was for this long at most, since it is often back by then.
COASTING_SECONDS, COASTING_FRAMES = 0.2, 2  # seconds, and frames
MEMORY_SECONDS = 1.5  # seconds more that it is looked for there, unseen
LONG_GAP = 0.12  # seconds between frames, in which a page may move beyond a lock's reach
MIN_CORRELATION = 0.93  # see `Odometer.place`: at this scale, two pages of one layout reach 0.87
MAX_FLOW_SECONDS = 2.0  # seconds that a page may be placed by optical flow alone
AS_GOOD = 0.85  # of the pairs of a fresh search: a track with so many is kept, and stays steady
REVIEW_EVERY = 3  # frames, between searches while a page is placed by flow or refuted
OTHER_PAGES_EVERY = 6  # frames, between searches for more pages, such as the other of a spread
# Frames that may go by a key frame: at first; while much else is in view, which may be another
# page; and otherwise.
FIRST_RUN, SHORT_RUN, LONG_RUN = 4, 11, 23
KEY_FRAME_AGE = 1.0  # seconds, at most
FIRST_VIEWS = 9  # views of a new page that may be tried, to find one that follows it well


@dataclass
class TrackState:
    """A track, with the state that the tracker keeps for it."""

    track: Track
    odometer: Odometer
    detector: PageChangeDetector | None = None
    lock: ScoredFit | None = None  # in the current frame
    refuted: bool = False  # the frame has print that the page lacks, so the page is not shown
    missed: int = 0  # frames in a row
    review_pending: bool = False  # its review was cut short
    key_frame: KeyFrame | None = None  # the last lock, if that left no doubt of the page
    tied: dict[Page, Matrix] = field(default_factory=dict)  # see `Search.ties`

    def is_shown(self, time: float) -> bool:
        """Whether the page is in the frame, or was only a moment ago."""
        recent = (
            self.missed <= COASTING_FRAMES and abs(time - self.track.placed_at) <= COASTING_SECONDS
        )
        return recent and not self.refuted


@dataclass(frozen=True)
class FrameResult:
    """Everything that the tracker learned from one frame."""

    result: Result
    tracked: bool  # the pages were followed rather than recognised
    moving: bool
    placed: Sequence[Match]  # without any lost page that is only shown where it was
    alternatives: Mapping[Page, Sequence[Page]]
    thumbnail: Thumbnail
    fits: Sequence[Fit]  # of the pages whose print was paired
    frame: Frame
    stages: dict[str, float]  # milliseconds


class MultiPageTracker:
    """Turns a video's frames into `FrameResult`s."""

    max_flow_seconds, min_correlation, keeps_height = MAX_FLOW_SECONDS, MIN_CORRELATION, False
    seeks_more_pages = True  # whether it searches for other pages while it follows one
    uses_key_frames = True  # without them, the print is paired in every frame

    def __init__(
        self, stores: Sequence[Store], plan: Callable[[Frame], Sequence[Attempt]] = schedule
    ) -> None:
        self._stores = stores
        self._live_search = LiveSearch(plan)
        self._states: list[TrackState] = []
        self._frames = self._flow_frames = self._sought_more_at = 0
        self._key_frame_run, self._key_frame_limit = 0, FIRST_RUN  # frames since the last lock
        self._last: Thumbnail | None = None

    def _thumbnail(self, frame: Frame) -> Thumbnail:
        return Thumbnail(frame.pyramid)

    def _needs_review(self, state: TrackState, frame: Frame, lock: ScoredFit) -> bool:
        track = state.track
        state.detector = state.detector or PageChangeDetector(lock)
        ambiguous = bool(track.alternatives)
        return state.detector.needs_review(self._stores, frame, lock, track.warp, ambiguous)

    def _place_by_key_frames(self, frame: Frame, thumbnail: Thumbnail, time: float) -> bool:
        """Place every page by its key frame. Return False if any needs its print paired."""
        if not self.uses_key_frames or self._key_frame_run >= self._key_frame_limit:
            return False
        poses = []
        for each in self._states:
            track = each.track
            if each.key_frame is None or abs(time - track.locked_at) > KEY_FRAME_AGE:
                return False
            guess = track.predicted_motion(time) @ track.warp.page_to_frame
            pose = (
                each.key_frame.place(thumbnail, guess) if track.keeps_shape(frame, guess) else None
            )
            if pose is None:
                return False
            poses.append(pose)
        for each, pose in zip(self._states, poses):
            each.track.move_by_key_frame(frame, pose, time)
            each.lock = None
            if each.detector:
                each.detector.skip()
        return bool(poses)

    def _follow(self, state: TrackState, frame: Frame, thumbnail: Thumbnail, time: float) -> bool:
        """Place a page by a lock or else by optical flow, and return whether either worked."""
        track = state.track
        step, last = track.predicted_motion(time), track.warp.page_to_frame
        lock = track.lock(frame, step @ last)
        by_flow: Matrix | None = None
        # On a slow device, each search would let the page move far enough to need another.
        if not (lock and is_firm(lock)) and not state.missed and time - track.placed_at > LONG_GAP:
            lock = track.lock_anywhere(frame) or lock
        if lock is None or not is_firm(lock):
            if not state.refuted and time - track.locked_at < self.max_flow_seconds:
                shape = track.reliable_pose if self.keeps_height else None
                by_flow = state.odometer.place(thumbnail, step @ last, self.min_correlation, shape)
            if by_flow is not None:  # which is more reliable than a poor lock anywhere else
                lock = track.lock(frame, by_flow, others=1, jump=False)
                lock = lock if lock and (is_firm(lock) or agrees(lock, by_flow)) else None
            elif lock is None:
                lock = track.lock(frame, last, others=1)
            if lock and not is_firm(lock) and self.keeps_height:
                lock = track.lock_at_another_height(frame, lock.fit.warp.page_to_frame) or lock
        state.lock, state.key_frame, state.missed = lock, None, state.missed + 1
        if lock:
            track.move_to_lock(frame, lock, time)
            state.odometer = Odometer(thumbnail, track.warp.page_to_frame)
        elif by_flow is not None and len(track.visible_points(frame, by_flow)):
            track.move_by_flow(frame, by_flow, time)
        else:
            return False
        state.missed = 0
        return True

    def _start_track(
        self, detection: Detection, search: Search, thumbnail: Thumbnail, time: float
    ) -> None:
        """Track a page that has been recognised, in place of any page that it lies over."""
        fit, page, frame = detection.fit, detection.page, search.frame
        tied_pages = (page, *detection.alternatives)
        tied = {
            each: search.compared[each].page_to_frame
            for each in tied_pages
            if each in search.compared
        }
        for state in self._states:
            track, lock = state.track, state.lock
            if track.page == page and lock and len(lock.fit) >= AS_GOOD * len(fit):
                track.alternatives, state.refuted = detection.alternatives, False
                track.confidence, state.tied = detection.hypothesis.confidence, tied
                return
        before = [each for each in self._states if each.track.page == page and each.missed < 2]
        self._states = [
            each
            for each in self._states
            if not each.missed
            and each.track.page != page
            and not fit.overlaps(each.track.page.size, each.track.warp)
        ][: MAX_PAGES - 1]
        track, self._key_frame_limit = Track(detection, time), FIRST_RUN
        lock = track.lock(frame, track.warp.page_to_frame, FIRST_VIEWS)
        # The next frames will be fitted in this way, so starting so saves the overlay a small jump.
        if lock:
            track.move_to_lock(frame, lock, time)
        for each in before:
            track.inherit_motion(each.track, frame)
        detector = PageChangeDetector(lock) if lock else None
        odometer = Odometer(thumbnail, track.warp.page_to_frame)
        self._states.append(TrackState(track, odometer, detector, lock, tied=tied))

    def _review(self, search: Search, state: TrackState) -> bool:
        """Verify a tracked page afresh if there is cause to, and return whether there was."""
        lock = state.lock
        if lock is None or (state.refuted and self._frames % REVIEW_EVERY):
            return False
        # Should the pack's data be absent, the question stays open for the next call.
        review_pending, state.review_pending = state.review_pending, True
        suspected = review_pending or state.refuted or self._needs_review(state, search.frame, lock)
        if suspected:
            search.review(lock)
            state.refuted |= search.rejections.is_refuted(state.track.page)
        state.review_pending = False
        return suspected

    def _search(self, search: Search, placed: Sequence[TrackState]) -> bool:
        """Do as much recognition as this frame needs. Return False if tracking was trusted."""
        if [each for each in placed if self._review(search, each)]:
            return True
        locks = [state.lock for state in placed if state.lock]
        self._flow_frames = self._flow_frames + 1 if placed and not locks else 0
        if not placed or self._flow_frames % REVIEW_EVERY == 1:
            self._live_search.advance(search)
            return True
        if not self.seeks_more_pages:
            self._key_frame_limit = SHORT_RUN
        elif locks and self._frames - self._sought_more_at >= OTHER_PAGES_EVERY:
            search.placed = [(each.track.page, each.track.warp) for each in placed]
            self._sought_more_at = self._frames
            self._live_search.seek_more_pages(search, locks[0].fit.view)
            self._key_frame_limit = SHORT_RUN if search.has_room else LONG_RUN
        return False

    def step(self, image: NDArray[np.uint8] | Pyramid, time: float) -> FrameResult:
        """Process the next frame, which was taken at `time` seconds."""
        start = clock.perf_counter()
        frame = Frame(image)
        search = Search(self._stores, frame)
        last, thumbnail = self._last, self._thumbnail(frame)
        self._last = thumbnail
        self._frames += 1
        self._states = [
            each
            for each in self._states
            if last
            and last.size == thumbnail.size
            and each.track.page.store in self._stores
            and abs(time - each.track.placed_at) < COASTING_SECONDS + MEMORY_SECONDS
        ]
        search.ties = [each.tied for each in self._states]
        self._key_frame_run = (
            self._key_frame_run + 1 if self._place_by_key_frames(frame, thumbnail, time) else 0
        )
        searched, followed_at = False, clock.perf_counter()
        if not self._key_frame_run:
            placed = [each for each in self._states if self._follow(each, frame, thumbnail, time)]
            followed_at = clock.perf_counter()
            searched = self._search(search, placed)
            for detection in search.detections:
                self._start_track(detection, search, thumbnail, time)
            for each in self._states:
                if each.lock and is_firm(each.lock) and not each.refuted:
                    each.key_frame = KeyFrame(thumbnail, each.track.page.size, each.track.warp)
        present = [each for each in self._states if not (each.missed or each.refuted)]
        reason = None if present else search.reason()
        if any(each.lock for each in present):
            self._live_search.restart()
        shown = [each for each in self._states if each.is_shown(time)]
        shown.sort(key=lambda each: -each.track.inliers)
        tracks = (each.track for each in shown)
        matches = [
            make_match(t.page, t.shown, t.inliers, t.alternatives, t.confidence, frame)
            for t in tracks
        ]
        similar = [page.name for page in search.similar()]
        end = clock.perf_counter()
        seconds = {
            "follow": followed_at - start,
            "search": end - followed_at,
        }
        return FrameResult(
            Result(matches, None if matches else reason, 1000 * (end - start), similar),
            tracked=bool(matches) and not (searched and search.detections),
            moving=any(each.track.moving for each in present)
            if present
            else thumbnail.differs(last),
            placed=[match for match, each in zip(matches, shown) if not each.missed],
            alternatives={each.track.page: each.track.alternatives for each in present},
            thumbnail=thumbnail,
            fits=[each.lock.fit for each in present if each.lock],
            frame=frame,
            stages={name: 1000 * taken for name, taken in seconds.items()},
        )
