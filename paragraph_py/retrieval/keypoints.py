"""Retrieval by keypoints: look up nearly equal codes, and keep the hits whose poses agree."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.pairing import KeypointPairing
from paragraph_py.features.keypoints import Keypoints, code_angles, hamming
from paragraph_py.geometry import Floats, Indices, Points
from paragraph_py.pack.points import AREAS, KEYPOINT_WORDS, POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import MAX_ENTRIES_PER_KEY, find_runs
from paragraph_py.retrieval.seeds import DRIFT, Seeds, largest_consensus
from paragraph_py.retrieval.votes import RetrievalOptions

SHORTLIST = 0.25  # layers whose codes are read, for each keypoint: on a site, each is a download
MAX_HAMMING = 24  # bits: most true pairs are this near, and few chance ones
MIN_SEEDS, MAX_SEEDS = 3, 48
AMPLE_SUPPORT = 10  # keypoints; with fewer, the hits alone may give a false pose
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
    # A hit's point and keypoint become one integer, so that repeated hits can be dropped.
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
    ranks = (-votes).argsort(kind="stable").argsort()
    listed = (ranks < SHORTLIST * max(len(seen), options.hits)) & (lengths >= MIN_SEEDS)
    kept = listed.repeat(lengths)
    return points[kept], rows[kept], layers[kept]


def _as_complex(xy: Points) -> Complexes:
    return xy.view(np.complex128)[:, 0]


def _similarities(rotations: Floats, area_ratios: Floats) -> Complexes:
    return np.exp(1j * rotations) * np.sqrt(area_ratios)


def _affines(similarities: Complexes, on_page: Points, in_view: Points) -> Floats:
    """Return the (N, 3, 2) poses that pairs of keypoints imply, in the form that `Seeds` holds."""
    shifts = _as_complex(in_view) - similarities * _as_complex(on_page)
    columns = np.stack([similarities, 1j * similarities, shifts], axis=1)
    return columns.view(np.float64).reshape(-1, 3, 2)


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
    # Each record is a packed position and area, and then the keypoint's code.
    records = store.points[points[:, None] + np.arange(KEYPOINT_WORDS)]
    distances = hamming(records[:, 1:], seen.codes[rows])
    near = (distances <= MAX_HAMMING).nonzero()[0]
    if not len(near):
        return []
    rotations = (code_angles(seen.codes[rows[near]]) - code_angles(records[near, 1:])) % (2 * np.pi)
    # By layer and then by rotation, as 7 is more than 2 pi.
    order = (7 * layers[near] + rotations).argsort(kind="stable")
    near, rotations = near[order], rotations[order]
    points, rows, layers, packed = points[near], rows[near], layers[near], records[near, 0]

    units = store.extents[store.layer_pages[layers], None] / POSITION_STEPS
    on_page, in_view = decode_positions(packed) * units, seen.xy[rows]
    areas = AREAS[packed & 255] * store.layers["sigma"][layers] ** 2
    similarities = _similarities(rotations, seen.areas[rows] / areas)
    affines = _affines(similarities, on_page, in_view)
    starts, lengths = find_runs(layers)
    agreeing = _count_agreeing(layers, _as_complex(on_page), _as_complex(in_view), similarities)
    votes, weights = np.add.reduceat(agreeing, starts), 1.5 - distances[near] / MAX_HAMMING
    found = []
    for run in (-votes).argsort(kind="stable")[:MAX_LAYERS].tolist():
        if votes[run] < max(MIN_SEEDS - 1, votes.max() / 10):
            break
        own = starts[run] + np.arange(lengths[run])
        own = own[(-agreeing[own] - weights[own]).argsort(kind="stable")[:MAX_SEEDS]]
        poses = affines[own]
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


def with_code_matches(seeds: Seeds, pairing: KeypointPairing) -> Seeds:
    """Add to a few seeds the most similar codes of the whole layer.

    The hash table finds only a small share of the true pairs. That is enough to pick a layer, but
    in a repeated pattern the pose of so few can be false.
    """
    if seeds.support >= AMPLE_SUPPORT:
        return seeds
    layer, seen = pairing.points, pairing.seen
    points, rows = (each[::-1] for each in pairing.code_matches)
    best = np.sort(np.unique(rows, return_index=True)[1])[:MAX_SEEDS]
    points = np.concatenate([seeds.page_rows[:, 0], points[best]])
    rows = np.concatenate([seeds.view_rows[:, 0], rows[best]])
    rotations = code_angles(seen.codes[rows]) - code_angles(layer.codes[points])
    similarities = _similarities(rotations, seen.areas[rows] / layer.areas[points])
    return replace(
        seeds,
        page_rows=points[:, None],
        view_rows=rows[:, None],
        affines=_affines(similarities, layer.xy[points], seen.xy[rows]),
        weights=1 / np.bincount(points)[points],  # a point counts once, however often it matches
    )
