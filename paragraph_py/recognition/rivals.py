"""Between pages that share most of what is in view, what differs decides."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import Points, area_scales, project
from paragraph_py.recognition.evidence import CONFIRMING_MISS
from paragraph_py.recognition.frame import Frame
from paragraph_py.recognition.target import Page, Target
from paragraph_py.recognition.verify import Case, close_up, examine, first_pairs, fit_to, in_sight
from paragraph_py.recognition.view import View
from paragraph_py.recognition.warp import Warp

SAME_SCALE = 0.15  # in the logarithm of two layers' blurs, as the frame sees them
MIN_BLUR = 0.7  # pixels of the frame; a layer finer than this cannot be seen in it
DECISIVE = 2  # blobs, beyond those that cancel out
NOISE = 1.5  # times the blobs that speak for the other page, which chance also gives this one
FINALISTS, FINAL_SHARE = 6, 0.95  # of a large family: the best few, and all with as many pairs
MIN_OWN = 6  # points in view that a page has and its rival lacks, before they must be seen
OWN_SHARE = 0.5  # of the rate at which its other points are confirmed
LEVEL = 0.15  # of agreement, between pages that have no layer in common


def _lead(first: Case, second: Case) -> tuple[int, int]:
    """Count what speaks for only one of two pages fitted to one look: for each, in turn."""
    ours, theirs = first.evidence, second.evidence
    absent = int(theirs.missing.sum()) - int(ours.missing.sum())
    return (
        int((ours.explained & ~theirs.accounted).sum()) + max(absent, 0),
        int((theirs.explained & ~ours.accounted).sum()) + max(-absent, 0),
    )


def _beats(first: Case, second: Case) -> bool:
    ours, theirs = _lead(first, second)
    return ours >= DECISIVE + NOISE * theirs


def _lacks_its_own(case: Case, rival: Case) -> bool:
    """Whether the frame shows what two pages share, but not what sets this one apart.

    That is another copy of their template, which the pack does not hold.
    """
    fit, evidence = case.fit, case.evidence
    theirs = Blobs(rival.fit.predicted, rival.fit.expected_areas, fit.view.blobs.sigma)
    other = View(
        theirs.subset(((theirs.xy > 0) & (theirs.xy < fit.view.blobs.xy.max())).all(axis=1))
    )
    if not len(other):
        return False
    rows, distances = other.at(fit.predicted)
    shared = (distances < CONFIRMING_MISS**2) & other.alike(rows, fit.expected_areas)
    own, common = (evidence.confirmed_points[evidence.visible & m] for m in (~shared, shared))
    # Points under a finger are not confirmed either, but then nothing else is in their place.
    replaced = evidence.foreign.sum() + evidence.missing.sum() >= MIN_OWN + len(own) / 3
    unseen = own.sum() * len(common) < OWN_SHARE * common.sum() * len(own)
    return len(own) >= MIN_OWN and bool(replaced and unseen)


def _blur(target: Target, warp: Warp, at: Points) -> float:
    """The blur of a layer, in pixels of the frame at a place there."""
    scale = area_scales(warp.page_to_frame, project(np.linalg.inv(warp.page_to_frame), at))[0]
    return target.blobs.sigma * math.sqrt(abs(scale)) + 1e-9


def _rounds(frame: Frame, first: Case, warps: dict[Page, Warp]) -> Iterator[dict[Page, Case]]:
    """For each layer of the first page, fit the pages still in `warps` to one shared look."""
    own, warp = first.fit.target.page, first.fit.warp()
    at = first.fit.view.in_frame(first.fit.in_view.mean(axis=0, keepdims=True))
    for stage in own.layers():
        blur = _blur(stage, warp, at)
        targets = {
            page: target
            for page in warps
            for target in page.layers()
            if target.blobs.ink == stage.blobs.ink
            and abs(math.log(_blur(target, warps[page], at) / blur)) < SAME_SCALE
        }
        if len(targets) < 2 or blur < MIN_BLUR:
            continue
        # Print that lies off one page may be what speaks for another.
        seen = np.concatenate(
            [in_sight(frame, t, warps[p].page_to_frame) for p, t in targets.items()]
        )
        look = close_up(frame, stage, warp.page_to_frame, seen)
        if look is None:
            continue
        starts = {page: first_pairs(look, target, warps[page]) for page, target in targets.items()}
        counts = sorted((len(points) for points, _ in starts.values()), reverse=True)
        needed = min(counts[:FINALISTS][-1], FINAL_SHARE * counts[0])
        cases = {}
        for page, pairs in starts.items():
            if len(pairs[0]) < needed:
                del warps[page]
            elif case := fit_to(frame, look, targets[page], *pairs):
                cases[page] = case
        best = max((case.evidence.agreement for case in cases.values()), default=0)
        if best > 0.6 * first.evidence.agreement:  # else the frame cannot show this layer
            yield cases


def settle(
    frame: Frame, first: Case, rivals: Mapping[Page, Warp]
) -> tuple[Case, list[Page]] | None:
    """Find the page that the frame shows, and those that nothing in view tells from it.

    Pages are compared by their words, and those still level by each other layer in turn.
    """
    warps = {first.fit.target.page: first.fit.warp(), **rivals}
    best_case = {first.fit.target.page: first}
    points = dict.fromkeys(warps, 0)
    for number, cases in enumerate(_rounds(frame, first, warps)):
        best = max(cases.values(), key=lambda case: (case.evidence.explained.sum(), case.margin))
        for page, case in cases.items():
            if page not in best_case or case.margin > best_case[page].margin:
                best_case[page] = case
            ours, theirs = _lead(case, best)
            points[page] += ours - theirs
            others = [other for other in cases.values() if other is not case][:FINALISTS]
            if any(_beats(other, case) for other in (best, *others)) or (
                not number and any(_lacks_its_own(case, other) for other in others)
            ):
                del warps[page]
        if len(warps) < 2:
            break

    # A rival with no layer in common stands or falls by its own evidence.
    for page in warps.keys() - best_case.keys():
        if page.layers() and (alone := examine(frame, page.layers()[0], warps[page])):
            best_case[page] = alone
    left = {page: best_case[page].evidence.agreement for page in warps if page in best_case}
    ranked = sorted(
        (page for page in left if left[page] > max(left.values()) - LEVEL),
        key=lambda page: (
            -points[page],
            -best_case[page].evidence.confirmed * left[page],
            page.index,
        ),
    )
    return (best_case[ranked[0]], ranked[1:]) if ranked else None
