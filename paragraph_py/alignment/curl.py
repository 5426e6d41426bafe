"""A curl: paper that bends about an axis parallel to one of its sides, as a book's page does.

Lines along the spine stay straight. So the camera sees each of them through a projective map of
its own, and those maps change smoothly across the page. That makes a few dozen parameters, which
linear least squares finds.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import Floats, Points, squared_lengths

KNOTS = 14  # across the page: one to about 17 mm of A4
# Weights against changes of curvature: of the moves across and along the spine, and of depth.
SMOOTHNESS = (0.1, 0.1, 0.03)
FLATNESS = 3.0  # the weight against curvature where there are no points
OUTLIER = 4.0  # times the median squared error, at which a pair counts half
_SPLINES = 3 * KNOTS


def _penalty() -> Floats:
    third_differences = np.diff(np.eye(KNOTS), 3, axis=0)
    penalty = 1e-6 * np.eye(_SPLINES + 3)
    penalty[:_SPLINES, :_SPLINES] += np.kron(
        np.diag(SMOOTHNESS), third_differences.T @ third_differences
    )
    return penalty


_PENALTY = _penalty()
_BENDS = np.diff(np.eye(KNOTS), 2, axis=0)


def _basis(shares: Floats) -> Floats:
    """Evaluate (N, KNOTS) quadratic B-splines at N fractions of the page's side."""
    far = np.abs(shares.clip(0, 1)[:, None] * (KNOTS - 2) + (0.5 - np.arange(KNOTS)))
    return 0.5 * np.maximum(1.5 - far, 0) ** 2 - 1.5 * np.maximum(0.5 - far, 0) ** 2


def _penalty_for(basis: Floats) -> Floats:
    """Return the regulariser, given the (N, KNOTS) basis at the paired points."""
    penalty, weights = _PENALTY.copy(), basis.mean(axis=0)
    # A projective map has no scale of its own: hold the points' mean depth still.
    depths = slice(2 * KNOTS, _SPLINES)
    penalty[depths, depths] += 1e4 * np.outer(weights, weights)
    # Beyond the points the paper goes on flat, or its last bend would keep growing.
    covered, middles = weights.nonzero()[0], np.arange(1, KNOTS - 1)
    bends = _BENDS[(middles < covered[0]) | (middles > covered[-1])]
    for start in range(0, _SPLINES, KNOTS):
        penalty[start : start + KNOTS, start : start + KNOTS] += FLATNESS * bends.T @ bends
    return penalty


@dataclass(frozen=True, eq=False)
class Curl:
    """A `Bend`: maps (N, 2) points on the page to the shifts to add before the homography."""

    size: Floats  # (2,) of the page
    across: int  # the axis along which the paper bends
    terms: Floats

    def __call__(self, xy: Points) -> Points:
        extent = self.size.max()
        inside = xy.clip(0, self.size)  # there is no paper beyond
        unit = (inside - self.size / 2) / extent
        along = unit[:, 1 - self.across, None]
        splines = self.terms[:_SPLINES].reshape(3, KNOTS).T
        moves = _basis(inside[:, self.across] / self.size[self.across]) @ splines
        moves += along * self.terms[_SPLINES:]
        return ((unit + moves[:, :2]) / np.maximum(1 + moves[:, 2:], 0.2) - unit) * extent

    def stretches(self, xy: Points) -> Floats:
        """Return how much the curl widens the print at (N, 2) points: less than 1 in a gutter."""
        step = np.eye(2)[self.across] * self.size.max() / 1000
        return 1 + (self(xy + step) - self(xy))[:, self.across] / step[self.across]


def fit_curl(
    size: tuple[float, float], across: int, on_page: Points, seen: Points
) -> tuple[Curl, float]:
    """Fit a curl by robust least squares. Also return its median squared error.

    Args:
        size: the page's width and height.
        across: 0 for a spine at the left or right, 1 for one at the top or bottom.
        on_page: (N, 2) points.
        seen: (N, 2) their blobs, taken back to the page through a homography.
    """
    sides, count = np.array(size), len(on_page)
    unit, target = ((xy - sides / 2) / max(size) for xy in (on_page, seen))
    basis, along = _basis(on_page[:, across] / size[across]), unit[:, 1 - across]
    rows = np.zeros((2, count, _SPLINES + 4))
    rows[0, :, :KNOTS] = rows[1, :, KNOTS : 2 * KNOTS] = basis
    rows[:, :, 2 * KNOTS : _SPLINES] = -target.T[:, :, None] * basis
    rows[0, :, -4] = rows[1, :, -3] = along
    rows[:, :, -2] = -target.T * along
    rows[:, :, -1] = (target - unit).T
    weighted, penalty = rows, _penalty_for(basis)
    for _ in range(2):
        system = weighted.reshape(2 * count, -1)
        normal = system.T @ system
        terms = np.linalg.solve(normal[:-1, :-1] + penalty, normal[:-1, -1])
        errors = squared_lengths((rows @ np.append(terms, -1)).T)
        usual = float(np.sort(errors)[count // 2]) + 1e-18
        weighted = rows / np.sqrt(1 + errors / (OUTLIER * usual))[:, None]
    return Curl(sides, across, terms), usual * max(size) ** 2


def fit_best_curl(size: tuple[float, float], on_page: Points, seen: Points) -> tuple[Curl, float]:
    """Run `fit_curl` about both axes, and return the result with the smaller error."""
    curls = (fit_curl(size, across, on_page, seen) for across in (0, 1))
    return min(curls, key=lambda fitted: fitted[1])
