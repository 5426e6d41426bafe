"""The pages in a video: follow those that are known, and search only for what is not."""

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
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.schedule import Attempt, schedule
from paragraph_py.recognition.search import MAX_PAGES, Search, make_match
from paragraph_py.tracking.flow import Thumbnail
from paragraph_py.tracking.key_frame import KeyFrame
from paragraph_py.tracking.odometer import Odometer
from paragraph_py.tracking.page_change import PageChangeDetector
from paragraph_py.tracking.track import Track, agrees, is_firm
from paragraph_py.verification.disambiguation import Detection
from paragraph_py.verification.verifier import ScoredFit

# A lost page stays where it was for this long at most, since it is often back by then.
COASTING, COASTING_FRAMES = 0.2, 2  # seconds, and frames
REMEMBERING = 1.5  # seconds more that it is looked for there, unseen
LATE = 0.12  # seconds between frames, in which a page may move beyond a lock's reach
MIN_CORRELATION = 0.93  # see `Odometer.place`: at this scale, two pages of one layout reach 0.87
MAX_FLOW_SECONDS = 2.0  # seconds that a page may go by the picture's motion alone
AS_GOOD = 0.85  # of the pairs of a fresh search: a track with so many is kept, and stays steady
REVIEW_EVERY = 3  # frames, between searches while a page is carried or turned down
OTHER_PAGES_EVERY = 6  # frames, between looks for more pages, such as the other of a spread
# Frames that may go by a key frame: at first; while much else is in view, which may be another
# page; and otherwise.
FIRST_RUN, SHORT_RUN, LONG_RUN = 4, 11, 23
KEY_FRAME_AGE = 1.0  # seconds, at most
FIRST_VIEWS = 9  # of looking at a new page that may be tried, to find one that follows it well


@dataclass
class TrackState:
    """A track, and what it takes to keep it."""

    track: Track
    odometer: Odometer
    detector: PageChangeDetector | None = None
    lock: ScoredFit | None = None  # in the current frame
    gone: bool = False  # the frame has print that the page lacks, so the page is not shown
    missed: int = 0  # frames in a row
    unsettled: bool = False  # its review was cut short
    key_frame: KeyFrame | None = None  # the last full look, if that left no doubt of the page
    tied: dict[Page, Matrix] = field(default_factory=dict)  # see `Search.ties`

    def is_shown(self, time: float) -> bool:
        """Whether the page is in the frame, or was only a moment ago."""
        recent = self.missed <= COASTING_FRAMES and abs(time - self.track.placed) <= COASTING
        return recent and not self.gone


@dataclass(frozen=True)
class FrameResult:
    """What became of one frame."""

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
    """Turns a video's frames to `FrameResult`s."""

    max_flow_seconds, min_correlation, keeps_height = MAX_FLOW_SECONDS, MIN_CORRELATION, False
    seeks_more_pages = True  # for more pages, while one is followed
    uses_key_frames = True  # without them, the print is paired in every frame

    def __init__(
        self, stores: Sequence[Store], plan: Callable[[Frame], Sequence[Attempt]] = schedule
    ) -> None:
        self._stores = stores
        self._live = LiveSearch(plan)
        self._states: list[TrackState] = []
        self._frames = self._carried = self._looked_beside = 0
        self._run, self._run_limit = 0, FIRST_RUN  # frames since the last full look
        self._last: Thumbnail | None = None

    def _thumbnail(self, frame: Frame) -> Thumbnail:
        return Thumbnail(frame.pyramid)

    def _needs_review(self, state: TrackState, frame: Frame, lock: ScoredFit) -> bool:
        track = state.track
        state.detector = state.detector or PageChangeDetector(lock)
        ambiguous = bool(track.alternatives)
        return state.detector.needs_review(self._stores, frame, lock, track.warp, ambiguous)

    def _keep_up(self, frame: Frame, thumbnail: Thumbnail, time: float) -> bool:
        """Place every page by its key frame, unless any of them calls for a full look."""
        if not self.uses_key_frames or self._run >= self._run_limit:
            return False
        poses = []
        for each in self._states:
            track = each.track
            if each.key_frame is None or abs(time - track.locked) > KEY_FRAME_AGE:
                return False
            guess = track.step(time) @ track.warp.page_to_frame
            pose = (
                each.key_frame.place(thumbnail, guess) if track.keeps_shape(frame, guess) else None
            )
            if pose is None:
                return False
            poses.append(pose)
        for each, pose in zip(self._states, poses):
            each.track.keep_up(frame, pose, time)
            each.lock = None
            if each.detector:
                each.detector.skip()
        return bool(poses)

    def _follow(self, state: TrackState, frame: Frame, thumbnail: Thumbnail, time: float) -> bool:
        """Place a page in a frame, by its print or else by the picture's motion."""
        track = state.track
        step, last = track.step(time), track.warp.page_to_frame
        lock = track.lock(frame, step @ last)
        carried: Matrix | None = None
        # On a slow device, each search would let the page move far enough to need another.
        if not (lock and is_firm(lock)) and not state.missed and time - track.placed > LATE:
            lock = track.lock_anywhere(frame) or lock
        if lock is None or not is_firm(lock):
            if not state.gone and time - track.locked < self.max_flow_seconds:
                shape = track.sure_pose if self.keeps_height else None
                carried = state.odometer.place(thumbnail, step @ last, self.min_correlation, shape)
            if carried is not None:  # which is surer than a poor pairing anywhere else
                lock = track.lock(frame, carried, others=1, jump=False)
                lock = lock if lock and (is_firm(lock) or agrees(lock, carried)) else None
            elif lock is None:
                lock = track.lock(frame, last, others=1)
            if lock and not is_firm(lock) and self.keeps_height:
                lock = track.lock_at_another_height(frame, lock.fit.warp.page_to_frame) or lock
        state.lock, state.key_frame, state.missed = lock, None, state.missed + 1
        if lock:
            track.take(frame, lock, time)
            state.odometer = Odometer(thumbnail, track.warp.page_to_frame)
        elif carried is not None and len(track.sight(frame, carried)):
            track.carry(frame, carried, time)
        else:
            return False
        state.missed = 0
        return True

    def _adopt(self, verdict: Detection, search: Search, thumbnail: Thumbnail, time: float) -> None:
        """Follow a page that has been recognised, in place of any that it lies over."""
        fit, page, frame = verdict.fit, verdict.page, search.frame
        level = (page, *verdict.alternatives)
        tied = {each: search.rivals[each].page_to_frame for each in level if each in search.rivals}
        for state in self._states:
            track, lock = state.track, state.lock
            if track.page == page and lock and len(lock.fit) >= AS_GOOD * len(fit):
                track.alternatives, state.gone = verdict.alternatives, False
                track.confidence, state.tied = verdict.hypothesis.confidence, tied
                return
        before = [each for each in self._states if each.track.page == page and each.missed < 2]
        self._states = [
            each
            for each in self._states
            if not each.missed
            and each.track.page != page
            and not fit.overlaps(each.track.page.size, each.track.warp)
        ][: MAX_PAGES - 1]
        track, self._run_limit = Track(verdict, time), FIRST_RUN
        lock = track.lock(frame, track.warp.page_to_frame, FIRST_VIEWS)
        # The next frames will be fitted in this way, so starting so saves the overlay a small jump.
        if lock:
            track.take(frame, lock, time)
        for each in before:
            track.succeed(each.track, frame)
        detector = PageChangeDetector(lock) if lock else None
        odometer = Odometer(thumbnail, track.warp.page_to_frame)
        self._states.append(TrackState(track, odometer, detector, lock, tied=tied))

    def _review(self, search: Search, state: TrackState) -> bool:
        """Verify a followed page afresh if there is cause to; say whether there was."""
        lock = state.lock
        if lock is None or (state.gone and self._frames % REVIEW_EVERY):
            return False
        # Should the pack's data be absent, the question stays open for the next call.
        unsettled, state.unsettled = state.unsettled, True
        suspected = unsettled or state.gone or self._needs_review(state, search.frame, lock)
        if suspected:
            search.review(lock)
            state.gone |= search.is_refuted(state.track.page)
        state.unsettled = False
        return suspected

    def _search(self, search: Search, placed: Sequence[TrackState]) -> bool:
        """Recognise as much as this frame calls for; say whether that was any of it."""
        if [each for each in placed if self._review(search, each)]:
            return True
        locks = [state.lock for state in placed if state.lock]
        self._carried = self._carried + 1 if placed and not locks else 0
        if not placed or self._carried % REVIEW_EVERY == 1:
            self._live.go_on(search)
            return True
        if not self.seeks_more_pages:
            self._run_limit = SHORT_RUN
        elif locks and self._frames - self._looked_beside >= OTHER_PAGES_EVERY:
            search.placed = [(each.track.page, each.track.warp) for each in placed]
            self._looked_beside = self._frames
            self._live.seek_more_pages(search, locks[0].fit.view)
            self._run_limit = SHORT_RUN if search.has_room else LONG_RUN
        return False

    def step(self, image: NDArray[np.uint8] | Pyramid, time: float) -> FrameResult:
        """Take the next frame, which was seen at `time` seconds."""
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
            and abs(time - each.track.placed) < COASTING + REMEMBERING
        ]
        search.ties = [each.tied for each in self._states]
        self._run = self._run + 1 if self._keep_up(frame, thumbnail, time) else 0
        searched, followed_at = False, clock.perf_counter()
        if not self._run:
            placed = [each for each in self._states if self._follow(each, frame, thumbnail, time)]
            followed_at = clock.perf_counter()
            searched = self._search(search, placed)
            for verdict in search.detections:
                self._adopt(verdict, search, thumbnail, time)
            for each in self._states:
                if each.lock and is_firm(each.lock) and not each.gone:
                    each.key_frame = KeyFrame(thumbnail, each.track.page.size, each.track.warp)
        here = [each for each in self._states if not (each.missed or each.gone)]
        reason = None if here else search.reason()
        if any(each.lock for each in here):
            self._live.restart()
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
            moving=any(each.track.moving for each in here) if here else thumbnail.differs(last),
            placed=[match for match, each in zip(matches, shown) if not each.missed],
            alternatives={each.track.page: each.track.alternatives for each in here},
            thumbnail=thumbnail,
            fits=[each.lock.fit for each in here if each.lock],
            frame=frame,
            stages={name: 1000 * taken for name, taken in seconds.items()},
        )
