"""Looking for a page's keypoints just where a fit puts them, whether or not any was detected there.

A camera's detector repeats only a third of a picture's keypoints. The print of nearly all the
others is there to be described, unless it has been replaced.
"""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.features.blob_set import Pixels
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import Keypoints, angles, hamming
from paragraph_py.geometry import Mask, Points, project, squared_lengths

SAME_PRINT, OTHER_PRINT = 30, 35  # bits between two codes; within these, a keypoint says nothing


def look_in_place(fit: Fit, layer: Keypoints, pixels: Pixels, wanted: Mask) -> tuple[Mask, Mask]:
    """Of the wanted keypoints, mark those that the view shows, and those that it surely lacks."""
    shown, changed = np.zeros((2, len(layer)), np.bool_)
    rows = wanted.nonzero()[0]
    if len(rows):
        xy, codes = layer.xy[rows], layer.codes[rows]
        # An orientation is a gradient's, so it is the edge across it that a homography carries.
        edges = np.stack([-np.sin(angles(codes)), np.cos(angles(codes))], axis=1) * layer.sigma
        x, y = (project(fit.page_to_view, xy + edges) - project(fit.page_to_view, xy)).T
        spots = Blobs(fit.predicted[rows], np.abs(fit.expected_areas[rows]), fit.view.blobs.sigma)
        distances = hamming(pixels.codes_at(spots, np.arctan2(-x, y)), codes)
        shown[rows] = distances <= SAME_PRINT
        changed[rows] = (distances >= OTHER_PRINT) & ~pixels.is_glare(spots.xy)
    return shown, changed


def nearest_is_lost(points: Points, lost: Mask, strays: Points) -> Mask:
    """Mark the (S, 2) strays whose nearest of (N, 2) points is lost."""
    if not lost.any():
        return np.zeros(len(strays), np.bool_)
    apart = strays.astype(np.float32)[:, None] - points.astype(np.float32)
    return lost[squared_lengths(apart).argmin(axis=1)]
