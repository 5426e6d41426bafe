"""Samples of the tip to strokes: when a line goes on, and when it breaks."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np

from paragraph_py.geometry import Points
from paragraph_py.ink.smoothing import smoothed
from paragraph_py.recognition.match import Match

NOISE = 0.7  # pixels by which the tip's place may be out
BRIDGE = 0.18  # seconds without a place, that a stroke is drawn across; a letter takes longer
SLOWEST = 0.26  # seconds between the frames of a slow camera
REST = 15.0  # pixels; a pen that has moved so little, however long unseen, has only paused
STRETCH = 40  # samples that are smoothed for good, so that a long stroke costs no more a frame
LEAP = 400.0  # pixels between samples: no pen writes so fast, so it has been moved


@dataclass
class Sample:
    """Where the tip was in one frame."""

    time: float
    match: Match | None = None  # names the page; None if the tip could not be placed
    xy: tuple[float, float] = (0.0, 0.0)
    height: float = 0.0  # the page's units in a pixel


def _line(samples: list[Sample]) -> Points:
    xy, times = zip(*((sample.xy, sample.time) for sample in samples))
    return smoothed(np.array(xy), np.array(times), NOISE * samples[0].height)


@dataclass(eq=False)
class Stroke:
    """One line of ink, from where the pen came down to where it lifted or was lost."""

    document: str
    page: int  # from 1
    label: str  # as printed
    size: tuple[float, float]  # of the page
    match: Match = field(repr=False)  # the page as it was seen when the stroke began
    _samples: list[Sample] = field(default_factory=list, repr=False)  # since those settled
    _settled: Points = field(default_factory=lambda: np.empty((0, 2)), repr=False)
    _points: Points | None = field(default=None, repr=False)

    @property
    def points(self) -> Points:
        """(N, 2) on the page, smoothed."""
        if self._points is None:
            while len(self._samples) > STRETCH + STRETCH // 2:
                self._settled = np.concatenate([self._settled, _line(self._samples[: STRETCH + 1])])
                del self._samples[:STRETCH]
            self._points = np.concatenate([self._settled, _line(self._samples)])
        return self._points


class Writer:
    """Adds samples to a list of strokes."""

    def __init__(self) -> None:
        self.strokes: list[Stroke] = []
        self.open: Stroke | None = None
        self._missed = False

    def lift(self) -> None:
        """End the stroke, if there is one."""
        self.open = None

    def _goes_on(self, stroke: Stroke, sample: Sample) -> bool:
        last = stroke._samples[-1]
        assert sample.match and last.match
        wait, way = sample.time - last.time, math.dist(sample.xy, last.xy) / sample.height
        return (
            (sample.match.store, sample.match.index) == (last.match.store, last.match.index)
            and wait >= 0
            and way < (LEAP if wait <= BRIDGE or (wait <= SLOWEST and not self._missed) else REST)
        )

    def write(self, sample: Sample) -> None:
        """Take a frame in which the pen is down."""
        match = sample.match
        if match is None:
            self._missed = True
            return
        if self.open is None or not self._goes_on(self.open, sample):
            self.open = Stroke(match.document, match.page, match.label, match.size, match)
            self.strokes.append(self.open)
        elif sample.time == self.open._samples[-1].time:  # the same frame again
            return
        self.open._samples.append(sample)
        self.open._points, self._missed = None, False
