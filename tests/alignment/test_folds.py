"""Crossing folds, on bare points."""

import numpy as np
import pytest

from paragraph_py.alignment.folds import cross_folds
from paragraph_py.alignment.warp import Warp
from support.points import fitted, joined, lines_of_words, photographed, pose


def beyond(normal, distance, strain):
    """The bend of a sharp crease, past which the paper seems stretched and sheared."""
    return lambda xy: np.maximum(xy @ normal - distance, 0)[:, None] * strain


def in_four(xy):
    return beyond((0, 1), 350, (0.15, -0.25))(xy) + beyond((1, 0), 250, (0.2, 0.12))(xy)


@pytest.mark.parametrize(
    "bend",
    [
        beyond((0, 1), 400, (0.2, -0.3)),
        beyond((0, 1), 400, (-0.15, 0.25)),
        beyond((1, 0), 280, (-0.3, 0.15)),
        beyond((0.6, 0.8), 520, (-0.2, -0.2)),
        in_four,
    ],
    ids=["receding", "approaching", "lengthwise", "dog-ear", "in four"],
)
def test_the_paper_beyond_a_sharp_fold_is_paired(rng, bend):
    points, matrix = lines_of_words(rng), pose(rng)
    view = photographed(rng, points, matrix, bend)
    flat = fitted(points, view, matrix)
    assert len(flat) < 0.85 * len(view)
    folded = cross_folds(cross_folds(flat))
    misses = np.hypot(*(folded.predicted - Warp(matrix, bend).to_frame(points.xy)).T)
    assert len(folded) > 0.93 * len(view)
    assert np.percentile(misses, 90) < view.blobs.sigma


@pytest.mark.parametrize("move", [(0, 18), (0, 36), (15, 6)])
def test_a_passage_that_has_moved_is_no_fold(rng, move):
    points, matrix = lines_of_words(rng), pose(rng)
    view = photographed(rng, points, matrix, lambda xy: (xy[:, 1:] > 400) * np.array(move))
    flat = fitted(points, view, matrix)
    assert cross_folds(flat) is flat


def test_other_words_are_no_fold(rng):
    points, other, matrix = lines_of_words(rng), lines_of_words(rng), pose(rng)
    printed = joined(points.subset(points.xy[:, 1] < 400), other.subset(other.xy[:, 1] > 400))
    flat = fitted(points, photographed(rng, printed, matrix), matrix)
    assert len(cross_folds(flat)) < 1.1 * len(flat)
