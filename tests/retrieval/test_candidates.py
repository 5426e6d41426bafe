"""Aligning a candidate from its seeds, on bare points."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.neighbours import nearest
from paragraph_py.retrieval.candidates import Candidate
from paragraph_py.retrieval.seeds import Seeds
from support.points import FRAME, PAGE, joined, lines_of_words

REPEATED = 288  # how far down the page its copy of a passage lies: 24 lines


def test_a_page_that_repeats_a_passage_is_placed_where_most_words_pair(rng):
    words = lines_of_words(rng)
    y = words.xy[:, 1]
    passage, seen = words.subset((y > 104) & (y < 152)), (y > 56) & (y < 200)
    copy = replace(passage, xy=passage.xy + np.array([0, REPEATED]))
    rest = words.subset((y < 104 + REPEATED) | (y > 152 + REPEATED))
    page, view = joined(rest, copy), BlobSet(words.subset(seen), FRAME)

    # Two seeds lie in the passage itself, and five in its copy.
    centres = np.arange(7) * 5
    rings = passage.xy[np.column_stack([centres, nearest(passage.xy, 5, centres)])]
    shifts = np.outer(np.arange(7) >= 2, [0, REPEATED])
    page_rows, view_rows = (
        np.abs(places[:, :, None] - xy).sum(axis=3).argmin(axis=2)
        for places, xy in ((rings + shifts[:, None], page.xy), (rings, view.blobs.xy))
    )
    affines = np.array([np.vstack([np.eye(2), -shift]) for shift in shifts])
    layer = SimpleNamespace(points=page, page=SimpleNamespace(size=PAGE), is_keypoints=False)
    fit = Candidate(layer, view, Seeds(0, 50.0, page_rows, view_rows, affines, np.ones(7))).fit

    assert len(fit) > 0.9 * len(view)
    assert np.abs(fit.on_page - fit.in_view).max() < 2
