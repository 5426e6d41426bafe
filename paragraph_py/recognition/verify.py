"""From a rough fit to a verdict on one page, from close up."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import Matrix, Points, area_scales, project
from paragraph_py.recognition.evidence import Evidence, weigh
from paragraph_py.recognition.frame import Look, Frame
from paragraph_py.recognition.growth import MIN_PAIRS, Fit, grow_flat, leap, pair, unbend
from paragraph_py.recognition.target import Target
from paragraph_py.recognition.view import NEIGHBOURS
from paragraph_py.recognition.warp import Warp

_LATTICE = np.dstack(np.meshgrid(*[np.linspace(0, 1, 25)] * 2)).reshape(-1, 2)

# The agreement that a page needs. A flat, sharp view of the right page agrees nearly everywhere,
# so there a large minority against it means other print. Creases, pictures and a poor original
# loosen the pairs, and then much goes unexplained on the right page too.
STRICT, LENIENT = 0.56, 0.24
SHARP_MISS, ROUGH_MISS = 0.45, 0.7  # sigmas
LEAPS = 3
MIN_CONFIRMED = 14
# Confirmed points before all of the leniency is given: on a bent page, and on a flat one.
BENT_CONFIRMED, FLAT_CONFIRMED = 50, 160


@dataclass(frozen=True)
class Case:
    """A page fitted to a close-up, and the evidence."""

    fit: Fit
    close: Look
    evidence: Evidence

    @property
    def margin(self) -> float:
        """By how much the page is accepted; below 0 it is not."""
        evidence = self.evidence
        if evidence.confirmed < MIN_CONFIRMED:
            return -1.0
        rough = (evidence.miss - SHARP_MISS) / (ROUGH_MISS - SHARP_MISS) + 0.5 * self.fit.bent
        enough = BENT_CONFIRMED if self.fit.bent else FLAT_CONFIRMED
        rough = min(max(rough, 0), 1) * min(evidence.confirmed / enough, 1) ** 2
        return evidence.agreement - (STRICT + rough * (LENIENT - STRICT))


def close_up(frame: Frame, target: Target, page_to_frame: Matrix) -> Look | None:
    """Redraw as much of a page as the frame takes in, at the scale of one of its layers."""
    places = np.concatenate([_LATTICE * target.page.size, target.blobs.xy])
    places = places[frame.holds(project(page_to_frame, places))]
    if len(places) < MIN_PAIRS:
        return None
    close = frame.redrawn(page_to_frame, places, target.blobs.sigma, target.blobs.light)
    return close if len(close.view) > NEIGHBOURS else None


def fit_to(
    frame: Frame, close: Look, target: Target, page_to_frame: Matrix, in_frame: Points
) -> Case | None:
    """Fit a layer to a close-up, given where in the frame each of its points should be."""
    view, page = close.view, target.blobs
    to_view = np.linalg.inv(view.to_frame)
    areas = page.areas * area_scales(to_view @ page_to_frame, page.xy)
    points, blobs = pair(view, project(to_view, in_frame), areas)
    if len(points) < MIN_PAIRS:
        return None
    fit = unbend(grow_flat(target, view, points, blobs), points, blobs)
    if len(fit) < MIN_PAIRS:
        return None
    case = Case(fit, close, weigh(fit, close, frame))
    for _ in range(LEAPS):
        if case.evidence.agreement > STRICT or (further := leap(case.fit)) is case.fit:
            break
        case = Case(further, close, weigh(further, close, frame))
    return case


def examine(frame: Frame, target: Target, warp: Warp) -> Case | None:
    """Take a close-up of a layer where a warp puts it, and weigh the evidence."""
    close = close_up(frame, target, warp.page_to_frame)
    if close is None:
        return None
    return fit_to(frame, close, target, warp.page_to_frame, warp.to_frame(target.blobs.xy))
