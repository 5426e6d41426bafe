"""Choosing the view of a frame in which to look for a layer, once its page's place is known."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.geometry import Points, area_scales, lattice, project
from paragraph_py.pack.page import PageLayer
from paragraph_py.verification.evidence import MIN_BLUR

LETTER_PIXELS = 1.1  # in the sigma of a layer of letters, at least
MAX_REACH = 1.5  # pages from a page's middle, that a rectified image may reach
HALVING_BONUS = 0.12  # in the logarithm of the blur, that is given up for each halving of the image
_SCALES = [ScaleLevel(level, passes) for level in range(7) for passes in (2, 4, 6)]
_LATTICE = lattice(0, 1, 13)


def points_in_frame(frame: Frame, layer: PageLayer, warp: Warp) -> Points:
    """Return the (N, 2) points of a layer that a warp puts inside the frame."""
    return layer.points.xy[frame.contains(project(warp.page_to_frame, layer.points.xy))]


def blur_in_frame(layer: PageLayer, warp: Warp, xy: Points) -> float:
    """Return a layer's sigma in the frame's pixels, at the mean of (N, 2) points on its page."""
    area = float(area_scales(warp.page_to_frame, xy.sum(axis=0, keepdims=True) / len(xy))[0])
    return layer.points.sigma * math.sqrt(min(max(area, 1e-9), 1e9))


def scale_for(ink: Ink, blur: float) -> ScaleLevel:
    """Return the scale level that matches a layer whose sigma is `blur` pixels of the frame."""
    if ink is Ink.KEYPOINTS:
        return ScaleLevel(min(max(math.floor(math.log2(blur / 1.25) + 1.5), 0), 6), 0)
    if ink is Ink.LETTERS:  # they need no blur, and only enough pixels to stay apart
        level = min(max(math.floor(math.log2(blur / LETTER_PIXELS)), 0), 6)
        return ScaleLevel(level, 0 if level else 2)
    return min(
        _SCALES, key=lambda each: abs(math.log(each.sigma / blur)) - HALVING_BONUS * each.level
    )


def _page_area_in_frame(frame: Frame, layer: PageLayer, warp: Warp) -> Points:
    """Return (N, 2) frame points spread over the part of a page that is in view."""
    xy = project(warp.page_to_frame, np.concatenate([_LATTICE * layer.page.size, layer.points.xy]))
    return xy[frame.contains(xy)]


def rectify_page(
    frame: Frame, layer: PageLayer, warp: Warp, others: Sequence[tuple[PageLayer, Warp]] = ()
) -> BlobSet | None:
    """View the visible part of a page square-on, at a layer's own scale.

    Print that lies off one page may be evidence for another, so the areas of `others` are included.
    Return None if too little is in view, or if the layer is too fine for the frame to show.
    """
    seen = np.concatenate([_page_area_in_frame(frame, *each) for each in [(layer, warp), *others]])
    area = project(np.linalg.inv(warp.page_to_frame), seen)
    area = area[(np.abs(area / layer.page.size - 0.5) < MAX_REACH).all(axis=1)]
    if len(area) < MIN_PAIRS or blur_in_frame(layer, warp, area) < MIN_BLUR:
        return None
    return frame.rectified(warp.page_to_frame, area, layer.points.sigma, layer.points.ink)


def align(layer: PageLayer, view: BlobSet, warp: Warp) -> Fit:
    """Fit a layer to a view, starting from where a warp puts its page in the frame."""
    pairing = Pairing.of(layer.points, layer.page.size, view)
    return fit_planar(pairing, warp.then(np.linalg.inv(view.to_frame)))


def count_pairs(layer: PageLayer, view: BlobSet, warp: Warp) -> int:
    """Count a layer's points that have a blob just where a warp puts them in the frame."""
    warp = warp.then(np.linalg.inv(view.to_frame))
    points, matrix = layer.points, warp.page_to_frame
    areas = points.areas * area_scales(matrix, points.xy)
    pairing = Pairing.of(points, layer.page.size, view)
    return len(pairing.pair(warp.to_frame(points.xy), areas, matrix)[0])
