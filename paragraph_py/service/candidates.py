"""Points to the pages that they may be from, and to all that those could be mistaken for.

The server has no pixels to take a close-up of, so it never decides. Its duty is that the right
page is among those that the client judges whenever a page like it is.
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
from paragraph_py.verification.disambiguation import count_pairs
from paragraph_py.verification.scoring import PROMISING, ScoredFit

USUAL = replace(STANDARD, centres=500)  # a whole page has hits to spare
CLEAR = 25  # support that chance does not give a page, and that ends the search
SMALL_FAMILY = 32  # pages, which go into an excerpt whole and leave room for other look-alikes
RANKED = 512  # of a larger family, the nearest in the pack: each takes about 0.1 ms


def _effort(points: Points) -> RetrievalOptions:
    if not points.thorough:
        return USUAL
    return FRAGMENT if len(points.x) <= FEW_BLOBS else THOROUGH


def _is_promising(candidate: Candidate) -> bool:
    """Whether a candidate is worth a download: any view of print has some by chance."""
    return ScoredFit.of(candidate.layer, candidate.fit).shared >= PROMISING


def find_candidates(stores: Sequence[Store], views: Iterable[Points]) -> list[Candidate]:
    """The best candidate of each page that is in the running, best first."""
    found: list[Candidate] = []
    for points in views:
        effort = _effort(points)
        candidates = propose(stores, points.view(), effort)
        if candidates and candidates[0].seeds.support >= CLEAR:
            found += strong_candidates(candidates)
            break
        found += filter(_is_promising, candidates[: effort.candidates])
    best: dict[Page, Candidate] = {}
    for candidate in sorted(found, key=lambda each: -each.seeds.support):
        best.setdefault(candidate.page, candidate)
    return list(best.values())[:MAX_COMPETITORS]


def _family(page: Page) -> Sequence[int]:
    return page.store.near_duplicate_groups.get(
        int(page.store.near_duplicates["group"][page.index]), ()
    )


def has_large_family(page: Page) -> bool:
    """Whether an excerpt may have no room for some of a page's look-alikes."""
    return len(_family(page)) > SMALL_FAMILY


def likeliest_relatives(candidate: Candidate) -> list[int]:
    """Of a large family, such as a thousand forms, the pages that explain most of the view."""
    page, fit = candidate.page, candidate.fit
    if len(fit) < MIN_PAIRS:
        return []
    place = page.layers.index(candidate.layer)
    nearest = sorted(page.near_duplicates(), key=lambda each: abs(each[0].index - page.index))
    pairs = {}
    for relative, shift in nearest[:RANKED]:
        if like := [e for e in relative.layers if e.is_keypoints == candidate.layer.is_keypoints]:
            layer = like[min(place, len(like) - 1)]
            pairs[relative.index] = count_pairs(layer, fit.view, fit.warp.shifted(shift))
    return sorted(pairs, key=lambda index: -pairs[index])[:SMALL_FAMILY]


def _sharing_print(page: Page) -> list[int]:
    """The pages that a page's own print leads to, such as another edition with a passage moved."""
    effort = replace(STANDARD, hits=THOROUGH.hits)
    return [
        candidate.page.index
        for layer in dict.fromkeys([*page.layers[:1], *(e for e in page.layers if e.is_keypoints)])
        for candidate in propose([page.store], BlobSet(layer.points, page.size), effort)
        if candidate.seeds.support >= CLEAR
    ]


def with_look_alikes(store: Store, indices: Sequence[int]) -> list[int]:
    """Some pages, and then as many of their look-alikes as an excerpt holds.

    The client keeps the excerpt, so it must also know the page when the reader turns to one.
    """
    pages = [Page(store, index) for index in indices[:MAX_COMPETITORS]]
    alike = [index for page in pages for index in _sharing_print(page)]
    for page in sorted(pages, key=has_large_family):
        family = np.array(_family(page), np.intp)
        alike += family[
            np.abs(family - page.index).argsort(kind="stable")[:MAX_EXCERPT_PAGES]
        ].tolist()
    return list(dict.fromkeys([*indices, *alike]))[:MAX_EXCERPT_PAGES]
