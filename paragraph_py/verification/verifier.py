"""The verifier: gather more evidence about a page, for as long as it is in doubt."""

from __future__ import annotations

from dataclasses import replace

from paragraph_py.alignment.nonrigid import fit_nonrigid
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.frame import Frame
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.features.text_lines import in_lines
from paragraph_py.geometry import project
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.evidence import MIN_BLUR, are_vouched_for
from paragraph_py.verification.hypothesis import Hypothesis
from paragraph_py.verification.regions import is_on_page
from paragraph_py.verification.scoring import PROMISING, SURE, ScoredFit, score_best_shape
from paragraph_py.verification.views import (
    align,
    blur_in_frame,
    points_in_frame,
    rectify_page,
    scale_for,
)

MAX_RECTIFICATIONS = 3  # layers of one candidate that are checked in a rectified view
MIN_CHECKED = (16, 8)  # words, and keypoints of pictures, in view: fewer could not show a change


def _score_rectified(frame: Frame, layer: PageLayer, warp: Warp) -> ScoredFit | None:
    """Rectify the page where a warp puts it, and fit and score a layer in that view."""
    view = rectify_page(frame, layer, warp)
    if view is None:
        return None
    fit = align(layer, view, Warp(warp.page_to_frame))
    if warp.bend is None:
        return score_best_shape(layer, fit)
    bent = align(layer, view, warp)
    return score_best_shape(
        layer, max(fit, fit_nonrigid(fit, (bent.page_rows, bent.view_rows)), key=len)
    )


def score_in_frame(frame: Frame, layer: PageLayer, warp: Warp) -> ScoredFit:
    """Fit and score a layer in the frame as it is, which costs less than rectifying."""
    ink, blur = layer.points.ink, blur_in_frame(layer, warp, points_in_frame(frame, layer, warp))
    return ScoredFit.of(layer, align(layer, frame.view(scale_for(ink, blur), ink), warp))


def unchecked_layers(frame: Frame, hypothesis: Hypothesis) -> list[PageLayer]:
    """Return the page's words or its pictures, if they are in view and not yet checked."""
    layers, warp = hypothesis.page.layers, hypothesis.best.fit.warp
    main = hypothesis.main
    other = layers[0] if main.layer.is_keypoints else layers[-1]
    if hypothesis.cross_checked or other.is_keypoints == main.layer.is_keypoints:
        return []
    points = other.points
    xy = points.xy[points.in_picture if isinstance(points, Keypoints) else in_lines(points)]
    # Print at the paper's edge runs into the desk.
    xy = xy[frame.contains(project(warp.page_to_frame, xy)) & is_on_page(xy, hypothesis.page.size)]
    if not other.is_keypoints and main.shared >= SURE:  # a doubtful fit vouches for nothing
        xy = xy[~are_vouched_for(main.fit, main.evidence, xy)]
    is_enough = len(xy) >= MIN_CHECKED[other.is_keypoints]
    return [other] if is_enough and blur_in_frame(other, warp, xy) >= MIN_BLUR else []


def verify(frame: Frame, hypothesis: Hypothesis, first: ScoredFit) -> Hypothesis:
    """Add a new fit to what is known of its page, and check further layers while in doubt."""
    hypothesis, layers = hypothesis.including(first), hypothesis.page.layers
    # The layer that was found comes first, and then the words and the keypoints.
    order = [*dict.fromkeys([first.layer, layers[0], layers[-1], *layers])][:MAX_RECTIFICATIONS]
    for layer in order:
        must_rectify = layer == first.layer and first.is_partial
        if (hypothesis.confidence >= SURE and not must_rectify) or hypothesis.shared < PROMISING:
            break
        # Once the words are sure to be shared, other layers only matter if they raise a doubt.
        main = hypothesis.checked[0]
        if main.shared >= SURE and layer.is_keypoints and not main.layer.is_keypoints:
            continue
        placing = hypothesis.best.fit
        is_in_view = len(points_in_frame(frame, layer, placing.warp)) >= min(MIN_CHECKED)
        if not is_in_view or (layer, placing) in hypothesis.rectified:
            continue
        hypothesis = replace(hypothesis, rectified=hypothesis.rectified | {(layer, placing)})
        if scored := _score_rectified(frame, layer, placing.warp):
            hypothesis = hypothesis.including(scored)
    return cross_check(frame, hypothesis)


def cross_check(frame: Frame, hypothesis: Hypothesis) -> Hypothesis:
    """Check an accepted page's pictures as well as its words, or the other way round.

    The same captions may stand under other pictures, and the same pictures over other words.
    """
    for layer in unchecked_layers(frame, hypothesis) if hypothesis.is_accepted else ():
        warp = hypothesis.best.fit.warp
        hypothesis = replace(hypothesis, cross_checked=True).including(
            score_in_frame(frame, layer, warp)
        )
        if not hypothesis.is_accepted and (scored := _score_rectified(frame, layer, warp)):
            hypothesis = hypothesis.including(scored)
    return hypothesis


def verify_at(frame: Frame, page: Page, warp: Warp, layer: PageLayer) -> Hypothesis | None:
    """Verify a page where a warp puts it, beginning with a rectified view of one layer."""
    first = _score_rectified(frame, layer, warp)
    return verify(frame, Hypothesis(page), first) if first else None
