"""Measuring a page's shape as closely as its print allows, for which a search has no time.

Words in a gutter are too squeezed to pair in the photograph. Once the page is nearly flat they
pair, which flattens it further.
"""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.curl import fit_best_curl
from paragraph_py.alignment.fit import FLAT_RADIUS, Fit
from paragraph_py.alignment.nonrigid import cross_folds, fit_nonrigid
from paragraph_py.alignment.shape import CURL_PAIRS, is_broad, is_warped
from paragraph_py.alignment.warp import Bend, Crumple, Warp
from paragraph_py.features.frame import RECTIFIED_SCALE, Frame, ScaledImage
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.flattening.unwarp import unwarped
from paragraph_py.geometry import IDENTITY, Points
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.scoring import SURE, ScoredFit
from paragraph_py.verification.views import align

ROUNDS = 3
CURLED = 0.45  # square sigmas: the median miss of a curl, at most, on paper that has no creases


def _fit_when_flat(layer: PageLayer, warp: Warp, frame: Frame, scale: float) -> Fit:
    """Pair a page's words in its flattened photograph, of `scale` pixels to the page's unit."""
    width, height = (round(side * scale) + 1 for side in layer.page.size)
    flat, seen = unwarped(frame.grey[..., None], warp, scale, (height, width))
    image = ScaledImage(
        (width, height), Pyramid(flat[..., 0]), RECTIFIED_SCALE, layer.points.ink, IDENTITY
    )
    view = image.view()
    x, y = np.minimum(view.blobs.xy, (width - 1, height - 1)).astype(np.intp).T
    fit = align(layer, view.subset(seen[y, x]), Warp(np.diag([scale, scale, 1])))
    return cross_folds(fit_nonrigid(fit)) if len(fit) >= CURL_PAIRS else fit


def _bend_through(layer: PageLayer, on_page: Points, bent: Points) -> Bend:
    """The curl, or else the creases, that take (N, 2) places on a page to where they were seen."""
    sigma = layer.points.sigma
    curl, miss = fit_best_curl(layer.page.size, on_page, bent)
    return (
        curl if miss < CURLED * sigma**2 else Crumple(on_page, bent - on_page, FLAT_RADIUS * sigma)
    )


def refine_warp(page: Page, warp: Warp, frame: Frame) -> Warp:
    """A warp that follows a page of words more closely. Any other page keeps its own."""
    if not page.layers or page.layers[0].is_picture:
        return warp
    layer, most = page.layers[0], 0
    scale = RECTIFIED_SCALE.sigma / layer.points.sigma
    for _ in range(ROUNDS):
        fit = _fit_when_flat(layer, warp, frame, scale)
        is_bent = warp.bend or fit.nonrigid or is_warped(fit)
        if len(fit) <= max(most, CURL_PAIRS) or not (is_bent and is_broad(fit)):
            break
        if ScoredFit.from_view(layer, fit).shared < SURE:  # a cover's lettering may pair by chance
            break
        bent, most = warp.bent(fit.in_view / scale), len(fit)
        warp = Warp(warp.page_to_frame, _bend_through(layer, fit.on_page, bent))
    return warp
