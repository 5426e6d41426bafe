"""The camera pen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paragraph_py.errors import ParagraphError
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Floats, Matrix, project
from paragraph_py.ink.height import height_at
from paragraph_py.ink.odometry import LIKENESS, Body, Trail
from paragraph_py.ink.strokes import Sample, Stroke, Writer
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.match import Match
from paragraph_py.recognition.reasons import Reason
from paragraph_py.recognition.schedule import close_range_schedule
from paragraph_py.tracking.flow import Thumbnail
from paragraph_py.tracking.multi_page import FrameResult, MultiPageTracker, TrackState
from paragraph_py.tracking.tracker import checked_time
from paragraph_py.verification.scoring import ScoredFit

if TYPE_CHECKING:
    from paragraph_py.api import Pack

# Times the contact height, at which the pen comes down and lifts; apart, so that it cannot chatter.
TOUCHING, LIFTED = 1.04, 1.07
AMBIGUOUS = Reason.of(
    "sameLines", "These lines are the same on another page. Move the pen over some others."
)


class _CloseTracker(MultiPageTracker):
    """Follows a page from a few lines away, where print is scarce and handwriting lies over it."""

    max_flow_seconds = 20.0  # seconds: a note in a margin
    min_correlation, keeps_height, uses_key_frames = LIKENESS, True, False

    def __init__(self, stores: Sequence[Store], tip: Callable[[tuple[int, int]], Floats]) -> None:
        super().__init__(stores, close_range_schedule)
        self._body, self._tip = Body(), tip

    def _thumbnail(self, frame: Frame) -> Thumbnail:
        return self._body.thumbnail(frame.pyramid, self._tip((frame.width, frame.height)))

    def _needs_review(self, state: TrackState, frame: Frame, lock: ScoredFit) -> bool:
        # Fresh ink is print that the page lacks, and no page is turned under a pen.
        return bool(state.track.alternatives) and super()._needs_review(state, frame, lock)


def _is_certain(step: FrameResult, match: Match) -> bool:
    """Whether ink may go on a page: any that look the same are the same all over."""
    page = Page(match.store, match.index) if match.store else None
    return page is not None and all(map(page.is_copy_of, step.alternatives.get(page, ())))


class Pen:
    """Writes on the pages of a `fine` pack, given the frames of a camera on a pen.

    Attributes:
        tip: the pixel at which the tip meets the paper; None for the frame's middle.
        contact: `height` while the tip touches the paper; None if that is not known.
        position: the tip's place on its page in the last frame, or None.
        height: the page's units in a pixel at the tip, in the last frame, or None.
        reason: why the last frame had no match, or None.
    """

    def __init__(
        self,
        pack: Pack | Sequence[Store],
        tip: ArrayLike | None = None,
        contact: float | None = None,
    ) -> None:
        """Raises `ParagraphError` unless the pack is `fine`."""
        stores = pack if isinstance(pack, Sequence) else [pack.store]
        if not any(s.detail == "fine" and s.method == DEFAULT_METHOD for s in stores):
            raise ParagraphError(
                "The pen sees only a few lines, so it needs a pack of fine detail, and this one is "
                "coarser; index again with `--detail fine`."
            )
        if tip is not None and (np.shape(tip) != (2,) or not np.isfinite(tip).all()):
            raise ValueError(f"tip is a pixel, (x, y), not {tip!r}.")
        self.tip, self.contact = tip, contact
        self.position: tuple[float, float] | None = None
        self.height: float | None = None
        self.reason: str | None = None
        self._tracker = _CloseTracker(stores, self._tip_in)
        self._writer, self._trail = Writer(), Trail()
        self._touching = False

    @property
    def strokes(self) -> list[Stroke]:
        """In the order written. While `writing`, the last is still growing."""
        return self._writer.strokes

    @property
    def writing(self) -> bool:
        """Whether the last stroke may still go on."""
        return self._writer.open is not None

    def lift(self) -> None:
        """End the stroke without waiting for a frame."""
        self._writer.lift()
        self._trail.lift()

    def _tip_in(self, size: tuple[int, int]) -> Floats:
        return np.divide(size, 2) if self.tip is None else np.asarray(self.tip, np.float64)

    def _sample(self, matches: Sequence[Match], time: float, to_now: Matrix) -> Sample:
        """Place the tip of a frame, given the map from that frame to the one of the matches."""
        for match in matches:
            tip = self._tip_in(match.frame_size)
            x, y = match.to_page(project(to_now, tip[None]))[0].tolist()
            if 0 <= x <= match.size[0] and 0 <= y <= match.size[1]:
                return Sample(time, match, (x, y), height_at(match, tip, to_now))
        return Sample(time)

    def _write(self, sample: Sample, down: bool | None) -> None:
        if down is None:
            if sample.match and self.contact:
                limit = LIFTED if self._touching else TOUCHING
                self._touching = sample.height <= limit * self.contact
            down = self._touching
        if down:
            self._writer.write(sample)
        else:
            self._writer.lift()

    def update(
        self, frame: NDArray[np.uint8], time: float | None = None, down: bool | None = True
    ) -> list[Match]:
        """Take the next frame, and give the pages in it.

        What is written before its page is recognised joins `strokes` once it is.

        Args:
            frame: a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4).
            time: when it was taken, in seconds from any start; by default, now.
            down: whether the tip is on the paper; None to judge by `contact`.
        """
        if down is None and not self.contact:
            raise ValueError("To tell by height when the pen is down, set `contact` first.")
        time = checked_time(time)
        step = self._tracker.step(np.asarray(frame), time)
        matches = [match for match in step.placed if _is_certain(step, match)]
        self.reason = None if matches else AMBIGUOUS if step.placed else step.result.reason
        settled = (
            self._trail.end(step.thumbnail)
            if matches
            else self._trail.add(step.thumbnail, time, down)
        )
        for waiting, to_now in settled:
            known = matches if to_now is not None else []
            sample = self._sample(known, waiting.time, np.eye(3) if to_now is None else to_now)
            self._write(sample, waiting.down)
        sample = self._sample(matches, time, np.eye(3))
        if matches:
            self._write(sample, down)
        self.position, self.height = (sample.xy, sample.height) if sample.match else (None, None)
        return matches
