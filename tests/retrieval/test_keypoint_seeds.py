"""Seeds from keypoints, on bare points."""

import numpy as np

from paragraph_py.alignment.pairing import Pairing
from paragraph_py.geometry import project, with_ones
from paragraph_py.retrieval.keypoints import with_code_matches
from paragraph_py.retrieval.seeds import Seeds, largest_consensus
from support.points import PAGE, photographed, picture_points, pose


def test_code_matches_outvote_a_few_false_hits(rng):
    points, page_to_frame = picture_points(rng), pose(rng)
    view = photographed(rng, points, page_to_frame)
    rows = np.arange(3)[:, None]
    false_hits = Seeds(0, 3.0, rows, rows + 50, np.zeros((3, 3, 2)), np.ones(3))

    seeds = with_code_matches(false_hits, Pairing.of(points, PAGE, view))
    on_page, in_view = points.xy[seeds.page_rows[:, 0]], view.blobs.xy[seeds.view_rows[:, 0]]
    _, agree = largest_consensus(on_page, in_view, seeds.affines, seeds.weights, 10)

    assert agree.sum() > 30
    assert np.median(np.abs(project(page_to_frame, on_page[agree]) - in_view[agree])) < 1
    assert np.allclose((with_ones(on_page[:, None]) @ seeds.affines)[:, 0], in_view)
