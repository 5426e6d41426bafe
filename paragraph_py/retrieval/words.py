"""Retrieval by the arrangement of words (LLAH).

A true hit pairs six points, which gives an affine pose. The hit becomes a seed if that pose also
predicts other words nearby.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from paragraph_py.features.blob_set import NEIGHBOURS, BlobSet
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.neighbours import argsmallest, nearest
from paragraph_py.features.rings import RING, Rings, describe_rings
from paragraph_py.geometry import Indices, fit_affines, squared_lengths, with_ones
from paragraph_py.pack.points import AREAS, POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import find_runs
from paragraph_py.retrieval.seeds import Seeds
from paragraph_py.retrieval.votes import RankedHits, RetrievalOptions, vote

NEARBY_POINTS = 18  # a hit's own point, its ring, and twelve more that confirm its pose
WINDOW = 5.0  # points lie from the top down, so neighbours are within this times sqrt(N) places
MAX_RING_ERROR = 1.1  # sigmas, root mean square, between a ring and its affine copy
# A point beyond the ring confirms a pose by 1 if a blob is just where, and as large as, the pose
# predicts. That falls to 0 at these errors: in sigmas, and in the logarithm of the area.
MAX_NEARBY_ERROR, MAX_AREA_ERROR = 3.5, 0.45
SCALE_RANGE = 2.3  # between the view's blur and the layer's, either way
MAX_RING_FORESHORTENING = 3.5  # foreshortening: a tilt of 73 degrees
CHANCE_CONFIRMING, MIN_CONFIRMING = 0.6, 1.4  # of the twelve
MIN_SUPPORT = 2.4  # further points that a layer's hits explain, beyond chance


def _nearby_points(store: Store, hits: RankedHits) -> Indices:
    """Return the (H, NEARBY_POINTS) points nearest to each hit's. A small layer repeats some."""
    first = store.first_points[hits.layers].astype(np.intp)
    count = store.layers["points"][hits.layers].astype(np.intp)
    most = int(count.max())
    width = max(min(2 * int(WINDOW * math.sqrt(most)), most), NEARBY_POINTS)
    start = np.maximum(np.minimum(hits.points - width // 2, first + count - width), first)
    window = start[:, None] + np.arange(width)
    beyond = window >= (first + count)[:, None]
    window = np.minimum(window, (first + count - 1)[:, None])
    store.point_bytes.need_many(4 * start, 4 * window[:, -1] + 4)
    codes = (store.points[window] >> 8).view(np.int32)
    own = (store.points[hits.points, None] >> 8).view(np.int32)
    dx, dy = (
        (codes & (POSITION_STEPS - 1)) - (own & (POSITION_STEPS - 1)),
        (codes >> 12) - (own >> 12),
    )
    distances = (dx * dx + dy * dy).astype(np.float32)
    distances[beyond] = np.inf
    return window[np.arange(len(window))[:, None], argsmallest(distances, NEARBY_POINTS)]


def _check_hits(store: Store, view: BlobSet, rings: Rings, hits: RankedHits) -> list[Seeds]:
    """Check each hit's pose against its page, and return the seeds of each layer that has any."""
    count = len(hits.points)
    if not count:
        return []
    near = _nearby_points(store, hits)
    codes = store.points[near]
    blobs = Blobs(decode_positions(codes).reshape(-1, 2), AREAS[codes & 255].reshape(-1), 1.0)
    centres = np.arange(count) * NEARBY_POINTS
    members = describe_rings(blobs, centres, centres[:, None] + np.arange(1, RING + 1)).members
    own = np.concatenate([centres[None], members]).T
    seen = np.concatenate([rings.centres[None, hits.rings], rings.members[:, hits.rings]]).T

    units = store.extents[store.layer_pages[hits.layers]] / POSITION_STEPS
    xy = blobs.xy.reshape(count, NEARBY_POINTS, 2) * units[:, None, None]
    source, target = xy.reshape(-1, 2)[own], view.blobs.xy[seen]
    affines = fit_affines(source, target)
    errors = squared_lengths(with_ones(source) @ affines - target).sum(axis=1)
    linear = affines[:, :2]
    dets = linear[:, 0, 0] * linear[:, 1, 1] - linear[:, 0, 1] * linear[:, 1, 0]
    unit_areas = dets * store.layers["sigma"][hits.layers] ** 2
    square = view.blobs.sigma**2
    good = (
        (errors < (RING + 1) * MAX_RING_ERROR**2 * square)
        & (unit_areas > square / SCALE_RANGE**2)
        & (unit_areas < square * SCALE_RANGE**2)
        & (
            (linear * linear).sum(axis=(1, 2))
            < (MAX_RING_FORESHORTENING + 1 / MAX_RING_FORESHORTENING) * dets
        )
    ).nonzero()[0]

    rows, distances = view.nearest_blob(with_ones(xy[good, RING + 1 :]) @ affines[good])
    areas = blobs.areas.reshape(count, NEARBY_POINTS)[good, RING + 1 :] * unit_areas[good, None]
    misses = distances / MAX_NEARBY_ERROR**2 + (view.area_errors(rows, areas) / MAX_AREA_ERROR) ** 2
    confirming = np.maximum(1 - misses, 0).sum(axis=1)
    confirmed = confirming >= MIN_CONFIRMING
    good, confirming = good[confirmed], confirming[confirmed]

    layers = hits.layers[good]
    page_rows = near.reshape(-1)[own[good]] - store.first_points[layers, None].astype(np.intp)
    checked = find_runs(hits.layers)[1]
    sampling = (hits.totals / checked.repeat(checked))[good]
    parts = (page_rows, seen[good], affines[good], confirming)
    found = []
    for start, length in zip(*(each.tolist() for each in find_runs(layers)), strict=True):
        run = slice(start, start + length)
        support = float(sampling[start] * (confirming[run].sum() - CHANCE_CONFIRMING * length))
        if support >= MIN_SUPPORT:
            found.append(Seeds(int(layers[start]), support, *(part[run] for part in parts)))
    return found


def word_seeds(
    stores: Sequence[Store], view: BlobSet, options: RetrievalOptions
) -> list[list[Seeds]]:
    """Return, for each pack, the seeds of the layers on which a view's rings are found."""
    if len(view) <= NEIGHBOURS:
        return [[] for _ in stores]
    options = options.suited_to(stores)
    centres = np.arange(0, len(view), -(-len(view) // options.centres))
    is_all = len(centres) == len(view)
    around = (
        view.neighbours[:, : options.among]
        if is_all
        else nearest(view.blobs.xy, options.among, centres)
    )
    rings = describe_rings(view.blobs, centres, around)
    return [_check_hits(store, view, rings, vote(store, rings, options)) for store in stores]
