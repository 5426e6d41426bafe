"""Finding where the pictures of a view differ from those of a page.

A detector repeats only a third of a picture's keypoints in a photograph. The others are checked by
computing a code just where the fit puts them, which matches unless the print has been replaced.
"""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.features.blob_set import Pixels
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import Keypoints, code_angles, hamming
from paragraph_py.geometry import Mask, Points, project, squared_distances
from paragraph_py.verification.regions import Regions, Tally, compare_regions

CELLS = 24  # along a page's longer side
PAIRED_RATES, IN_PLACE_RATES = (0.4, 0.98), (0.15, 0.8)  # see `compare_regions`
SAME_PRINT, OTHER_PRINT = 30, 35  # bits between two codes; within these, a keypoint says nothing


def _describe_in_place(
    fit: Fit, layer: Keypoints, pixels: Pixels, wanted: Mask
) -> tuple[Mask, Mask]:
    """Of the wanted keypoints, mark those that the view shows, and those that it surely lacks."""
    shown, changed = np.zeros((2, len(layer)), np.bool_)
    rows = wanted.nonzero()[0]
    if len(rows):
        xy, codes = layer.xy[rows], layer.codes[rows]
        # An orientation is a gradient's, so it is the edge across it that a homography carries.
        edges = (
            np.stack([-np.sin(code_angles(codes)), np.cos(code_angles(codes))], axis=1)
            * layer.sigma
        )
        x, y = (project(fit.page_to_view, xy + edges) - project(fit.page_to_view, xy)).T
        places = Blobs(fit.predicted[rows], np.abs(fit.expected_areas[rows]), fit.view.blobs.sigma)
        distances = hamming(pixels.codes_at(places, np.arctan2(-x, y)), codes)
        shown[rows] = distances <= SAME_PRINT
        changed[rows] = distances >= OTHER_PRINT
    if changed.any():
        changed[changed] = ~pixels.is_glare(fit.predicted[changed])
    return shown, changed


def _nearest_is_missing(points: Points, missing: Mask, extra: Points) -> Mask:
    """Mark the (S, 2) extra keypoints whose nearest of the page's (N, 2) points is missing."""
    if not missing.any():
        return np.zeros(len(extra), np.bool_)
    return missing[squared_distances(extra, points).argmin(axis=1)]


def keypoint_changes(
    fit: Fit, layer: Keypoints, tally: Tally, pixels: Pixels | None
) -> dict[str, float]:
    """Measure replaced print. With `pixels`, unpaired keypoints that they show become found."""
    found, missing, _, extra, on_page = tally
    cell = np.full(2, max(fit.pairing.size) / CELLS)
    if pixels is None:
        places = layer.xy[found], layer.xy[missing], on_page[extra]
        return compare_regions(*places, cell, PAIRED_RATES)._asdict()
    shown, missing[:] = _describe_in_place(fit, layer, pixels, missing)
    found |= shown
    extra[extra] = _nearest_is_missing(layer.xy, missing, on_page[extra])
    if extra.any():  # finding the glare takes time
        extra &= fit.view.stable

    def scan(rows: Mask | bool) -> Regions:
        places = layer.xy[found & rows], layer.xy[missing & rows], on_page[extra]
        return compare_regions(*places, cell, IN_PLACE_RATES)

    regions = scan(True)
    in_pictures = regions if layer.in_picture.all() else scan(layer.in_picture)
    return regions._asdict() | {
        "surely_replaced": in_pictures.replaced,
        "sure_worst_region": in_pictures.worst_region,
    }
