"""Finding a hypothesis's competitors: other pages that have the same print where the frame looks.

A page that passes verification may still be the wrong one, if another has the same paragraph or
picture. Competitors come from three places: the pack's near-duplicate groups, the frame's other
candidates, and a look-up of the page's own words. `verification.disambiguation` then compares them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.frame import Frame
from paragraph_py.features.text_lines import LINE_STRETCH
from paragraph_py.geometry import Points, project, squared_lengths
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.pack.store import Store
from paragraph_py.recognition.schedule import THOROUGH, first_keypoints
from paragraph_py.retrieval.candidates import Candidate, propose
from paragraph_py.retrieval.votes import RetrievalOptions
from paragraph_py.verification.hypothesis import Hypothesis
from paragraph_py.verification.scoring import SURE, ScoredFit, is_hopeless, score_best_shape
from paragraph_py.verification.views import count_pairs

# A page's own points have no camera noise, so a light look-up finds their copies.
# The page itself gets far more votes than any of those.
OWN_WORDS = RetrievalOptions(
    among=6, perturbations=1, max_cost=1.0, centres=100, hits=400, vote_share=0
)
OWN_PASSAGE = 100  # points about a view that are looked up, however few it shows
OWN_SUPPORT = 10  # of a candidate of that look-up: more than chance gives
MIN_OWN_SHARE = 0.2  # of the words in view, that another page must have in one piece
EXPLAINED = 0.7  # precision; with less, another page may explain more of the frame
AMPLE_SEEDS = 5  # with fewer hits on a page, a copy of its print may have had none by luck
MIN_SUPPORT_SHARE = 0.1  # of the best candidate's support, for another to be aligned
MIN_PAIR_SHARE = 0.4  # of the best candidate's pairs, for another to be compared
MAX_COMPETITORS = 12  # among the candidates of one look-up
COMMON = 3  # other pages with the same print, such as a notice: more may have been crowded out
SMALL_PART = 0.4  # of a page's keypoints; with fewer in view, they may be a reprinted picture
MAX_FOREIGN = 0.15  # of a frame's strongest keypoints, on print that is off every page
MIN_CONTRAST = 0.5  # of a page's own, for other print; the grain of a desk has less
PAPER_EDGE = 0.03  # of a page's longer side, within which its own edge gives keypoints


def strong_candidates(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates whose support is anywhere near the first one's."""
    best = candidates[:MAX_COMPETITORS]
    return [
        each for each in best if each.seeds.support >= MIN_SUPPORT_SHARE * best[0].seeds.support
    ]


def _sharing_words(stores: Sequence[Store], layer: PageLayer, fit: Fit) -> dict[Page, Warp]:
    """Look up a layer's points in and about a fit's view, and return the pages that share them.

    A close view cuts a notice short, and other pages may have their keys in the rest of it.
    """
    page, points, page_to_frame = layer.page, layer.points, fit.warp.page_to_frame
    in_view = fit.view.contains(project(fit.page_to_view, points.xy))
    offsets = (points.xy - fit.on_page.mean(axis=0)) * (1, LINE_STRETCH)
    rows = np.union1d(in_view.nonzero()[0], squared_lengths(offsets).argsort()[:OWN_PASSAGE])
    passage = BlobSet(points.subset(rows), fit.view.frame_size, page_to_frame)
    others = [
        each
        for each in propose(stores, passage, OWN_WORDS)
        if each.page != page and each.seeds.support >= OWN_SUPPORT
    ]
    return {
        each.page: each.fit.warp
        for each in reversed(others[:MAX_COMPETITORS])
        if in_view[rows[each.fit.view_rows]].sum() > MIN_OWN_SHARE * in_view.sum()
    }


def _in_same_place(candidates: Sequence[Candidate], hypothesis: Hypothesis) -> list[ScoredFit]:
    """Score the candidates of other pages that fit the frame where the hypothesis does."""
    page, warp = hypothesis.page, hypothesis.best.fit.warp
    return [
        score_best_shape(other.layer, other.fit, other.pairs)
        for other in strong_candidates(candidates)
        if other.page != page
        and len(other.fit) > MIN_PAIR_SHARE * len(candidates[0].fit)
        and other.fit.overlaps(page.size, warp)
        and not is_hopeless(other.layer, other.fit)
    ]


def _explains_view(hypothesis: Hypothesis) -> bool:
    """Whether smooth paper with the page's words surely accounts for most of the print on it.

    Letters do not count, since they lie so densely that other letters pair with them. Nor does a
    crumpled fit, since another setting of the same text can be bent to fit.
    """
    best = hypothesis.best
    if best.layer.is_picture or best.fit.points.ink.is_small or best.fit.nonrigid:
        return False
    return hypothesis.confidence >= SURE and best.evidence.measurements.precision > EXPLAINED


def find_competitors(
    stores: Sequence[Store], hypothesis: Hypothesis, candidates: Sequence[Candidate]
) -> dict[Page, Warp]:
    """Return a hypothesis's competitors, each with the warp that puts it in the frame.

    Args:
        stores: the packs.
        hypothesis: a page whose print the frame shows.
        candidates: those of the look-up that led to it.
    """
    page, best = hypothesis.page, hypothesis.best
    found = {other: best.fit.warp.shifted(shift) for other, shift in page.near_duplicates()}
    own = next((each for each in candidates if each.page == page), None)
    # With ample hits on this page, the same look-up would have found any copy of its print too.
    is_ample = own is not None and len(own.seeds.weights) >= AMPLE_SEEDS
    others = _in_same_place(candidates, hypothesis)
    # The keypoints of one view are all looked up at once, but of its words perhaps only a few.
    is_searched = best.layer.is_picture and is_ample and own and own.view is best.fit.view
    if not (is_searched or _explains_view(hypothesis)):
        # A rectified view ends at the page's edge, and a picture may be a detail of a larger one.
        view = candidates[0].view if candidates and best.layer.is_picture_blobs else best.fit.view
        others += _in_same_place(propose(stores, view, THOROUGH), hypothesis)
    # In a repeated pattern a page fits in several ways. Its best fit comes last, and so it stays.
    others.sort(key=lambda each: each.odds.shared)
    sharing = {each.layer.page: each for each in others if each.shared > 0.5}
    is_settled = is_ample and hypothesis.confidence >= SURE and len(sharing) < COMMON
    if not (best.layer.is_picture or is_settled):
        for layer in dict.fromkeys([page.layers[0], best.layer]):
            found = _sharing_words(stores, layer, best.fit) | found
    for other, scored in sharing.items():
        warp = scored.fit.warp
        if other in found:  # its own fit may stop at a fold that the hypothesis has crossed
            warp = max(warp, found[other], key=partial(count_pairs, scored.layer, scored.fit.view))
        found[other] = warp
    return found


def count_print(frame: Frame, xy: Points, printed: Points) -> int:
    """Count those of (N, 2) features that have nearly the contrast of some known print."""
    theirs, own = (frame.pyramid.local_range(at, frame.halvings + 1) for at in (xy, printed))
    return int(np.count_nonzero(theirs > MIN_CONTRAST * np.median(own)))


def is_reprint(frame: Frame, hypothesis: Hypothesis, pages: Sequence[tuple[Page, Warp]]) -> bool:
    """Whether the frame shows only a picture or two of a page, amid print on none of `pages`.

    The frame may then show an unknown page that reprints the picture. Verification misses that if
    the picture has another place there, since the rest of the known page then falls out of view or
    on the desk, and so none of it seems replaced.
    """
    pictures = next((each for each in hypothesis.fits if each.layer.is_keypoints), None)
    main = hypothesis.main
    if pictures is None or (main is not pictures and main.shared >= SURE):
        return False
    in_view = frame.contains(project(pictures.fit.warp.page_to_frame, pictures.layer.points.xy))
    if (in_view & ~pictures.evidence.missing).mean() >= SMALL_PART:
        return False
    view = first_keypoints(frame)
    xy = view.in_frame(view.blobs.xy)
    on_pages = [warp.covers(page.size, xy, PAPER_EDGE * max(page.size)) for page, warp in pages]
    own = pictures.fit.view.in_frame(pictures.fit.in_view)
    return count_print(frame, xy[~np.any(on_pages, axis=0)], own) > MAX_FOREIGN * len(xy)
