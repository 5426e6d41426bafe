"""Weighing a fit: what speaks for the page, and what in view speaks against it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import SPECK_AREA, Blobs, Ink
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import Indices, Mask, Points, squared_lengths
from paragraph_py.recognition.frame import Frame, Look
from paragraph_py.recognition.growth import MISS, Fit
from paragraph_py.recognition.view import View

BORDER = 8.0  # sigmas from the frame's edge, where words are cut
PAGE_MARGIN = 0.025  # of the page's size, where its edge and the desk make blobs
# Words are long and short, and so are their blobs. Dots and columns of figures pair with any
# other such, but their areas do not correlate.
MIN_CORRELATION = 0.88
# Of the page's longer side, that the middle three quarters of the pairs span both across and down:
# 7 mm on A4, which is more than a column of page numbers.
MIN_BREADTH = 0.024
LETTERS_BREADTH = 0.4  # of that, for letters: two lines of them name a place

# At a glance: so clear that nothing need be redrawn.
WORD_AREA = 32.0  # square sigmas; a smaller stray is more often a piece of a word than a word
PLAIN_POINTS = 0.76  # of the page's points in the frame are paired
PLAIN_BLOBS = 0.66  # and of the frame's words on the page
PLAIN_FOREIGN = 0.08  # blobs in patches where nothing pairs, for each pair

# From close up.
CONFIRMING_MISS = 1.2  # sigmas; tighter than pairing, since each threshold is a chance
BARE_PAPER = (0.97, 1.6)  # times as bright as the nearest print; a finger or glare is not
DESK = 0.75  # times as bright as the print; darker blobs lie beyond a curled edge, or in pictures
PATCH_RATIO = 3.0  # a patch of ink is accounted for by confirmed words of a third its area
MAX_ANCHORS = 200
NOISE_AREA = 22.0  # square sigmas: less than the shortest word, more than most noise in the dark
COLUMN_MISS, COLUMN_STEP = 1.0, 32.0  # sigmas across, and down to the next line or two
COLUMN_RATIO = 1.25  # of areas
PASSAGE_NEIGHBOURS = 5
# Against one confirmed point each. Paper also looks bare where it is out of focus.
FOREIGN_WEIGHT, PASSAGE_WEIGHT, MISSING_WEIGHT = 2.0, 7.0, 0.7
CLASH_WEIGHT = 0.6
CLASH_REACH = 8.0  # sigmas: less than a line of text
DOUBT = 5  # counted against every page, so that a handful of words is never enough


def _solid(blobs: Blobs) -> Mask:
    """Smaller blobs come and go, and are no evidence against a page."""
    return blobs.areas > SPECK_AREA * blobs.sigma**2


def on_page(fit: Fit, view: View, frame: Frame) -> Mask:
    """Mark the solid blobs of a view, in the fit's pixels, that lie well within the page."""
    xy = view.blobs.xy
    inside = fit.target.page.covers(fit.page_to_view, xy, PAGE_MARGIN) & _solid(view.blobs)
    return inside & frame.holds(view.in_frame(xy), BORDER * fit.frame_sigma)


def in_frame(fit: Fit, frame: Frame) -> Mask:
    """Mark the solid points of the page that the frame takes in."""
    return frame.holds(fit.view.in_frame(fit.predicted), BORDER * fit.frame_sigma) & _solid(
        fit.page
    )


def correlation(fit: Fit, breadth: float = MIN_BREADTH) -> float:
    """Of the paired blobs' areas with the page's; 0 for pairs along one line or column."""
    breadth *= LETTERS_BREADTH if fit.page.ink is Ink.LETTERS else 1
    if fit.spread(8).min() < breadth * max(fit.target.page.size):
        return 0.0
    expected = np.log(np.maximum(fit.expected_areas[fit.page_rows], 1e-9))
    seen = np.log(fit.view.blobs.areas[fit.view_rows])
    expected, seen = expected - expected.sum() / len(fit), seen - seen.sum() / len(fit)
    return float(expected @ seen / (math.sqrt((expected @ expected) * (seen @ seen)) + 1e-9))


def is_varied(fit: Fit) -> bool:
    """Whether the paired blobs are large and small where the page's are."""
    return correlation(fit) > MIN_CORRELATION


def is_plain(fit: Fit, frame: Frame) -> bool:
    """Whether page and frame agree all over, as they do in any good view of the right page."""
    paired = np.zeros(len(fit.view), np.bool_)
    paired[fit.view_rows] = True
    blobs = fit.view.blobs
    seen = on_page(fit, fit.view, frame) & (blobs.areas > WORD_AREA * blobs.sigma**2)
    strays = (seen & ~paired).nonzero()[0]
    foreign = (paired[fit.view.neighbours[strays]].sum(axis=1) <= 1).sum()
    return bool(
        foreign <= PLAIN_FOREIGN * len(fit)
        and len(strays) <= (1 - PLAIN_BLOBS) * seen.sum()
        and len(fit) >= PLAIN_POINTS * in_frame(fit, frame).sum()
        and is_varied(fit)
    )


@dataclass(frozen=True)
class Evidence:
    """A page beside a close-up of it. Words split and merge with the threshold, so what counts
    against the page is only what no threshold mends."""

    visible: Mask  # (N,) points of the page that the frame takes in
    confirmed_points: Mask  # (N,) those that some threshold shows in place
    missing: Mask  # (N,) those where the frame shows bare paper
    explained: Mask  # (F,) the look's firm blobs that are points of the page
    accounted: Mask  # (F,) those, and the pieces and mergers of such points
    foreign: Mask  # (F,) the others that lie on the page
    distinct: int  # confirmed points, less those that any page of the same layout would have
    clashes: int  # points of the page beside blobs that are none of its points
    passages: int  # foreign blobs among other such: a passage that the page does not have
    miss: float  # of the pairs, root mean square, in sigmas
    correlation: float

    @cached_property
    def confirmed(self) -> int:
        """How many points speak for the page."""
        return int(self.confirmed_points.sum())

    def share(self, strictness: float) -> float:
        """From 0 to 1: how much of the evidence is for the page.

        Args:
            strictness: from 0 to 1, how far a foreign passage is taken at its word. A crease or
                a picture makes one too.
        """
        if self.correlation <= MIN_CORRELATION:
            return 0.0
        against = (
            FOREIGN_WEIGHT * self.foreign.sum()
            + PASSAGE_WEIGHT * strictness * self.passages
            + MISSING_WEIGHT * self.missing.sum()
            + CLASH_WEIGHT * strictness * self.clashes
            + DOUBT
        )
        return float(self.confirmed / (self.confirmed + against))

    @cached_property
    def agreement(self) -> float:
        """The share, with all foreign blobs alike."""
        return self.share(0)


def _clashes(points: Points, view: View, taken: Mask) -> int:
    """Count the (N, 2) unconfirmed points that are not hidden, since other print stands there."""
    step = len(points) // MAX_ANCHORS + 1
    points, blobs = points[::step], view.blobs.xy[_solid(view.blobs) & ~taken]
    near = squared_lengths(points[:, None] - blobs) < (CLASH_REACH * view.blobs.sigma) ** 2
    return step * int(near.any(axis=1).sum())


def _distinct(page: Blobs, points: Indices) -> int:
    """Count the points that are not one of a column of their like, such as section numbers."""
    step = len(points) // MAX_ANCHORS + 1
    some = points[::step]
    dx, dy = (np.abs(page.xy[:, i] - page.xy[some, i, None]) / page.sigma for i in (0, 1))
    own, other = ((dx < COLUMN_MISS) & (dy < COLUMN_STEP) & (dy > COLUMN_MISS)).nonzero()
    ratios = np.abs(np.log(page.areas[other] / page.areas[some[own]]))
    repeated = np.bincount(own[ratios < math.log(COLUMN_RATIO)]) > 0
    return len(points) - step * int(repeated.sum())


def _passages(firm: View, foreign: Mask) -> int:
    rows = foreign.nonzero()[0]
    if len(rows) <= PASSAGE_NEIGHBOURS:
        return 0
    around = foreign[nearest(firm.blobs.xy, PASSAGE_NEIGHBOURS, rows)]
    return int((around.sum(axis=1) >= PASSAGE_NEIGHBOURS - 1).sum())


def weigh(fit: Fit, close: Look, frame: Frame) -> Evidence:
    """Compare a page with the close-up that it has been fitted to."""
    areas = fit.expected_areas
    confirmed = np.zeros(len(fit.page), np.bool_)
    confirmed[fit.page_rows] = True
    firm = close.firm
    explained = np.zeros(len(firm), np.bool_)
    taken_in = []
    for view, (twins, has_twin) in zip(close.views, close.twins, strict=True):
        rows, distances = view.at(fit.predicted)
        alike = view.alike(rows, areas)
        confirmed |= alike & (distances < CONFIRMING_MISS**2)
        taken = np.zeros(len(view), np.bool_)
        taken[rows[alike & (distances < MISS**2)]] = True
        taken_in.append(taken)
        explained |= taken[twins] & has_twin

    under, sizes = close.patches(fit.predicted)
    known = np.bincount(under[confirmed] % len(sizes), areas[confirmed], len(sizes))
    familiar = PATCH_RATIO * known > sizes
    familiar[-1] = False
    pieces = familiar[close.patches(firm.blobs.xy)[0]]

    visible = in_frame(fit, frame)
    brightness = close.brightness(fit.predicted)
    lit = brightness[fit.page_rows]
    missing = visible & ~confirmed & (under < 0)
    anchors = slice(None, None, len(fit) // MAX_ANCHORS + 1)
    closest = squared_lengths(fit.predicted[missing, None] - fit.in_view[anchors]).argmin(axis=1)
    ratios = brightness[missing] / (lit[anchors][closest] + 1)
    missing[missing] = (ratios > BARE_PAPER[0]) & (ratios < BARE_PAPER[1])
    on_paper = close.brightness(firm.blobs.xy) > DESK * np.sort(lit)[len(fit) // 4]
    misses = squared_lengths(fit.predicted[fit.page_rows] - fit.in_view)
    foreign = on_page(fit, firm, frame) & on_paper & ~explained & ~pieces
    if not fit.page.ink.is_small:
        foreign &= firm.blobs.areas > NOISE_AREA * firm.blobs.sigma**2
    return Evidence(
        visible=visible,
        confirmed_points=confirmed & visible,
        missing=missing,
        explained=explained,
        accounted=explained | pieces,
        foreign=foreign,
        distinct=_distinct(fit.page, (confirmed & visible).nonzero()[0]),
        clashes=_clashes(fit.predicted[visible & ~confirmed & ~missing], close.view, taken_in[0]),
        passages=_passages(firm, foreign),
        miss=math.sqrt(misses.sum() / len(fit)) / fit.view.blobs.sigma,
        correlation=correlation(fit),
    )
