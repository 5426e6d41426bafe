"""The dissertation's Algorithm 3.4: vote for a page, and check it by its homography."""

from __future__ import annotations

import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Indices
from paragraph_py.pack.store import Store
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.reasons import explain_no_match
from paragraph_py.reference.extractor import extract_words, working_scale
from paragraph_py.reference.homography import validated_homography
from paragraph_py.reference.keys import CONFIGURATIONS

MIN_VOTES = 10


def vote(blobs: Indices, points: Indices, layers: Indices) -> tuple[int, list[tuple[int, int]]]:
    """Count hits as votes: a blob votes once for a page, and a page's point is voted for once.

    Args:
        blobs: (H,) the frame's blob of each hit.
        points: (H,) the pack's point.
        layers: (H,) the layer that holds that point; a page has just one.

    Returns:
        The layer with the most votes, and those votes as pairs of a blob and a point.
    """
    by_layer: dict[int, dict[int, int]] = {}
    taken: set[int] = set()
    for blob, point, layer in zip(blobs.tolist(), points.tolist(), layers.tolist(), strict=True):
        votes = by_layer.setdefault(layer, {})
        if blob not in votes and point not in taken:
            votes[blob] = point
            taken.add(point)
    layer, votes = max(by_layer.items(), key=lambda item: len(item[1]), default=(0, {}))
    return layer, list(votes.items())


def _find(store: Store, blobs: Blobs, frame_size: tuple[int, int]) -> Match | None:
    scale = working_scale(*frame_size)
    owners, keys = CONFIGURATIONS[store.method].keys(blobs, store.cuts[0])
    hits = store.table.lookup(keys)
    layer, votes = vote(owners[hits.key_indices], hits.points, store.layer_of(hits.points))
    if len(votes) < MIN_VOTES:
        return None
    seen, points = np.array(votes).T
    on_page = store.blobs(layer).xy[points - store.first_points[layer]]
    if (fit := validated_homography(on_page, blobs.xy[seen] * scale)) is None:
        return None
    page_to_resized, inliers = fit
    warp = Warp(np.diag([1 / scale, 1 / scale, 1]) @ page_to_resized)
    page = int(store.layer_pages[layer])
    document, number = store.locate(page)
    size = store.pages[page].item()
    return Match(
        document.name,
        number,
        document.label(number),
        document.title,
        inliers,
        size,
        warp,
        store=store,
        index=page,
        frame_size=frame_size,
        trim=document.trim(number),
    )


def recognise(stores: Sequence[Store], image: NDArray[np.uint8]) -> Result:
    """Find one page in an image, each pack by its own configuration."""
    start = time.perf_counter()
    frame = Frame(image)
    blobs = extract_words(image if image.ndim == 2 else image[..., 1])
    size = frame.width, frame.height
    found = [match for store in stores if (match := _find(store, blobs, size))]
    matches = sorted(found, key=lambda match: -match.inliers)[:1]
    reason = None if matches else explain_no_match(frame)
    return Result(matches, reason, 1000 * (time.perf_counter() - start))
