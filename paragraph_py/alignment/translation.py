"""Finding a page that has moved too far between frames for its points to pair."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.planar import sampled_median
from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import area_scales, squared_lengths

MAX_SHIFT = 0.3  # of the frame's longer side: the largest shift that is looked for
CELL = 2.5  # units of the pairing's noise
MIN_VOTES = 5


def search_translation(pairing: Pairing, guess: Warp) -> Warp | None:
    """Add to a guessed warp the shift that most possible pairs vote for (a Hough transform)."""
    layer, view = pairing.points, pairing.view
    predicted, areas = (
        guess.to_frame(layer.xy),
        layer.areas * area_scales(guess.page_to_frame, layer.xy),
    )
    visible = pairing.uncut(predicted, areas).nonzero()[0]
    if min(len(visible), len(view)) < MIN_VOTES:
        return None
    points, blobs = pairing.possible(visible, predicted, areas)
    shifts = view.blobs.xy[blobs] - predicted[points]
    reach = MAX_SHIFT * max(view.frame_size)
    cell = CELL * float(np.mean(pairing.noise(np.arange(len(view)))))
    shifts = shifts[squared_lengths(shifts) < reach**2]
    side = math.ceil(2 * reach / cell) + 1
    x, y = ((shifts + reach) / cell).astype(np.intp).T
    # Each shift votes for the four corners of its cell, so that no cluster is split.
    corners = (y * side + x + np.array([[0], [1], [side], [side + 1]])).reshape(-1)
    votes = np.bincount(corners, minlength=1)
    voters = shifts[(corners == votes.argmax()).reshape(4, -1).any(axis=0)]
    if len(voters) < MIN_VOTES:
        return None
    move = np.eye(3)
    move[:2, 2] = sampled_median(voters)
    return guess.then(move)
