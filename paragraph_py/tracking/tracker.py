"""The public `Tracker`."""

from __future__ import annotations

import math
import time as clock
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.recognition.match import Match
from paragraph_py.tracking.multi_page import MultiPageTracker

if TYPE_CHECKING:
    from paragraph_py.api import Pack


def checked_time(time: float | None) -> float:
    """Return a frame's time in seconds: the one given, or the present."""
    if time is not None and not math.isfinite(time):
        raise ValueError(f"time is a number of seconds, not {time}.")
    return clock.monotonic() if time is None else float(time)


class Tracker:
    """Finds pages in a video and follows them, steadily and at little cost.

    Attributes:
        tracked: whether the last frame's pages were followed rather than recognised.
        reason: why the last frame had no match, or None.
    """

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self.reset()

    def reset(self) -> None:
        """Forget the pages in view, as before another video."""
        self._tracker = MultiPageTracker([self._pack.store])
        self.tracked = False
        self.reason: str | None = None

    def update(self, frame: NDArray[np.uint8], time: float | None = None) -> list[Match]:
        """Return the pages in the next frame, best first.

        Args:
            frame: a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4).
            time: when it was taken, in seconds from any start; by default, now.
        """
        if self._pack.method == DEFAULT_METHOD:
            step = self._tracker.step(np.asarray(frame), checked_time(time))
            result, self.tracked = step.result, step.tracked
        else:  # the dissertation's points come from another extractor, so each frame is searched
            result = self._pack.search(frame)
        self.reason = result.reason
        return result.matches
