"""Which of a page's layers to follow, and at which blur of the frame."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paragraph_py.features.blobs import Ink, ScaleLevel
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Matrix, area_scales, project
from paragraph_py.recognition.target import Target

AMPLE = 50  # points in view; more add time, not steadiness
MAX_PIXELS = 320_000  # that a tracked frame can afford to threshold
MISFIT = 0.25  # in the logarithm of the blur: beyond this, a rung does not show a layer's blobs
LOYALTY = 0.06  # in the same: a change of rung moves the centroids a little, so it waits
THRIFT = 0.12  # in the same, for each halving of the picture
LETTER_PIXELS = 1.1  # in the sigma of a layer of letters, at least
_RUNGS = [ScaleLevel(level, passes) for level in range(7) for passes in (2, 4, 6)]
_BLURS = [math.log(rung.sigma) for rung in _RUNGS]


class Scale(NamedTuple):
    """A layer, by its place among the page's, and the rung that shows it."""

    layer: int
    rung: ScaleLevel


def _rung(frame: Frame, blur: float, last: ScaleLevel | None) -> tuple[ScaleLevel, bool]:
    """The rung for a blur in pixels, and whether it both suits and is cheap."""
    wanted, pixels = math.log(blur), frame.width * frame.height

    def cost(place: int) -> float:
        rung, misfit = _RUNGS[place], abs(_BLURS[place] - wanted)
        dear = pixels >> 2 * rung.level > MAX_PIXELS
        return misfit + MISFIT * dear - THRIFT * rung.level - LOYALTY * (rung == last)

    rung = _RUNGS[min(range(len(_RUNGS)), key=cost)]
    suits = abs(math.log(rung.sigma) - wanted) < MISFIT + LOYALTY
    return rung, suits and pixels >> 2 * rung.level <= MAX_PIXELS


def _letters_rung(frame: Frame, sigma: float) -> tuple[ScaleLevel, bool]:
    """Letters want no blur, and only pixels enough to part them."""
    level = min(max(math.floor(math.log2(sigma / LETTER_PIXELS)), 0), 6)
    cheap = frame.width * frame.height >> 2 * level <= MAX_PIXELS
    return ScaleLevel(level, 0 if level else 2), cheap and sigma > LETTER_PIXELS


def scales(
    frame: Frame, layers: Sequence[Target], page_to_frame: Matrix, last: ScaleLevel | None
) -> list[Scale]:
    """The layers worth trying, best first: the words, unless too few of them are in view."""
    ranked = []
    for place, target in enumerate(layers):
        xy = target.blobs.xy
        xy = xy[frame.holds(project(page_to_frame, xy))]
        if not len(xy):
            continue
        area = float(area_scales(page_to_frame, xy.sum(axis=0, keepdims=True) / len(xy))[0])
        sigma = target.blobs.sigma * math.sqrt(np.clip(area, 1e-9, 1e9))
        is_letters = target.blobs.ink is Ink.LETTERS
        rung, good = _letters_rung(frame, sigma) if is_letters else _rung(frame, sigma, last)
        ranked.append((-min(len(xy), AMPLE) * (1 if good else 0.3), Scale(place, rung)))
    return [scale for _, scale in sorted(ranked)]
