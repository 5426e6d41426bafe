"""The pages in a video: follow those that are known, and search only for what is not."""

from __future__ import annotations

import time as clock
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.shape import shaped
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Matrix
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.judge import Verdict
from paragraph_py.recognition.live import LiveSearch
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.schedule import Attempt, schedule
from paragraph_py.recognition.search import Search, match_of
from paragraph_py.tracking.doubt import Doubt
from paragraph_py.tracking.flow import Snapshot
from paragraph_py.tracking.lock import Lock
from paragraph_py.tracking.odometer import Odometer
from paragraph_py.tracking.track import Track

# A lost page stays where it was for this long at most, since it is often back by then.
COASTING, COASTING_FRAMES = 0.2, 2  # seconds, and frames
REMEMBERING = 1.5  # seconds more that it is looked for there, unseen
LIKENESS = 0.93  # see `Odometer.place`: at this scale, two pages of one layout reach 0.87
CARRYING = 2.0  # seconds that a page may go by the picture's motion alone
AS_GOOD = 0.85  # of the pairs of a fresh search: a track with so many is kept, and stays steady
REVIEW_EVERY = 3  # frames, between searches while a page is carried or turned down
SECOND_PAGE_EVERY = 6  # frames, between looks for the other page of a spread


@dataclass
class Followed:
    """A track, and what it takes to keep it."""

    track: Track
    odometer: Odometer
    doubt: Doubt = field(default_factory=Doubt)
    lock: Lock | None = None  # in the current frame
    gone: bool = False  # the frame has print that the page lacks, so the page is not shown
    missed: int = 0  # frames in a row
    unsettled: bool = False  # its review was cut short

    def is_shown(self, time: float) -> bool:
        """Whether the page is in the frame, or was only a moment ago."""
        recent = self.missed <= COASTING_FRAMES and abs(time - self.track.placed) <= COASTING
        return recent and not self.gone


@dataclass(frozen=True)
class Step:
    """What became of one frame."""

    result: Result
    tracked: bool  # the pages were followed rather than recognised
    moving: bool
    placed: Sequence[Match]  # without any lost page that is only shown where it was
    alternatives: Mapping[Page, Sequence[Page]]
    snapshot: Snapshot
    fits: Sequence[Fit]  # of the pages whose print was paired
    frame: Frame
    stages: dict[str, float]  # milliseconds


class Follower:
    """Turns a video's frames to `Step`s."""

    carrying, likeness, keeps_height = CARRYING, LIKENESS, False

    def __init__(
        self, stores: Sequence[Store], plan: Callable[[int, int], Sequence[Attempt]] = schedule
    ) -> None:
        self._stores = stores
        self._live = LiveSearch(plan)
        self._followed: list[Followed] = []
        self._frames = self._carried = 0
        self._last: Snapshot | None = None

    def _snapshot(self, frame: Frame) -> Snapshot:
        return Snapshot(frame.pyramid)

    def _doubts(self, followed: Followed, lock: Lock) -> bool:
        track = followed.track
        return followed.doubt.arises(self._stores, lock, track.warp, bool(track.alternatives))

    def _follow(self, followed: Followed, frame: Frame, snapshot: Snapshot, time: float) -> bool:
        """Place a page in a frame, by its print or else by the picture's motion."""
        track = followed.track
        step, last = track.step(time), track.warp.page_to_frame
        lock = track.lock(frame, step @ last)
        carried: Matrix | None = None
        if lock is None or not lock.is_firm:
            if not followed.gone and time - track.locked < self.carrying:
                shape = track.sure_pose if self.keeps_height else None
                carried = followed.odometer.place(snapshot, step @ last, self.likeness, shape)
            if carried is not None:  # which is surer than a poor pairing anywhere else
                lock = track.lock(frame, carried, thorough=True, jump=False)
                lock = lock if lock and (lock.is_firm or lock.agrees(carried)) else None
            elif lock is None:
                lock = track.lock(frame, last, thorough=True)
            if lock and not lock.is_firm and self.keeps_height:
                lock = track.lock_at_another_height(frame, lock.fit.page_to_view) or lock
        followed.lock, followed.missed = lock, followed.missed + 1
        if lock:
            track.take(lock, time)
            followed.odometer = Odometer(snapshot, track.warp.page_to_frame)
        elif carried is not None and len(track.sight(frame, carried)):
            track.carry(frame, carried, time)
        else:
            return False
        followed.missed = 0
        return True

    def _adopt(self, verdict: Verdict, frame: Frame, snapshot: Snapshot, time: float) -> None:
        """Follow a page that has been recognised, in place of any that it lies over."""
        fit, page = verdict.fit, verdict.fit.target.page
        for followed in self._followed:
            lock = followed.lock
            if followed.track.page == page and lock and len(lock.fit) >= AS_GOOD * len(fit):
                followed.track.alternatives, followed.gone = verdict.alternatives, False
                return
        before = [each for each in self._followed if each.track.page == page and each.missed < 2]
        self._followed = [
            each
            for each in self._followed
            if not each.missed
            and each.track.page != page
            and not fit.overlaps(each.track.warp, each.track.page)
        ][:1]
        track = Track(page, shaped(fit), time, verdict.alternatives)
        track.inliers = len(fit)
        lock = track.lock(frame, track.warp.page_to_frame)
        # The next frames will be fitted in this way, so starting so saves the overlay a small jump.
        if lock:
            track.take(lock, time)
        for each in before:
            track.succeed(each.track, frame)
        followed = Followed(track, Odometer(snapshot, track.warp.page_to_frame), lock=lock)
        self._followed.append(followed)
        if lock:
            followed.doubt.settle(lock)

    def _review(self, search: Search, followed: Followed) -> bool:
        """Recognise a followed page afresh if there is cause to; say whether there was."""
        lock = followed.lock
        if lock is None or (followed.gone and self._frames % REVIEW_EVERY):
            return False
        # Should the pack's data be absent, the question stays open for the next call.
        unsettled, followed.unsettled = followed.unsettled, True
        doubted = unsettled or followed.gone or self._doubts(followed, lock)
        if doubted:
            followed.gone |= not search.confirm(lock.fit)
        followed.unsettled = False
        return doubted

    def _search(self, search: Search, placed: Sequence[Followed]) -> bool:
        """Recognise as much as this frame calls for; say whether that was any of it."""
        doubted = [each for each in placed if self._review(search, each)]
        if doubted:
            return True
        locks = [followed.lock for followed in placed if followed.lock]
        self._carried = self._carried + 1 if placed and not locks else 0
        if not placed or self._carried % REVIEW_EVERY == 1:
            self._live.go_on(search)
            return True
        if len(placed) == len(locks) == 1 and self._frames % SECOND_PAGE_EVERY == 0:
            search.beside(locks[0].fit)
        return False

    def step(self, image: NDArray[np.uint8], time: float) -> Step:
        """Take the next frame, which was seen at `time` seconds."""
        start = clock.perf_counter()
        search = Search(self._stores, image)
        frame = search.frame
        last, snapshot = self._last, self._snapshot(frame)
        self._last = snapshot
        self._frames += 1
        self._followed = [
            each
            for each in self._followed
            if last
            and last.size == snapshot.size
            and each.track.page.store in self._stores
            and abs(time - each.track.placed) < COASTING + REMEMBERING
        ]
        for followed in self._followed:  # taken here only so that the stage is timed apart
            if scale := followed.track.scale:
                frame.as_is(scale.rung, followed.track.layers[scale.layer].blobs.ink).view  # noqa: B018
        extracted = clock.perf_counter()
        placed = [each for each in self._followed if self._follow(each, frame, snapshot, time)]
        followed_at = clock.perf_counter()

        searched = self._search(search, placed)
        for verdict in search.verdicts:
            self._adopt(verdict, frame, snapshot, time)
        here = [each for each in self._followed if not (each.missed or each.gone)]
        reason = None if here else search.reason()
        if any(each.lock for each in here):
            self._live.restart()
        shown = [each for each in self._followed if each.is_shown(time)]
        shown.sort(key=lambda each: -each.track.inliers)
        tracks = (each.track for each in shown)
        matches = [match_of(t.page, t.shown, t.inliers, t.alternatives, frame) for t in tracks]
        end = clock.perf_counter()
        seconds = {
            "blobs": extracted - start,
            "follow": followed_at - extracted,
            "search": end - followed_at,
        }
        return Step(
            Result(matches, None if matches else reason, 1000 * (end - start)),
            tracked=bool(matches) and not (searched and search.verdicts),
            moving=any(each.track.moving for each in here) if here else snapshot.differs(last),
            placed=[match for match, each in zip(matches, shown) if not each.missed],
            alternatives={each.track.page: each.track.alternatives for each in here},
            snapshot=snapshot,
            fits=[each.lock.fit for each in here if each.lock],
            frame=frame,
            stages={name: 1000 * taken for name, taken in seconds.items()},
        )
