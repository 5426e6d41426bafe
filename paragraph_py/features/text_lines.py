"""Telling the words of an upright page from its other blobs, by whether they stand in lines."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import Floats, Indices, Mask

LINE_NEIGHBOURS = 4
SURE_NEIGHBOURS = 3  # on its line, which a blob of a picture or of handwriting seldom has
LINE_STRETCH = 6  # vertical distances are multiplied by this, to prefer neighbours on one line
ROW_BLOBS = 4  # in a row, at least
ROW_REACHES = (1.5, 4.0)  # sigmas from a row's middle: to its edge, and to the end of its gap
LEADING = 6.0  # sigmas from one line of print to the next, at least
LINE_TOLERANCE = 1.2  # sigmas across a line of print, between the centroids of its words


def in_lines(blobs: Blobs, fewest: int = 2) -> Mask:
    """Mark the blobs that stand in horizontal lines, as words do and pictures' blobs seldom do.

    Such a blob has `fewest` of its four neighbours on its line, or stands between two that have.
    """
    if len(blobs) <= LINE_NEIGHBOURS:
        return np.zeros(len(blobs), np.bool_)
    around = nearest(blobs.xy * (1, LINE_STRETCH), LINE_NEIGHBOURS)
    level = np.abs(blobs.xy[around, 1] - blobs.xy[:, 1:]) < LINE_TOLERANCE * blobs.sigma
    lined = level.sum(axis=1) >= fewest
    return (lined[around] & level).sum(axis=1) >= 2 - lined


def has_line_spacing(blobs: Blobs) -> Mask:
    """Mark the blobs with none close above or below. A dense pattern has lines, but fails this."""
    if len(blobs) <= LINE_NEIGHBOURS:
        return np.ones(len(blobs), np.bool_)
    around = nearest(blobs.xy, LINE_NEIGHBOURS)
    across, down = np.abs(blobs.xy[around] - blobs.xy[:, None]).T / blobs.sigma
    return ~((down > ROW_REACHES[0]) & (down < LEADING) & (across < 2 * LEADING)).any(axis=0)


def count_near(places: Floats, others: Floats, reach: float) -> Indices:
    """Count, for each of some places along one axis, the sorted others that lie within reach."""
    return others.searchsorted(places + reach) - others.searchsorted(places - reach)


def in_rows(blobs: Blobs) -> Mask:
    """Mark the blobs in rows with nothing just above or below them, as in a table."""
    y = blobs.xy[:, 1] / blobs.sigma
    ordered = np.sort(y)
    own, near = (count_near(y, ordered, reach) for reach in ROW_REACHES)
    return (own >= ROW_BLOBS) & (near - own <= own // 3)
