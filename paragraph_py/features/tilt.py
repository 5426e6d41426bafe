"""Estimating perspective from the sizes of letters, which shrink as the paper leans away."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs, letter_blobs
from paragraph_py.geometry import Matrix, area_scales, project

SIDE_OVER_FOCAL = 1.25  # the frame's longer side over the focal length, for the foreshortening
MAX_SLOPE = 1.15  # the tangent of the tilt
MIN_LETTERS = 20
ROUNDS = 3
AREA_SPREAD = 0.55  # in the logarithm of a letter's area; dots and merged letters lie beyond it
MIN_SCALE = 0.3  # times the middle's scale: smaller letters, further off, have run together


def estimate_tilt(blobs: Blobs, width: float, height: float) -> np.ndarray:
    """Return the (2,) gradient of the print's scale, per focal length from the middle.

    Its length is the tangent of the tilt. It is a robust regression on the letters' areas.
    """
    offsets = (blobs.xy - (width / 2, height / 2)) * (SIDE_OVER_FOCAL / max(width, height))
    sizes, slope = np.log(blobs.areas), np.zeros(2)
    for _ in range(ROUNDS):
        scales = np.maximum(1 + offsets @ slope, MIN_SCALE)
        residuals = sizes - 3 * np.log(scales)  # an area goes as the cube of the scale
        residuals -= np.sort(residuals)[len(residuals) // 2]
        terms = np.column_stack([3 * offsets / scales[:, None], np.ones(len(sizes))])
        weighted = terms.T / (1 + (residuals / AREA_SPREAD) ** 2)
        slope += np.linalg.solve(weighted @ terms + 0.5 * np.eye(3), weighted @ residuals)[:2]
    return slope


def frame_to_plane(slope: np.ndarray, width: float, height: float) -> Matrix:
    """Return the homography that undoes a tilt. The frame's middle keeps its scale."""
    steepness = math.hypot(*slope) + 1e-9
    along = np.append(slope / steepness, 0)
    matrix = np.eye(3) + (math.hypot(1, steepness) - 1) * np.outer(along, along)
    matrix[2] += along * steepness * SIDE_OVER_FOCAL / max(width, height)
    return matrix @ np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])


def rectify_letters(view: BlobSet, gain: float = 1.0) -> BlobSet:
    """Map a view of letters square-on, undoing `gain` times the tilt that their sizes show."""
    if len(view) < MIN_LETTERS:
        return view
    width, height = view.frame_size
    slope = gain * estimate_tilt(view.blobs, width, height)
    matrix = frame_to_plane(slope / max(math.hypot(*slope) / MAX_SLOPE, 1), width, height)
    blobs = view.blobs.subset(view.blobs.xy @ matrix[2, :2] + matrix[2, 2] > MIN_SCALE)
    if len(blobs) < MIN_LETTERS:
        return view
    corner = project(matrix, blobs.xy).min(axis=0)
    matrix = np.array([[1, 0, -corner[0]], [0, 1, -corner[1]], [0, 0, 1]]) @ matrix
    flat = letter_blobs(project(matrix, blobs.xy), blobs.areas * area_scales(matrix, blobs.xy))
    return BlobSet(flat, view.frame_size, np.linalg.inv(matrix))
