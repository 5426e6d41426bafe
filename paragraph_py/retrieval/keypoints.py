"""Proposing by keypoints: codes that are nearly equal, and poses that agree."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.keypoints import Keypoints, angles, hamming
from paragraph_py.geometry import Indices
from paragraph_py.pack.points import AREAS, KEYPOINT_WORDS, STEPS, positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import COMMON, runs
from paragraph_py.retrieval.seeds import Seeds, agreeing

SHORTLIST = 32  # layers whose codes are read: in a large pack, each is a download
MAX_HAMMING = 26  # bits: four true pairs in five are this near, and one chance pair in 140
MIN_SEEDS, MAX_SEEDS = 3, 48
MOST_LAYERS = 6  # whose hits are compared with each other
SLACK = 3.0  # sigmas


def _hits(store: Store, seen: Keypoints) -> tuple[Indices, Indices, Indices]:
    """The hits on the layers that have most, by layer: their points, keypoints and layers."""
    hits = store.table.lookup(seen.probes().reshape(-1))
    # A key that the table had to cut short is a plain corner or dot, and names no picture.
    telling = hits.copies < COMMON
    both = np.sort(
        hits.points[telling].astype(np.int64) * len(seen) + hits.asked[telling] % len(seen)
    )
    points, rows = (each.astype(np.intp) for each in np.divmod(both[runs(both)[0]], len(seen)))
    layers = store.layer_of(points)
    offsets = points - store.first_points[layers]
    kept = store.is_keypoints[layers] & (offsets % KEYPOINT_WORDS == 0)
    points, rows, layers = points[kept], rows[kept], layers[kept]
    lengths = runs(layers)[1]
    listed = ((-lengths).argsort(kind="stable").argsort() < SHORTLIST) & (lengths >= MIN_SEEDS)
    kept = listed.repeat(lengths)
    return points[kept], rows[kept], layers[kept]


def keypoint_seeds(store: Store, seen: Keypoints) -> list[Seeds]:
    """List the layers on which a few of a frame's keypoints are found in one arrangement."""
    if not (store.has_keypoints and len(seen)):
        return []
    points, rows, layers = _hits(store, seen)
    store.point_bytes.need_many(4 * points, 4 * (points + KEYPOINT_WORDS))
    words = store.points[points[:, None] + np.arange(KEYPOINT_WORDS)]
    distances = hamming(words[:, 1:], seen.codes[rows])
    near = (distances <= MAX_HAMMING).nonzero()[0]
    if not len(near):
        return []
    points, rows, layers, words = points[near], rows[near], layers[near], words[near]
    weights = 1.5 - distances[near] / MAX_HAMMING
    turns = np.exp(1j * (angles(seen.codes[rows]) - angles(words[:, 1:])))
    starts, lengths = runs(layers)
    # True hits all turn the page the same way, and false ones cancel.
    votes = np.abs(np.add.reduceat(weights * turns, starts)) * (lengths >= MIN_SEEDS)
    found = []
    for run in (-votes).argsort()[:MOST_LAYERS].tolist():
        if votes[run] < max(MIN_SEEDS / 2, votes.max() / 8):
            break
        own = starts[run] + (-weights[starts[run] :][: lengths[run]]).argsort()[:MAX_SEEDS]
        layer = int(layers[own[0]])
        on_page = positions(words[own, 0]) * (store.extents[store.layer_pages[layer]] / STEPS)
        areas = AREAS[words[own, 0] & 255] * float(store.layers["sigma"][layer]) ** 2
        in_view, linear = seen.xy[rows[own]], turns[own] * np.sqrt(seen.areas[rows[own]] / areas)
        shifts = in_view.view(np.complex128)[:, 0] - linear * on_page.view(np.complex128)[:, 0]
        affines = np.stack([linear, 1j * linear, shifts], axis=1).view(np.float64).reshape(-1, 3, 2)
        agree = agreeing(on_page, in_view, affines, weights[own], SLACK * seen.sigma)[1]
        own = own[agree]
        if len(set(rows[own].tolist())) >= MIN_SEEDS:
            page_rows = (points[own] - int(store.first_points[layer])) // KEYPOINT_WORDS
            support = len(own) * max(lengths[run] / MAX_SEEDS, 1)
            pairs = page_rows[:, None], rows[own, None]
            found.append(Seeds(layer, float(support), *pairs, affines[agree], weights[own]))
    return found
