"""`Pen`, which turns the frames of a camera on a pen into strokes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paragraph_py.errors import ParagraphError
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Floats, Matrix, project
from paragraph_py.ink.height import height_at
from paragraph_py.ink.odometry import MIN_CORRELATION, PendingTrail
from paragraph_py.ink.pen_mask import PenMask
from paragraph_py.ink.strokes import Sample, Stroke, StrokeBuilder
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

# Multiples of the contact height at which the pen comes down, and lifts. The gap is hysteresis.
TOUCH_HEIGHT, LIFT_HEIGHT = 1.04, 1.07
AMBIGUOUS = Reason.of(
    "sameLines", "These lines are the same on another page. Move the pen over some others."
)


class _CloseRangeTracker(MultiPageTracker):
    """Tracks a page from so close that only a few lines show, with handwriting over them."""

    max_flow_seconds = 20.0  # long enough to write a note in a margin
    min_correlation, keeps_height, uses_key_frames = MIN_CORRELATION, True, False

    def __init__(self, stores: Sequence[Store], tip: Callable[[tuple[int, int]], Floats]) -> None:
        super().__init__(stores, close_range_schedule)
        self._pen_mask, self._tip = PenMask(), tip

    def _thumbnail(self, frame: Frame) -> Thumbnail:
        return self._pen_mask.thumbnail(frame.pyramid, self._tip((frame.width, frame.height)))

    def _needs_review(self, state: TrackState, frame: Frame, lock: ScoredFit) -> bool:
        # Fresh ink is print that the page lacks, and no page is turned under a pen.
        return bool(state.track.alternatives) and super()._needs_review(state, frame, lock)


def _is_certain(step: FrameResult, match: Match) -> bool:
    """Return whether ink may go on a page: any look-alike must be an exact copy of it."""
    page = Page(match.store, match.index) if match.store else None
    return page is not None and all(map(page.is_copy_of, step.alternatives.get(page, ())))


class Pen:
    """Writes on the pages of a `fine` pack, given the frames of a camera on a pen.

    Attributes:
        tip: the pixel at which the tip meets the paper; None for the frame's middle.
        contact: `height` while the tip touches the paper; None if that is not known.
        position: the tip's position on its page in the last frame, or None.
        height: page units per pixel at the tip, in the last frame, or None.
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
        self._tracker = _CloseRangeTracker(stores, self._tip_in)
        self._stroke_builder, self._trail = StrokeBuilder(), PendingTrail()
        self._touching = False

    @property
    def strokes(self) -> list[Stroke]:
        """The strokes in the order written. While `writing`, the last is still growing."""
        return self._stroke_builder.strokes

    @property
    def writing(self) -> bool:
        """Whether the last stroke may still go on."""
        return self._stroke_builder.open is not None

    def lift(self) -> None:
        """End the stroke without waiting for a frame."""
        self._stroke_builder.lift()
        self._trail.lift()

    def _tip_in(self, size: tuple[int, int]) -> Floats:
        return np.divide(size, 2) if self.tip is None else np.asarray(self.tip, np.float64)

    def _locate_tip(self, matches: Sequence[Match], time: float, frame_to_latest: Matrix) -> Sample:
        """Locate a frame's tip on a page, given the transform from it to the matches' frame."""
        for match in matches:
            tip = self._tip_in(match.frame_size)
            x, y = match.to_page(project(frame_to_latest, tip[None]))[0].tolist()
            if 0 <= x <= match.size[0] and 0 <= y <= match.size[1]:
                return Sample(time, match, (x, y), height_at(match, tip, frame_to_latest))
        return Sample(time)

    def _write(self, sample: Sample, down: bool | None) -> None:
        if down is None:
            if sample.match and self.contact:
                limit = LIFT_HEIGHT if self._touching else TOUCH_HEIGHT
                self._touching = sample.height <= limit * self.contact
            down = self._touching
        if down:
            self._stroke_builder.write(sample)
        else:
            self._stroke_builder.lift()

    def update(
        self, frame: NDArray[np.uint8], time: float | None = None, down: bool | None = True
    ) -> list[Match]:
        """Process the next frame, and return the pages in it.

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
        resolved = (
            self._trail.end(step.thumbnail)
            if matches
            else self._trail.add(step.thumbnail, time, down)
        )
        for pending, frame_to_latest in resolved:
            known = matches if frame_to_latest is not None else []
            sample = self._locate_tip(
                known, pending.time, np.eye(3) if frame_to_latest is None else frame_to_latest
            )
            self._write(sample, pending.down)
        sample = self._locate_tip(matches, time, np.eye(3))
        if matches:
            self._write(sample, down)
        self.position, self.height = (sample.xy, sample.height) if sample.match else (None, None)
        return matches
