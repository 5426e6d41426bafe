"""From a rough fit to a verdict on one page, from close up."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import Ink
from paragraph_py.geometry import Indices, Matrix, Points, area_scales, project, with_ones
from paragraph_py.recognition.evidence import Evidence, weigh
from paragraph_py.recognition.frame import Frame, Look
from paragraph_py.recognition.growth import MIN_PAIRS, Fit, grow_flat, leap, pair, unbend
from paragraph_py.recognition.target import Target
from paragraph_py.recognition.view import NEIGHBOURS
from paragraph_py.recognition.warp import Warp

_LATTICE = np.dstack(np.meshgrid(*[np.linspace(0, 1, 25)] * 2)).reshape(-1, 2)

# The agreement that a page needs. A flat, sharp view of the right page agrees nearly everywhere,
# so there a large minority against it means other print. Creases, pictures and a poor original
# loosen the pairs, and then much goes unexplained on the right page too.
STRICT, LENIENT = 0.56, 0.21
SHARP_MISS, ROUGH_MISS = 0.45, 0.7  # sigmas
ROUGH_CORRELATION = 0.94  # of areas: loose pairs are as often chance as creases
PHRASE_GLYPHS, PHRASE = 70, 0.7  # so few letters may be a phrase that other pages have too
REFUTING_PASSAGE = 8  # blobs
STRAIGHT = 0.45  # sigmas, root mean square
FLAT_PDF = 0.6  # of the leniency: a flat print of a PDF has only its pictures for an excuse
LEAPS = 3
MIN_CONFIRMED, MIN_DISTINCT = 19, 14
# Distinct points before all of the leniency is given: on a bent page, and on a flat one.
BENT_CONFIRMED, FLAT_CONFIRMED = 44, 130


def _reflowed(fit: Fit) -> bool:
    """Whether lines of print have only moved up or down, as between two settings of one text.

    Paper that bends also comes nearer in places, so no one perspective keeps its columns straight.
    """
    seen = fit.in_view - fit.in_view.mean(axis=0)
    across, down = (
        np.linalg.lstsq(np.hstack([with_ones(seen), seen * axis[:, None]]), axis)[1].sum()
        for axis in (fit.on_page - fit.on_page.mean(axis=0)).T / fit.page.sigma
    )
    return bool(across < len(fit) * STRAIGHT**2 and down > 4 * across)


@dataclass(frozen=True)
class Case:
    """A page fitted to a close-up, and the evidence."""

    fit: Fit
    close: Look
    evidence: Evidence

    @cached_property
    def margin(self) -> float:
        """By how much the page is accepted; below 0 it is not."""
        evidence = self.evidence
        if evidence.confirmed < MIN_CONFIRMED or evidence.distinct < MIN_DISTINCT:
            return -1.0
        # Among letters, some threshold shows a blob near any place: only pairs are backed.
        if self.fit.page.ink.is_small and len(self.fit) < MIN_CONFIRMED:
            return -1.0
        rough = (evidence.miss - SHARP_MISS) / (ROUGH_MISS - SHARP_MISS) + 0.5 * self.fit.bent
        enough = BENT_CONFIRMED if self.fit.bent else FLAT_CONFIRMED
        rough = min(max(rough, 0), 1) * min(evidence.distinct / enough, 1) ** 2
        # Letters lie so thick that a loose, bent fit pairs a third of any page's by chance.
        suspect = self.fit.page.ink is Ink.LETTERS or evidence.correlation < ROUGH_CORRELATION
        if suspect or (self.fit.bent and _reflowed(self.fit)):
            rough = 0
        elif not self.fit.bent and self.fit.target.page.document.unit == "pt":
            rough *= FLAT_PDF
        needed = STRICT + rough * (LENIENT - STRICT)
        if self.fit.page.ink.is_small and evidence.confirmed < PHRASE_GLYPHS:
            needed = max(needed, PHRASE)
        return evidence.share(1 - rough) - needed

    @property
    def refuted(self) -> bool:
        """Whether the page is turned down for print that it lacks, rather than for a poor view."""
        return self.margin < 0 and self.evidence.passages >= REFUTING_PASSAGE and not self.fit.bent


def in_sight(frame: Frame, target: Target, page_to_frame: Matrix) -> Points:
    """(N, 2) places in the frame that are spread over as much of a page as it takes in."""
    places = project(page_to_frame, np.concatenate([_LATTICE * target.page.size, target.blobs.xy]))
    return places[frame.holds(places)]


def close_up(frame: Frame, target: Target, page_to_frame: Matrix, seen: Points) -> Look | None:
    """Redraw the part of the frame with those places in it, as a layer of the page sees it."""
    size = np.array(target.page.size)
    area = project(np.linalg.inv(page_to_frame), seen)
    area = area[(np.abs(area / size - 0.5) < 1.5).all(axis=1)]
    if len(area) < MIN_PAIRS:
        return None
    look = frame.redrawn(page_to_frame, area, target.blobs.sigma, target.blobs.ink)
    return look if len(look.view) > NEIGHBOURS else None


def first_pairs(look: Look, target: Target, warp: Warp) -> tuple[Indices, Indices]:
    """Pair a layer's points with the blobs where a warp puts them."""
    page, to_view = target.blobs, np.linalg.inv(look.view.to_frame)
    areas = page.areas * area_scales(to_view @ warp.page_to_frame, page.xy)
    return pair(look.view, project(to_view, warp.to_frame(page.xy)), areas)


def fit_to(
    frame: Frame, look: Look, target: Target, points: Indices, blobs: Indices
) -> Case | None:
    """Grow a layer over a look from some pairs, and weigh the evidence."""
    if len(points) < MIN_PAIRS:
        return None
    fit = unbend(grow_flat(target, look.view, points, blobs), points, blobs)
    return Case(fit, look, weigh(fit, look, frame)) if len(fit) >= MIN_PAIRS else None


def examine(frame: Frame, target: Target, warp: Warp) -> Case | None:
    """Take a close-up of a layer where a warp puts it, and make the best case for it."""
    look = close_up(frame, target, warp.page_to_frame, in_sight(frame, target, warp.page_to_frame))
    if look is None:
        return None
    case = fit_to(frame, look, target, *first_pairs(look, target, warp))
    for _ in range(LEAPS):
        if not case or case.margin > 0.2 or (further := leap(case.fit)) is case.fit:
            break
        case = Case(further, case.close, weigh(further, case.close, frame))
    return case
