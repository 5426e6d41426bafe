"""Alignment, on bare points."""

import numpy as np
import pytest

from paragraph_py.alignment.nonrigid import fit_nonrigid
from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.shape import fit_shape
from paragraph_py.alignment.translation import search_translation
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.geometry import project
from support.points import FRAME, PAGE, fitted, lines_of_words, photographed, picture_points, pose

BOTH_KINDS = pytest.mark.parametrize("layer", [lines_of_words, picture_points])


def worst_miss(warp, truth, xy):
    return np.hypot(*(warp.to_frame(xy) - truth.to_frame(xy)).T).max()


def shift(x, y):
    return np.array([[1.0, 0, x], [0, 1, y], [0, 0, 1]])


def seeds_near(points, view, truth, place, count=6):
    """A few true pairs, close together."""
    places = truth.to_frame(points.xy)
    apart = np.linalg.norm(places[:, None] - view.blobs.xy, axis=2)
    rows = (apart.min(axis=1) < 1.5).nonzero()[0]
    rows = rows[np.linalg.norm(points.xy[rows] - place, axis=1).argsort()[:count]]
    return rows, apart[rows].argmin(axis=1)


@BOTH_KINDS
def test_six_pairs_and_a_false_one_grow_to_the_whole_page(rng, layer):
    points, truth = layer(rng), Warp(pose(rng))
    view = photographed(rng, points, truth.page_to_frame)
    rows, blobs = seeds_near(points, view, truth, (250, 300))
    seeds = np.append(rows, rows[0] + 1), np.append(blobs, blobs[0])
    fit = fit_planar(Pairing.of(points, PAGE, view), truth.then(shift(4, -3)), seeds)
    assert len(fit) > 0.9 * len(view)
    assert worst_miss(fit.warp, truth, points.xy) < 1


@BOTH_KINDS
def test_a_near_guess_is_corrected_and_a_flat_page_stays_flat(rng, layer):
    points, matrix = layer(rng), pose(rng)
    fit = fitted(points, photographed(rng, points, matrix), shift(2, 1) @ matrix)
    assert worst_miss(fit.warp, Warp(matrix), points.xy) < 1
    assert fit_shape(fit_nonrigid(fit)).warp.bend is None


@BOTH_KINDS
def test_a_page_that_has_jumped_is_caught(rng, layer):
    points, matrix = layer(rng), pose(rng)
    pairing = Pairing.of(points, PAGE, photographed(rng, points, matrix))
    guess = search_translation(pairing, Warp(shift(70, -45) @ matrix))
    assert worst_miss(fit_planar(pairing, guess).warp, Warp(matrix), points.xy) < 1


def test_bent_paper_is_followed(rng):
    def bend(xy):
        return np.stack([6 * np.sin(xy[:, 1] / 110), 7 * np.sin(xy[:, 0] / 90)], axis=1)

    points, matrix = lines_of_words(rng), pose(rng)
    view, truth = photographed(rng, points, matrix, bend), Warp(matrix, bend)
    seeds = seeds_near(points, view, truth, (250, 300), 12)
    flat = fit_planar(Pairing.of(points, PAGE, view), Warp(matrix), seeds)
    bent = fit_nonrigid(flat, seeds)
    assert len(flat) < 0.6 * len(view) < 0.9 * len(view) < len(bent)
    assert worst_miss(bent.warp, truth, bent.on_page) < 3


def test_a_crumple_fades_where_there_are_no_pairs(rng):
    def bend(xy):
        return 4 * np.sin(xy[:, ::-1] / 30)

    points, matrix = lines_of_words(rng), pose(rng)
    top = points.subset(points.xy[:, 1] < 250)
    view = photographed(rng, top, matrix, bend)
    fit = fitted(points, view, matrix)
    bent = fit_nonrigid(fit, seeds_near(top, view, Warp(matrix, bend), (250, 150), 60))
    foot = np.array([[50.0, 690], [450, 690]])
    assert bent.nonrigid
    assert np.abs(bent.warp.bend(foot)).max() < 0.5


@BOTH_KINDS
def test_another_page_pairs_little_and_an_empty_view_nothing(rng, layer):
    points, matrix = layer(rng), pose(rng)
    assert len(fitted(points, photographed(rng, layer(rng), matrix), matrix)) < 0.2 * len(points)
    empty = fitted(points, BlobSet(points.subset(np.arange(0)), FRAME), matrix)
    assert len(empty) == 0
    assert empty.predicted == pytest.approx(project(matrix, points.xy))
