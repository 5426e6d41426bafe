"""The other pages that a frame might show where it seems to show one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import project
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.schedule import THOROUGH, first_keypoints
from paragraph_py.retrieval.candidates import Candidate, propose
from paragraph_py.retrieval.votes import RetrievalOptions
from paragraph_py.verification.verifier import SURE, Hypothesis, score_best_shape

EXACT = RetrievalOptions(among=5, perturbations=1, max_cost=1.0, centres=300, hits=120)
EXACT_SUPPORT, MAX_EXACT_CANDIDATES = (
    10,
    4,
)  # of such candidates: more than chance gives; the most aligned
AMPLE_SEEDS = 5  # among fewer hits, a page's near-duplicate may be absent by luck
MIN_SUPPORT_SHARE, MIN_PAIR_SHARE = 0.1, 0.4  # of the best candidate's, for another to be compared
MAX_COMPETITORS = 12  # candidates of one view, beside the page's family
SMALL_PART = 0.4  # of a page's keypoints
FOREIGN = 0.3  # of a frame's strongest keypoints; a desk gives fewer, beside any picture
PAPER_EDGE = 0.03  # of a page's longer side, within which its own edge gives keypoints


def strong_candidates(candidates: Sequence[Candidate]) -> list[Candidate]:
    """The candidates whose support comes anywhere near the first one's."""
    best = candidates[:MAX_COMPETITORS]
    return [
        each for each in best if each.seeds.support >= MIN_SUPPORT_SHARE * best[0].seeds.support
    ]


def _pages_sharing_print(stores: Sequence[Store], fit: Fit, page: Page) -> dict[Page, Warp]:
    """The pages that have the same print as a layer of words, where that is in view.

    The layer's own points are looked up, which unlike the frame's are free of noise.
    """
    warp, view = fit.warp, fit.view
    points = fit.points.subset(view.contains(fit.predicted))
    found = propose(stores, BlobSet(points, view.frame_size, warp.page_to_frame), EXACT)
    others = [each for each in found if each.page != page and each.seeds.support >= EXACT_SUPPORT]
    return {
        each.page: each.fit.warp
        for each in reversed(others[:MAX_EXACT_CANDIDATES])
        if len(each.fit) > MIN_PAIR_SHARE * len(fit)
    }


def find_competitors(
    stores: Sequence[Store], hypothesis: Hypothesis, candidates: Sequence[Candidate]
) -> dict[Page, Warp]:
    """A page's family, and the pages with votes that fit in its place; each with its warp."""
    page, fit = hypothesis.page, hypothesis.best.fit
    rivals = {other: fit.warp.shifted(shift) for other, shift in page.near_duplicates()}
    if (
        hypothesis.is_accepted
        and hypothesis.confidence < SURE
        and not hypothesis.best.layer.is_picture
    ):
        rivals = _pages_sharing_print(stores, fit, page) | rivals
    lists = [candidates]
    if not any(
        each.page == page and each.view is fit.view and len(each.seeds.weights) >= AMPLE_SEEDS
        for each in candidates
    ):
        # A close-up ends at the page's edge, and a picture may be a detail of a larger one.
        view = (
            candidates[0].view
            if candidates and hypothesis.best.layer.is_picture_blobs
            else fit.view
        )
        lists.append(propose(stores, view, THOROUGH))
    for found in lists:
        for other in strong_candidates(found):
            if (
                other.page != page
                and len(other.fit) > MIN_PAIR_SHARE * len(found[0].fit)
                and other.fit.overlaps(page.size, fit.warp)
            ):
                finding = score_best_shape(other.layer, other.fit, other.pairs)
                if finding.shared > 0.5:
                    rivals[other.page] = finding.fit.warp
    return rivals


def is_reprint(frame: Frame, hypothesis: Hypothesis, pages: Sequence[tuple[Page, Warp]]) -> bool:
    """Whether all that shows of a page is a picture or two, amid print that is on none of `pages`.

    Pictures are printed again on other pages. Were this one in another place there, nothing would
    seem replaced: the rest of its page would fall out of view, or on the desk.
    """
    main = hypothesis.main
    if not main.layer.is_keypoints:
        return False
    in_view = frame.contains(project(main.fit.warp.page_to_frame, main.layer.points.xy))
    if (in_view & ~main.evidence.lost).mean() >= SMALL_PART:
        return False
    view = first_keypoints(frame)
    xy = view.in_frame(view.blobs.xy)
    on_pages = [warp.covers(page.size, xy, PAPER_EDGE * max(page.size)) for page, warp in pages]
    return bool(np.count_nonzero(~np.any(on_pages, axis=0)) > FOREIGN * len(xy))
