"""Refine a page's warp as far as its print allows, which takes too long during a search.

Words near a book's gutter are too compressed to pair in the photograph. Once the page is nearly
flat they do pair, which flattens it further.
"""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.curl import fit_best_curl
from paragraph_py.alignment.fit import FLAT_RADIUS, Fit
from paragraph_py.alignment.folds import cross_folds
from paragraph_py.alignment.nonrigid import fit_nonrigid
from paragraph_py.alignment.shape import CURL_PAIRS, is_broad, is_warped
from paragraph_py.alignment.warp import Bend, Crumple, Warp
from paragraph_py.features.frame import RECTIFIED_SCALE, Frame, ScaledImage
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.flattening.unwarp import unwarp
from paragraph_py.geometry import IDENTITY, Points
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.scoring import SURE, ScoredFit
from paragraph_py.verification.views import align

ROUNDS = 3
MAX_CURL_RESIDUAL = 0.45  # median, in square sigmas; above it, the paper is taken to be creased


def _fit_when_flat(layer: PageLayer, warp: Warp, frame: Frame, scale: float) -> Fit:
    """Flatten the photograph at `scale` pixels per page unit, and pair the page's words in it."""
    width, height = (round(side * scale) + 1 for side in layer.page.size)
    flat, visible = unwarp(frame.grey[..., None], warp, scale, (height, width))
    pixels = Pyramid(flat[..., 0])
    view = ScaledImage(pixels, pixels, RECTIFIED_SCALE, layer.points.ink, IDENTITY).view()
    x, y = np.minimum(view.blobs.xy, (width - 1, height - 1)).astype(np.intp).T
    fit = align(layer, view.subset(visible[y, x]), Warp(np.diag([scale, scale, 1])))
    return cross_folds(fit_nonrigid(fit)) if len(fit) >= CURL_PAIRS else fit


def _fit_bend(layer: PageLayer, on_page: Points, bent: Points) -> Bend:
    """Fit a curl, or else creases, that takes (N, 2) page points to their `bent` positions."""
    sigma = layer.points.sigma
    curl, residual = fit_best_curl(layer.page.size, on_page, bent)
    if residual < MAX_CURL_RESIDUAL * sigma**2:
        return curl
    return Crumple(on_page, bent - on_page, FLAT_RADIUS * sigma)


def refine_warp(page: Page, warp: Warp, frame: Frame) -> Warp:
    """Return a warp that fits a page of words more closely. Any other page keeps its own."""
    if not page.layers or page.layers[0].is_picture:
        return warp
    layer, most_pairs = page.layers[0], 0
    scale = RECTIFIED_SCALE.sigma / layer.points.sigma
    for _ in range(ROUNDS):
        fit = _fit_when_flat(layer, warp, frame, scale)
        is_bent = warp.bend or fit.nonrigid or is_warped(fit)
        if len(fit) <= max(most_pairs, CURL_PAIRS) or not (is_bent and is_broad(fit)):
            break
        if ScoredFit.from_view(layer, fit).shared < SURE:  # a cover's lettering may pair by chance
            break
        bent, most_pairs = warp.bent(fit.in_view / scale), len(fit)
        warp = Warp(warp.page_to_frame, _fit_bend(layer, fit.on_page, bent))
    return warp
