"""The ways to look at a frame, cheapest and likeliest first."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from paragraph_py.extraction.blobs import FRAME_CONTRAST, Rung
from paragraph_py.recognition.frame import Frame
from paragraph_py.recognition.view import View
from paragraph_py.recognition.votes import Effort

QUICK = Effort(among=6, doubts=1, max_cost=1.0, centres=160, hits=40)
THOROUGH = Effort(among=7, doubts=3, max_cost=1.2, centres=1500, hits=160)

USUAL_SIDE = 1280  # pixels: the longer side of the frame that the rungs below are given for
STRETCH = 1.9  # undoes a tilt of 58 degrees
FAINT_CONTRAST = 0.015


@dataclass(frozen=True)
class Attempt:
    """One view, and how hard to search it."""

    rung: Rung
    effort: Effort = THOROUGH
    light: bool = False
    contrast: float = FRAME_CONTRAST
    stretch_angle: float | None = None  # radians: the direction in which a tilt has shortened it

    def view(self, frame: Frame) -> View:
        """Take the view."""
        if self.stretch_angle is None:
            return frame.view(self.rung, self.light, self.contrast)
        along = np.array([math.cos(self.stretch_angle), math.sin(self.stretch_angle), 0])
        squeeze = np.eye(3) + (1 / STRETCH - 1) * np.outer(along, along)
        corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * (frame.width, frame.height)
        area = corners @ np.linalg.inv(squeeze[:2, :2])
        return frame.close_up(squeeze, area, self.rung.sigma, self.light).view


def schedule(width: int, height: int) -> list[Attempt]:
    """Every attempt worth making on a frame of this size."""
    # Photographs of many megapixels show a page at the same few sizes, in more pixels.
    up = max(math.floor(math.log2(max(width, height) / USUAL_SIDE) + 0.25), 0)

    def rung(level: int, passes: int) -> Rung:
        return Rung(level + up, passes)

    first = rung(1, 6)
    attempts = [Attempt(first, QUICK), Attempt(first)]
    attempts += [
        Attempt(rung(*r)) for r in ((1, 2), (2, 4), (2, 2), (0, 4), (1, 4), (3, 2), (0, 2), (3, 4))
    ]
    attempts += [Attempt(rung(*r), light=True) for r in ((1, 6), (1, 2), (2, 4))]
    attempts += [Attempt(rung(2, 2), stretch_angle=math.pi * i / 4) for i in range(4)]
    attempts += [Attempt(rung(1, 4), stretch_angle=math.pi * (i + 0.5) / 4) for i in range(4)]
    attempts += [
        Attempt(rung(*r), contrast=c)
        for r, c in (
            ((1, 6), 0.015),
            ((1, 6), 0.06),
            ((1, 2), 0.06),
            ((2, 4), 0.015),
            ((0, 4), 0.08),
        )
    ]
    return attempts
