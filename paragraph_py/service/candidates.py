"""Find the candidate pages for a query's points, and the pages that they could be mistaken for.

The server has no pixels to verify a candidate with, so it never decides on a match. It must only
ensure that whenever the client verifies a page, the right page is there to be compared with it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.indexing.building.excerpt import MAX_EXCERPT_PAGES
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.competitors import MAX_COMPETITORS, strong_candidates
from paragraph_py.recognition.schedule import FEW_BLOBS, FRAGMENT, STANDARD, THOROUGH
from paragraph_py.retrieval.candidates import Candidate, propose
from paragraph_py.retrieval.votes import RetrievalOptions
from paragraph_py.service.messages import Points
from paragraph_py.verification.scoring import PROMISING, ScoredFit
from paragraph_py.verification.views import count_pairs

QUICK = replace(STANDARD, centres=500)  # a view of a whole page has more hits than it needs
CONCLUSIVE_SUPPORT = 25  # more than chance gives a page, so it ends the search
# Near-duplicates. A group up to this size goes into an excerpt whole, and leaves room for others.
MAX_SMALL_GROUP = 32
MAX_RANKED = 512  # pages of a larger group, the nearest in the pack. Each takes about 0.1 ms


def _retrieval_options(points: Points) -> RetrievalOptions:
    if not points.thorough:
        return QUICK
    return FRAGMENT if len(points.x) <= FEW_BLOBS else THOROUGH


def _is_promising(candidate: Candidate) -> bool:
    """Return whether a candidate is worth a download. Any view of print gets some by chance."""
    return ScoredFit.of(candidate.layer, candidate.fit).shared >= PROMISING


def find_candidates(stores: Sequence[Store], views: Iterable[Points]) -> list[Candidate]:
    """Return the best candidate of each likely page, best first."""
    found: list[Candidate] = []
    for points in views:
        options = _retrieval_options(points)
        candidates = propose(stores, points.to_blob_set(), options)
        if candidates and candidates[0].seeds.support >= CONCLUSIVE_SUPPORT:
            found += strong_candidates(candidates)
            break
        found += filter(_is_promising, candidates[: options.candidates])
    best: dict[Page, Candidate] = {}
    for candidate in sorted(found, key=lambda each: -each.seeds.support):
        best.setdefault(candidate.page, candidate)
    return list(best.values())[:MAX_COMPETITORS]


def is_in_large_group(page: Page) -> bool:
    """Return whether a page has more near-duplicates than an excerpt may have room for."""
    return len(page.store.near_duplicate_group(page.index)) > MAX_SMALL_GROUP


def best_near_duplicates(candidate: Candidate) -> list[int]:
    """Return the pages of a large group, such as a thousand forms, that best fit the view."""
    page, fit = candidate.page, candidate.fit
    if len(fit) < MIN_PAIRS:
        return []
    layer_number = page.layers.index(candidate.layer)
    nearest = sorted(page.near_duplicates(), key=lambda each: abs(each[0].index - page.index))
    pair_counts = {}
    for other, shift in nearest[:MAX_RANKED]:
        layers = [e for e in other.layers if e.is_keypoints == candidate.layer.is_keypoints]
        if layers:
            layer = layers[min(layer_number, len(layers) - 1)]
            pair_counts[other.index] = count_pairs(layer, fit.view, fit.warp.shifted(shift))
    return sorted(pair_counts, key=lambda index: -pair_counts[index])[:MAX_SMALL_GROUP]


def _pages_sharing_print(page: Page) -> list[int]:
    """Search with a page's own points. That finds, say, another edition with a passage moved."""
    options = replace(STANDARD, hits=THOROUGH.hits)
    return [
        candidate.page.index
        for layer in dict.fromkeys([*page.layers[:1], *(e for e in page.layers if e.is_keypoints)])
        for candidate in propose([page.store], BlobSet(layer.points, page.size), options)
        if candidate.seeds.support >= CONCLUSIVE_SUPPORT
    ]


def with_similar_pages(store: Store, indices: Sequence[int]) -> list[int]:
    """Return some pages, followed by as many similar ones as an excerpt holds.

    The client keeps the excerpt. Without them it would mistake a similar page that the reader
    turns to for one that it has.
    """
    pages = [Page(store, index) for index in indices[:MAX_COMPETITORS]]
    similar = [index for page in pages for index in _pages_sharing_print(page)]
    for page in sorted(pages, key=is_in_large_group):
        group = np.array(page.store.near_duplicate_group(page.index), np.intp)
        nearest_first = np.abs(group - page.index).argsort(kind="stable")
        similar += group[nearest_first[:MAX_EXCERPT_PAGES]].tolist()
    return list(dict.fromkeys([*indices, *similar]))[:MAX_EXCERPT_PAGES]
