"""Smooth the tip's positions, one for each frame, into a line that keeps its corners."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from paragraph_py.geometry import Floats, Mask, Points, squared_lengths

MIN_CORNER_ANGLE = math.radians(50)  # a corner turns by at least this at one sample
CORNER_RATIO = 2.5  # and by this many times the turn beside it, since a loop turns evenly
CUSP_ANGLE = math.radians(125)  # a sharper turn is a corner, whatever lies beside it
SMOOTHING_KERNEL = np.array([-3, 12, 17, 12, -3]) / 35  # Savitzky-Golay: leaves a parabola as it is
POINT_SPACING = 4.0  # between the points of the result, in multiples of the noise
MAX_PIECES = 24  # between two samples


def _merge_resting_samples(xy: Points, times: Floats, noise: float) -> tuple[Points, Floats]:
    """Average the samples of a pen at rest, whose changes of direction are only noise."""
    starts, last = [0], xy[0].tolist()
    for index, here in enumerate(xy.tolist()):
        if math.dist(here, last) > 3 * noise:
            starts.append(index)
            last = here
    counts = np.diff([*starts, len(xy)])
    return np.add.reduceat(xy, starts) / counts[:, None], np.add.reduceat(times, starts) / counts


def _turn_angles(xy: Points) -> Floats:
    """Return (N,) the radians by which the path turns at each sample; 0 at its ends."""
    steps = np.diff(xy, axis=0)
    headings = np.arctan2(steps[:, 1], steps[:, 0])
    return np.concatenate([[0], (np.diff(headings) + math.pi) % (2 * math.pi) - math.pi, [0]])


def _insert_missed_corners(xy: Points, times: Floats) -> tuple[Points, Floats]:
    """Insert a sample where two straight stretches intersect, if they met between frames."""
    turns = np.pad(_turn_angles(xy), 1)
    first, second, before, after = turns[1:-2], turns[2:-1], turns[:-3], turns[3:]
    total, beside = np.abs(first + second), np.maximum(np.abs(before), np.abs(after))
    cut = (first * second > 0) & (total > MIN_CORNER_ANGLE) & (total < math.radians(170))
    cut &= np.minimum(np.abs(first), np.abs(second)) > CORNER_RATIO * beside
    rows = cut.nonzero()[0]
    heading, chord = xy[rows] - xy[rows - 1], xy[rows + 1] - xy[rows]
    # By the law of sines, limited to one step, since the pen cannot have gone further.
    reach = np.sqrt(squared_lengths(chord) / squared_lengths(heading))
    reach = np.minimum(reach * np.abs(np.sin(second[rows])) / np.sin(total[rows]), 1)
    corners = xy[rows] + heading * reach[:, None]
    middles = (times[rows] + times[rows + 1]) / 2
    return np.insert(xy, rows + 1, corners, axis=0), np.insert(times, rows + 1, middles)


def _corner_mask(xy: Points) -> Mask:
    turns = np.abs(_turn_angles(xy))
    padded = np.pad(turns, 1)
    neighbouring = np.minimum(padded[:-2], padded[2:])
    return (turns > CUSP_ANGLE) | (
        (turns > MIN_CORNER_ANGLE) & (turns > CORNER_RATIO * neighbouring)
    )


def _denoise(xy: Points, noise: float) -> Points:
    """Smooth a stretch without corners, moving no sample by more than noise could have."""
    if len(xy) < len(SMOOTHING_KERNEL):
        return xy
    windows = np.lib.stride_tricks.sliding_window_view(xy, len(SMOOTHING_KERNEL), axis=0)
    moves = windows @ SMOOTHING_KERNEL
    moves -= xy[2:-2]
    moves *= (noise / np.maximum(np.sqrt(squared_lengths(moves)), noise))[:, None]
    return xy + np.pad(moves, ((2, 2), (0, 0)))


def _interpolate(xy: Points, times: Floats, spacing: float) -> Points:
    """Return a cubic Hermite curve through a stretch without corners, omitting its first point."""
    steps, intervals = np.diff(xy, axis=0), np.diff(times)
    lengths = np.sqrt(squared_lengths(steps))
    velocities = np.gradient(xy, times, axis=0, edge_order=2 if len(xy) > 2 else 1)
    if len(xy) > 4:  # a second term, without which loops come out too small
        velocities[1:-1] -= np.diff(velocities, 2, axis=0) / 6
    pieces = np.ceil(lengths / spacing).clip(1, MAX_PIECES).astype(np.intp)
    rows = np.arange(len(steps)).repeat(pieces)
    t = ((np.arange(len(rows)) - (pieces.cumsum() - pieces)[rows] + 1) / pieces[rows])[:, None]
    leaving, arriving = (each * intervals[:, None] for each in (velocities[:-1], velocities[1:]))
    for tangent in (leaving, arriving):  # limit the tangents, or a pause would overshoot
        tangent *= np.minimum(1.5 * lengths / np.sqrt(squared_lengths(tangent) + 1e-18), 1)[:, None]
    bulge = (1 - t) * (leaving - steps)[rows] - t * (arriving - steps)[rows]
    return xy[rows] + t * steps[rows] + t * (1 - t) * bulge


def smooth_stroke(xy: Points, times: Floats, noise: float) -> Points:
    """Return a smooth line through a stroke's samples.

    Args:
        xy: (N, 2) positions of the tip, at least one.
        times: (N,) increasing, in seconds.
        noise: the error of a sample, in the unit of `xy`.

    Returns:
        (M, 2) points, close enough together to be joined by straight lines.
    """
    xy, times = _merge_resting_samples(xy, times, noise)
    if len(xy) < 2:
        return xy
    xy, times = _insert_missed_corners(xy, times)
    bounds = [0, *_corner_mask(xy).nonzero()[0].tolist(), len(xy) - 1]
    stretches = (slice(start, stop + 1) for start, stop in pairwise(bounds))
    curves = (
        _interpolate(_denoise(xy[s], noise), times[s], POINT_SPACING * noise) for s in stretches
    )
    return np.concatenate([xy[:1], *curves])
