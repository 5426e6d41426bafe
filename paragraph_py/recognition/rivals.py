"""Between pages that share most of what is in view, what differs decides."""

from __future__ import annotations

import math
from collections.abc import Mapping

from paragraph_py.geometry import Points, area_scales
from paragraph_py.recognition.frame import Frame
from paragraph_py.recognition.target import Page, Target
from paragraph_py.recognition.verify import Case, examine, fit_to
from paragraph_py.recognition.warp import Warp

SAME_SCALE = 0.15  # in the logarithm of two layers' blurs, as the frame sees them
MIN_BLUR = 0.6  # pixels of the frame; a layer finer than this cannot be seen in it
DECISIVE = 2  # blobs, beyond those that cancel out
NOISE = 1.5  # times the blobs that speak for the other page, which chance also gives this one


def lead(first: Case, second: Case) -> tuple[int, int]:
    """Count what speaks for only one of two pages fitted to one close-up: for each, in turn."""
    ours, theirs = first.evidence, second.evidence
    absent = int(theirs.missing.sum()) - int(ours.missing.sum())
    return (
        int((ours.explained & theirs.foreign).sum()) + max(absent, 0),
        int((theirs.explained & ours.foreign).sum()) + max(-absent, 0),
    )


def _beats(first: Case, second: Case) -> bool:
    ours, theirs = lead(first, second)
    return ours >= DECISIVE + NOISE * theirs


def _blur(target: Target, warp: Warp, at: Points) -> float:
    scale = area_scales(warp.page_to_frame, warp.to_page(at))[0]
    return target.blobs.sigma * math.sqrt(abs(scale))


def _beside(frame: Frame, leader: Case, page: Page, warp: Warp) -> Case | None:
    """Fit a rival to the leader's close-up, by its layer of the same scale."""
    fit = leader.fit
    at = fit.view.in_frame(fit.in_view.mean(axis=0, keepdims=True))
    for target in page.layers():
        ratio = _blur(target, warp, at) / fit.frame_sigma
        if target.blobs.light == fit.page.light and abs(math.log(ratio + 1e-9)) < SAME_SCALE:
            in_frame = warp.to_frame(target.blobs.xy)
            return fit_to(frame, leader.close, target, warp.page_to_frame, in_frame)
    return None


def settle(frame: Frame, first: Case, rivals: Mapping[Page, Warp]) -> tuple[Case, list[Page]]:
    """Find the page that the frame shows, and those that nothing in view tells from it.

    Pages are compared at the scale where the first was found, and those still level at each
    other scale that the frame can show.
    """
    warps = dict(rivals)
    warp = first.fit.warp()
    at = first.fit.view.in_frame(first.fit.in_view.mean(axis=0, keepdims=True))
    others = [
        target
        for target in first.fit.target.page.layers()
        if (target.blobs.sigma, target.blobs.light) != (first.fit.page.sigma, first.fit.page.light)
        and _blur(target, warp, at) > MIN_BLUR
    ]
    cases = {first.fit.target.page: first}
    warps[first.fit.target.page] = warp
    points = dict.fromkeys(warps, 0)
    for target in [None, *others]:
        stage = first if target is None else examine(frame, target, warp)
        if stage is None or (target and stage.evidence.agreement < 0.6 * first.evidence.agreement):
            continue
        own = stage.fit.target.page
        level = {p: stage if p == own else _beside(frame, stage, p, w) for p, w in warps.items()}
        present = {page: case for page, case in level.items() if case}
        if not present:
            continue
        best = max(present.values(), key=lambda case: case.evidence.agreement)
        for page, case in present.items():
            cases.setdefault(page, case)
            ours, theirs = lead(case, best)
            points[page] += ours - theirs
            if any(_beats(other, case) for other in (best, present.get(own, best))):
                del warps[page]
        if len(warps) == 1:
            break

    # A rival with no layer in common stands or falls by its own evidence.
    for page in [page for page in warps if page not in cases]:
        alone = examine(frame, page.layers()[0], warps[page])
        if alone is None or alone.margin < 0:
            del warps[page]
        else:
            cases[page] = alone
    if not warps:
        return first, []
    best_agreement = max(cases[page].evidence.agreement for page in warps)
    left = [page for page in warps if cases[page].evidence.agreement > best_agreement - 0.15]
    left.sort(key=lambda page: (-points[page], -cases[page].evidence.agreement, page.index))
    return cases[left[0]], left[1:]
