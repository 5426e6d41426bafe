"""Retrieval by keypoints: look up nearly equal codes, and keep the hits whose poses agree."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.keypoints import Keypoints, code_angles, hamming
from paragraph_py.geometry import Indices
from paragraph_py.pack.points import AREAS, KEYPOINT_WORDS, POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import MAX_ENTRIES_PER_KEY, find_runs
from paragraph_py.retrieval.seeds import DRIFT, Seeds, largest_consensus
from paragraph_py.retrieval.votes import RetrievalOptions

SHORTLIST = 0.25  # layers whose codes are read, for each keypoint: on a site, each is a download
MAX_HAMMING = 24  # bits: most true pairs are this near, and few chance ones
MIN_SEEDS, MAX_SEEDS = 3, 48
PARTNERS = 3  # hits that each is compared with: the next few by their rotation
MAX_LAYERS = 6  # whose hits are all compared with each other
TOLERANCE = 3.0  # sigmas by which seeds side by side may disagree

Complexes = NDArray[np.complex128]  # points as x + iy; or a rotation and scale, as a factor


def _shortlisted_hits(
    store: Store, seen: Keypoints, options: RetrievalOptions
) -> tuple[Indices, Indices, Indices]:
    """Look keypoints up, and keep the hits on the layers that got most.

    Returns:
        For each hit, sorted by layer: the pack's point, the view's keypoint and the layer.
    """
    hits = store.table.lookup(seen.probes().reshape(-1))
    # A key that the table had to cut short is a plain corner or dot, and identifies no picture.
    distinctive = hits.copies < MAX_ENTRIES_PER_KEY
    both = np.sort(
        hits.points[distinctive].astype(np.int64) * len(seen)
        + hits.key_indices[distinctive] % len(seen)
    )
    points, rows = (each.astype(np.intp) for each in np.divmod(both[find_runs(both)[0]], len(seen)))
    layers = store.layer_of(points)
    offsets = points - store.first_points[layers]
    kept = store.is_keypoints[layers] & (offsets % KEYPOINT_WORDS == 0) & options.seeks(layers)
    points, rows, layers = points[kept], rows[kept], layers[kept]
    starts, lengths = find_runs(layers)
    # A keypoint with many hits gives each less weight.
    votes = np.add.reduceat(np.bincount(rows)[rows] ** -0.5, starts) if len(rows) else lengths
    listed = ((-votes).argsort().argsort() < SHORTLIST * len(seen)) & (lengths >= MIN_SEEDS)
    kept = listed.repeat(lengths)
    return points[kept], rows[kept], layers[kept]


def _count_agreeing(
    layers: Indices, on_page: Complexes, in_view: Complexes, similarities: Complexes
) -> Indices:
    """Count how many of the next few hits fit each hit's pose.

    The hits are sorted by layer and then by rotation, so those that agree lie close together.
    """
    own = np.arange(len(layers))
    other = np.minimum(own + np.arange(1, PARTNERS + 1)[:, None], own[-1])
    apart, seen = on_page[other] - on_page, in_view[other] - in_view
    misses = np.maximum(
        np.abs(similarities * apart - seen), np.abs(similarities[other] * apart - seen)
    )
    return ((misses < DRIFT * np.abs(seen)) & (layers[other] == layers)).sum(axis=0)


def keypoint_seeds(store: Store, seen: Keypoints, options: RetrievalOptions) -> list[Seeds]:
    """List the layers on which a few of a frame's keypoints are found in one arrangement."""
    if not (store.has_keypoints and len(seen)):
        return []
    points, rows, layers = _shortlisted_hits(store, seen, options)
    store.point_bytes.need_many(4 * points, 4 * (points + KEYPOINT_WORDS))
    records = store.points[points[:, None] + np.arange(KEYPOINT_WORDS)]
    distances = hamming(records[:, 1:], seen.codes[rows])
    near = (distances <= MAX_HAMMING).nonzero()[0]
    if not len(near):
        return []
    rotations = (code_angles(seen.codes[rows[near]]) - code_angles(records[near, 1:])) % (2 * np.pi)
    order = (7 * layers[near] + rotations).argsort()
    near, rotations = near[order], rotations[order]
    points, rows, layers, codes = points[near], rows[near], layers[near], records[near, 0]

    # Each hit gives a rotation, a scale and so a pose.
    on_page = decode_positions(codes) * (
        store.extents[store.layer_pages[layers], None] / POSITION_STEPS
    )
    areas = AREAS[codes & 255] * store.layers["sigma"][layers] ** 2
    in_view, similarities = (
        seen.xy[rows],
        np.exp(1j * rotations) * np.sqrt(seen.areas[rows] / areas),
    )
    page_places, view_places = (xy.view(np.complex128)[:, 0] for xy in (on_page, in_view))
    affines = np.stack(
        [similarities, 1j * similarities, view_places - similarities * page_places], axis=1
    ).view(np.float64)
    starts, lengths = find_runs(layers)
    agreeing = _count_agreeing(layers, page_places, view_places, similarities)
    votes, weights = np.add.reduceat(agreeing, starts), 1.5 - distances[near] / MAX_HAMMING
    found = []
    for run in (-votes).argsort()[:MAX_LAYERS].tolist():
        if votes[run] < max(MIN_SEEDS - 1, votes.max() / 10):
            break
        own = starts[run] + np.arange(lengths[run])
        own = own[(-agreeing[own] - weights[own]).argsort()[:MAX_SEEDS]]
        poses = affines[own].reshape(-1, 3, 2)
        agree = largest_consensus(
            on_page[own], in_view[own], poses, weights[own], TOLERANCE * seen.sigma
        )[1]
        own, layer = own[agree], int(layers[own[0]])
        # A repeated pattern pairs a few keypoints many times over.
        support = min(len(set(each[own].tolist())) for each in (rows, points))
        if support >= MIN_SEEDS:
            page_rows = (points[own] - int(store.first_points[layer])) // KEYPOINT_WORDS
            pairs = page_rows[:, None], rows[own, None]
            found.append(Seeds(layer, float(support), *pairs, poses[agree], weights[own]))
    return found
