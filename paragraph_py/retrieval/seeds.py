"""Seeds: hash table hits that each give a local pose, from which a fit can grow."""

from __future__ import annotations

from dataclasses import dataclass

from paragraph_py.geometry import (
    Floats,
    Indices,
    Mask,
    Points,
    squared_distances,
    squared_lengths,
    with_ones,
)

DRIFT = 0.35  # of the distance between two seeds: how far one's pose may miss the other


@dataclass(frozen=True)
class Seeds:
    """The hits on one layer that have passed a first geometric check."""

    layer: int
    support: float  # about how many points of the layer they stand for
    page_rows: Indices  # (S, K) points of the layer: a ring's centre and members, or a keypoint
    view_rows: Indices  # (S, K) their blobs in the view
    affines: Floats  # (S, 3, 2) from the page to the view, as `fit_affines` gives them
    weights: Floats  # (S,) how sure each is


def largest_consensus(
    on_page: Points, in_view: Points, affines: Floats, weights: Floats, slack: float
) -> tuple[int, Mask]:
    """Return the seed whose pose most others agree with, and a mask of those others.

    Args:
        on_page: (S, 2) where each seed lies on the page.
        in_view: (S, 2) and in the view.
        affines: see `Seeds`.
        weights: see `Seeds`.
        slack: how far seeds side by side may miss each other, in the view's pixels.
    """
    misses = squared_lengths(with_ones(on_page) @ affines - in_view)
    agree = misses < DRIFT**2 * squared_distances(in_view, in_view) + slack**2
    agree &= agree.T
    best = int((agree @ weights).argmax())
    return best, agree[best]
