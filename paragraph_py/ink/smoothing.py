"""From the tip's place in each frame to a smooth line that keeps its corners."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np

from paragraph_py.geometry import Floats, Mask, Points, squared_lengths

CORNER = math.radians(50)  # a turn at one sample, at least,
ABRUPT = 2.5  # and this many times the turn beside it: a loop turns evenly
CUSP = math.radians(125)  # a turn that is a corner whatever lies beside it
STEADYING = np.array([-3, 12, 17, 12, -3]) / 35  # Savitzky-Golay: leaves a parabola as it is
SPACING = 4.0  # times the noise, between the points of the finished line
MAX_PIECES = 24  # between two samples


def _thinned(xy: Points, times: Floats, noise: float) -> tuple[Points, Floats]:
    """Average the samples of a pen at rest, whose turns mean nothing."""
    starts, last = [0], xy[0].tolist()
    for place, here in enumerate(xy.tolist()):
        if math.dist(here, last) > 3 * noise:
            starts.append(place)
            last = here
    counts = np.diff([*starts, len(xy)])
    return np.add.reduceat(xy, starts) / counts[:, None], np.add.reduceat(times, starts) / counts


def _turns(xy: Points) -> Floats:
    """(N,) radians by which the path turns at each sample; 0 at its ends."""
    steps = np.diff(xy, axis=0)
    headings = np.arctan2(steps[:, 1], steps[:, 0])
    return np.concatenate([[0], (np.diff(headings) + math.pi) % (2 * math.pi) - math.pi, [0]])


def _with_missed_corners(xy: Points, times: Floats) -> tuple[Points, Floats]:
    """Where two straight stretches met between frames, put a sample where they cross."""
    turns = np.pad(_turns(xy), 1)
    first, second, before, after = turns[1:-2], turns[2:-1], turns[:-3], turns[3:]
    whole, beside = np.abs(first + second), np.maximum(np.abs(before), np.abs(after))
    cut = (first * second > 0) & (whole > CORNER) & (whole < math.radians(170))
    cut &= np.minimum(np.abs(first), np.abs(second)) > ABRUPT * beside
    rows = cut.nonzero()[0]
    heading, chord = xy[rows] - xy[rows - 1], xy[rows + 1] - xy[rows]
    # By the law of sines; further than a whole step on, the pen cannot have gone.
    reach = np.sqrt(squared_lengths(chord) / squared_lengths(heading))
    reach = np.minimum(reach * np.abs(np.sin(second[rows])) / np.sin(whole[rows]), 1)
    corners = xy[rows] + heading * reach[:, None]
    middles = (times[rows] + times[rows + 1]) / 2
    return np.insert(xy, rows + 1, corners, axis=0), np.insert(times, rows + 1, middles)


def _corners(xy: Points) -> Mask:
    turns = np.abs(_turns(xy))
    padded = np.pad(turns, 1)
    calm = np.minimum(padded[:-2], padded[2:])
    return (turns > CUSP) | ((turns > CORNER) & (turns > ABRUPT * calm))


def _steadied(xy: Points, noise: float) -> Points:
    """Smooth a stretch without corners, moving no sample by more than noise could have."""
    if len(xy) < len(STEADYING):
        return xy
    moves = np.lib.stride_tricks.sliding_window_view(xy, len(STEADYING), axis=0) @ STEADYING
    moves -= xy[2:-2]
    moves *= (noise / np.maximum(np.sqrt(squared_lengths(moves)), noise))[:, None]
    return xy + np.pad(moves, ((2, 2), (0, 0)))


def _curve(xy: Points, times: Floats, spacing: float) -> Points:
    """A cubic through the samples of a stretch without corners, leaving out the first."""
    steps, waits = np.diff(xy, axis=0), np.diff(times)
    lengths = np.sqrt(squared_lengths(steps))
    speeds = np.gradient(xy, times, axis=0, edge_order=2 if len(xy) > 2 else 1)
    if len(xy) > 4:  # a second term, without which loops come out too small
        speeds[1:-1] -= np.diff(speeds, 2, axis=0) / 6
    pieces = np.ceil(lengths / spacing).clip(1, MAX_PIECES).astype(np.intp)
    rows = np.arange(len(steps)).repeat(pieces)
    t = ((np.arange(len(rows)) - (pieces.cumsum() - pieces)[rows] + 1) / pieces[rows])[:, None]
    leaving, arriving = (each * waits[:, None] for each in (speeds[:-1], speeds[1:]))
    for tangent in (leaving, arriving):  # a pause must not throw the curve out
        tangent *= np.minimum(1.5 * lengths / np.sqrt(squared_lengths(tangent) + 1e-18), 1)[:, None]
    bulge = (1 - t) * (leaving - steps)[rows] - t * (arriving - steps)[rows]
    return xy[rows] + t * steps[rows] + t * (1 - t) * bulge


def smoothed(xy: Points, times: Floats, noise: float) -> Points:
    """Draw a stroke through its samples.

    Args:
        xy: (N, 2) places of the tip, at least one.
        times: (N,) rising.
        noise: how far a sample may be out, in the places' unit.

    Returns:
        (M, 2) points, close enough together to be joined by straight lines.
    """
    xy, times = _thinned(xy, times, noise)
    if len(xy) < 2:
        return xy
    xy, times = _with_missed_corners(xy, times)
    bounds = [0, *_corners(xy).nonzero()[0].tolist(), len(xy) - 1]
    stretches = (slice(start, stop + 1) for start, stop in pairwise(bounds))
    curves = (_curve(_steadied(xy[s], noise), times[s], SPACING * noise) for s in stretches)
    return np.concatenate([xy[:1], *curves])
