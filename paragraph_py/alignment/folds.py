"""Extending a fit across folds, beyond which its predictions are too far out to pair.

Folded paper is made of flat facets, each with its own homography. A facet is found from a triangle
of points that the view shows near their predicted place, stretched and sheared as a fold would.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from paragraph_py.alignment.fit import FLAT_RADIUS, Fit
from paragraph_py.alignment.pairing import MAX_ERROR, Pairs
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import CELL
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import Floats, Indices, project, squared_distances, squared_lengths

SAMPLES = 120  # unpaired points that look for their blobs further off
MAX_SHIFT = 45.0  # sigmas: 18 mm for book print
MAX_STRAIN = 0.5  # of a triangle's side, between its prediction and the view
MAX_AREA_ERROR = 0.5  # in the logarithm of a blob's area
CORNERS, NEARBY = 5, 14  # nearest points that may be a triangle's corner, and that confirm its pose
MIN_CONFIRMING = 4.5  # of those, each counted by how well it fits
MAX_FACETS = 3  # that are tried at a time
MIN_GAIN = 6  # pairs that a facet must add
MAX_GAP = 0.25  # between two facets where they come closest, as a share of their usual gap


class _Triangles(NamedTuple):
    """Points that are matched with blobs, together with two neighbours each."""

    points: Indices  # (T,)
    blobs: Indices  # (T,)
    nearby: Indices  # (T, NEARBY) each point's nearest
    offsets: Floats  # (T, NEARBY, 2) from it to those, in the view, if the paper were flat
    strains: Floats  # (T, 2, 2) the linear maps that the triangles give to such offsets


def _match_triangles(fit: Fit, points: Indices, blobs: Indices) -> _Triangles:
    """Match some points with some blobs, wherever both have two neighbours that are alike."""
    view, areas = fit.view, np.abs(fit.expected_areas)
    xy, flat = view.blobs.xy, project(fit.page_to_view, fit.points.xy)
    nearby = nearest(fit.points.xy, NEARBY, points)
    offsets = flat[nearby] - flat[points, None]
    # One corner is the nearest point. The other is a near one, well off the line to the first.
    x, y = offsets[:, :CORNERS].T
    second = (np.abs(x[0] * y - y[0] * x) / (x * x + y * y + 1e-9) ** 0.75).argmax(axis=0)
    corners = np.column_stack([np.zeros_like(second), second])

    distances = squared_distances(fit.predicted[points], xy[blobs])
    rows, columns = (distances < (MAX_SHIFT * view.blobs.sigma) ** 2).nonzero()
    growth = view.area_errors(blobs[columns], areas[points[rows]])
    is_alike = np.abs(growth) < MAX_AREA_ERROR
    rows, blobs, growth = rows[is_alike], blobs[columns[is_alike]], growth[is_alike, None, None]

    at_corners, around = (rows[:, None], corners[rows]), view.neighbours[blobs, None]
    ours, theirs = offsets[at_corners], xy[around] - xy[blobs, None, None]
    strains = squared_lengths(theirs - ours[:, :, None]) / (squared_lengths(ours)[..., None] + 1e-9)
    area_errors = view.area_errors(around, areas[nearby[at_corners], None]) - growth / 2
    costs = strains / MAX_STRAIN**2 + (area_errors / MAX_AREA_ERROR) ** 2
    best = costs.argmin(axis=2)
    is_found = (costs.min(axis=2).max(axis=1) < 1) & (best[:, 0] != best[:, 1])
    kept = (is_found & (np.abs(np.linalg.det(ours)) > view.blobs.sigma**2)).nonzero()[0]
    linear = np.linalg.solve(ours[kept], theirs[kept[:, None], 0, best[kept]])
    rows = rows[kept]
    return _Triangles(points[rows], blobs[kept], nearby[rows], offsets[rows], linear)


def _facet_seeds(fit: Fit) -> Iterator[tuple[int, Warp, Pairs]]:
    """Yield unpaired points whose triangles are confirmed, each with a pose and pairs about it."""
    view, (unpaired, free) = fit.view, (~mask for mask in fit.paired())
    in_view = view.contains(fit.predicted, -MAX_SHIFT / 3 * view.blobs.sigma)
    points, blobs = (unpaired & in_view).nonzero()[0], free.nonzero()[0]
    if min(len(points), len(blobs)) < MIN_GAIN or min(len(unpaired), len(free)) <= NEARBY:
        return
    found = _match_triangles(fit, points[:: len(points) // SAMPLES + 1], blobs)
    centres = view.blobs.xy[found.blobs]
    rows, distances = view.nearest_blob(centres[:, None] + found.offsets @ found.strains)
    # The blur does not shrink with the paper, so a blob's area changes less than the paper's.
    growth = np.abs(np.linalg.det(found.strains))[:, None] ** 0.7
    area_errors = view.area_errors(rows, np.abs(fit.expected_areas[found.nearby]) * growth)
    misses = distances / CELL**2 + (area_errors / MAX_AREA_ERROR) ** 2
    scores = np.maximum(1 - misses, 0) * (free[rows] | unpaired[found.nearby])
    confirming = scores.sum(axis=1)
    for i in (-confirming).argsort(kind="stable")[: (confirming >= MIN_CONFIRMING).sum()]:
        point, strain, kept = int(found.points[i]), found.strains[i], scores[i] > 0
        shift = centres[i] - project(fit.page_to_view, fit.points.xy[point, None])[0] @ strain
        affine = np.vstack([np.column_stack([strain.T, shift]), (0, 0, 1)])
        pairs = np.append(found.nearby[i, kept], point), np.append(rows[i, kept], found.blobs[i])
        yield point, Warp(affine @ fit.page_to_view), pairs


def _joined(fit: Fit, facet: Fit) -> Fit:
    """Let each point follow whichever of two fits pairs more of the points around it."""
    xy, pairing, lead = fit.points.xy, fit.pairing, np.zeros(len(fit.points))
    for sign, each in ((-1, fit), (1, facet)):
        errors = each.squared_errors()
        lead[each.page_rows] += sign * (1 - errors / (1.5 * MAX_ERROR * fit.view.blobs.sigma) ** 2)
    voters = lead.nonzero()[0]
    weights = 1 / (1 + squared_distances(xy, xy[voters]) / (FLAT_RADIUS * fit.points.sigma) ** 2)
    on_facet = (weights * weights * weights) @ lead[voters] > 0
    predicted = np.where(on_facet[:, None], facet.predicted, fit.predicted)
    areas = np.where(on_facet, facet.expected_areas, fit.expected_areas)
    pairs = pairing.confirmed(pairing.pair(predicted, areas, fit.page_to_view))
    return Fit(pairing, *pairs, fit.page_to_view, predicted, nonrigid=True)


def _are_hinged(fit: Fit, facet: Fit) -> bool:
    """Whether two fits meet, as at a crease. A passage that has moved is as far out everywhere."""
    gaps = facet.predicted - fit.predicted
    usual = gaps[facet.page_rows].mean(axis=0)
    return bool((gaps @ usual).min() < MAX_GAP * usual @ usual)


def cross_folds(fit: Fit) -> Fit:
    """Add the facets that lie beyond a fit of blobs, or return the same fit if there are none."""
    best = fit
    # The filter is lazy, so it skips the seeds on facets that have been joined in the meantime.
    seeds = (each for each in _facet_seeds(fit) if each[0] not in best.page_rows)
    for _, guess, pairs in islice(seeds, MAX_FACETS):
        facet = fit_planar(fit.pairing, guess, pairs)
        if len(facet) >= MIN_GAIN and _are_hinged(best, facet):
            joined = _joined(best, facet)
            best = joined if len(joined) >= len(best) + MIN_GAIN else best
    return best
