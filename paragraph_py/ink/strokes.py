"""Group the tip's samples into strokes, deciding where a line continues and where it breaks."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from paragraph_py.geometry import Points
from paragraph_py.ink.smoothing import smooth_stroke
from paragraph_py.recognition.match import Match

NOISE = 0.7  # pixels: the error of the tip's position
MAX_GAP_SECONDS = 0.18  # without a position that a stroke bridges; a letter takes longer
MAX_FRAME_INTERVAL = 0.26  # seconds between the frames of a slow camera
MAX_PAUSE_DRIFT = 15.0  # pixels; a pen that moved less has only paused, however long it was lost
CHUNK_SAMPLES = 40  # finalised at a time, so that a long stroke costs no more per frame
MAX_JUMP = 400.0  # pixels between samples; no pen writes so fast, so it was moved


@dataclass
class Sample:
    """Where the tip was in one frame."""

    time: float
    match: Match | None = None  # names the page; None if the tip could not be placed
    xy: tuple[float, float] = (0.0, 0.0)
    height: float = 0.0  # page units per pixel


def _smooth(samples: list[Sample]) -> Points:
    xy, times = zip(*((sample.xy, sample.time) for sample in samples))
    return smooth_stroke(np.array(xy), np.array(times), NOISE * samples[0].height)


@dataclass(eq=False)
class Stroke:
    """One line of ink, from where the pen came down to where it lifted or was lost."""

    document: str
    page: int  # from 1
    label: str  # as printed
    size: tuple[float, float]  # of the page
    match: Match = field(repr=False)  # the page as it was seen when the stroke began
    _samples: list[Sample] = field(default_factory=list, repr=False)  # those not yet finalised
    _final_points: Points = field(default_factory=lambda: np.empty((0, 2)), repr=False)
    _points: Points | None = field(default=None, repr=False)

    @property
    def points(self) -> Points:
        """(N, 2) the smoothed line, in page coordinates."""
        if self._points is None:
            while len(self._samples) > CHUNK_SAMPLES + CHUNK_SAMPLES // 2:
                self._final_points = np.concatenate(
                    [self._final_points, _smooth(self._samples[: CHUNK_SAMPLES + 1])]
                )
                del self._samples[:CHUNK_SAMPLES]
            self._points = np.concatenate([self._final_points, _smooth(self._samples)])
        return self._points


class StrokeBuilder:
    """Appends samples to a list of strokes. `open` is the stroke being written, if any."""

    def __init__(self) -> None:
        self.strokes: list[Stroke] = []
        self.open: Stroke | None = None
        self._missed = False

    def lift(self) -> None:
        """End the stroke, if there is one."""
        self.open = None

    def _continues(self, stroke: Stroke, sample: Sample) -> bool:
        last = stroke._samples[-1]
        assert sample.match and last.match
        elapsed, distance = sample.time - last.time, math.dist(sample.xy, last.xy) / sample.height
        return (
            (sample.match.store, sample.match.index) == (last.match.store, last.match.index)
            and elapsed >= 0
            and distance
            < (
                MAX_JUMP
                if elapsed <= MAX_GAP_SECONDS
                or (elapsed <= MAX_FRAME_INTERVAL and not self._missed)
                else MAX_PAUSE_DRIFT
            )
        )

    def write(self, sample: Sample) -> None:
        """Add the sample of a frame in which the pen is down."""
        match = sample.match
        if match is None:
            self._missed = True
            return
        if self.open is None or not self._continues(self.open, sample):
            self.open = Stroke(match.document, match.page, match.label, match.size, match)
            self.strokes.append(self.open)
        elif sample.time == self.open._samples[-1].time:  # the same frame again
            return
        self.open._samples.append(sample)
        self.open._points, self._missed = None, False
