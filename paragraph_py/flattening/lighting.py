"""Even out the illumination of a flattened page, without bleaching its pictures and tints.

The light is measured in a grid of cells, wherever the page shows bare paper, and interpolated
smoothly across the rest.
"""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.flattening.unwarp import BAND_PIXELS, Image, downsample, interpolate_grid
from paragraph_py.geometry import Floats, Mask, Points

CELLS = 7000  # per page, so 3 mm across on A4: each includes some paper between the lines
SAMPLES = 6  # along a cell's side
# The next five are differences of log brightness.
ENVELOPE_TOLERANCE = 0.06  # between lit paper and the surface fitted over the brightest cells
MAX_SHADOW_STEP = 0.07  # between adjacent cells at a shadow's edge; a tint's edge is sharper
MAX_SHADOW_DEPTH = 1.1  # below the envelope; whatever is darker is print
MAX_CHROMA_DEVIATION = 0.08  # of paper from its typical colour, in any channel
MAX_COLOUR_CAST = 0.4  # that a lamp gives to a channel; more is the paper's own colour
MIN_PAPER_SHARE = 0.15  # of the visible cells; with less, the page is all picture
PAPER_WHITE = 262.0  # the level that paper is raised to; above 255, so that its grain is clipped
PICTURE_WHITE = 245.0  # the level for the brightest part of a page that is all picture


def _cell_brightness(page: Image, side: int) -> Floats:
    """Return (R, C, channels) the log brightness of each cell, at its 7/8 quantile."""
    small = downsample(page, max(side // SAMPLES, 1))
    across = min(side, SAMPLES)
    rows, columns = (each // across for each in small.shape[:2])
    cells = small[: rows * across, : columns * across].reshape(rows, across, columns, across, -1)
    cells = cells.swapaxes(1, 2).reshape(rows, columns, across**2, -1)
    order = cells.sum(axis=3, dtype=np.uint16).argsort(axis=2)[..., across**2 * 7 // 8, None, None]
    return np.log(np.take_along_axis(cells, order, axis=2)[:, :, 0] + np.float32(1))


def _fit_envelope(levels: Floats, visible: Mask) -> Floats:
    """Return (R, C) a quadratic upper envelope of the visible cells, by reweighted fitting."""
    y, x = np.indices(levels.shape) / max(levels.shape)
    terms = np.dstack([np.ones_like(x), x, y, x * x, x * y, y * y])
    design, values, weights = terms[visible], levels[visible], np.ones(int(visible.sum()))
    for _ in range(10):
        weighted = design.T * weights
        fitted = np.linalg.solve(weighted @ design + 1e-6 * np.eye(6), weighted @ values)
        below = (design @ fitted - values).clip(0)
        weights = 1 / (1 + (2 * below / ENVELOPE_TOLERANCE) ** 2) ** 2
    return np.asarray(terms @ fitted)


def _flood_fill(seeds: Mask, allowed: Mask, levels: Floats) -> Mask:
    """Grow `seeds` over the allowed cells, crossing only steps as soft as a shadow's."""
    down = (np.abs(np.diff(levels, axis=0)) < MAX_SHADOW_STEP) & allowed[1:] & allowed[:-1]
    across = (np.abs(np.diff(levels, axis=1)) < MAX_SHADOW_STEP) & allowed[:, 1:] & allowed[:, :-1]
    region, count = seeds.copy(), -1
    while count < (count := int(np.count_nonzero(region))):
        region[1:] |= region[:-1] & down
        region[:-1] |= region[1:] & down
        region[:, 1:] |= region[:, :-1] & across
        region[:, :-1] |= region[:, 1:] & across
    return region


def _inpaint(values: Floats, known: Mask) -> Floats:
    """Fill in the unknown cells of (R, C) values from their neighbours, by a push-pull pyramid."""
    if known.all():
        return values
    padding = [(0, side % 2) for side in known.shape]
    sums, counts = (
        (both := np.pad(each, padding)).reshape(len(both) // 2, 2, -1, 2).sum(axis=(1, 3))
        for each in (values * known, known.astype(np.float32))
    )
    coarse = _inpaint(sums / np.maximum(counts, 1), counts > 0)
    rows, columns = (np.arange(side) / 2 - 0.25 for side in known.shape)
    return np.where(known, values, interpolate_grid(coarse, rows, columns))


def _estimate_illumination(
    cells: Floats, visible: Mask, has_words: Mask, has_pictures: bool
) -> Floats:
    """Return (R, C, channels) bare paper's brightness in each cell, over `PAPER_WHITE`."""
    levels = cells.mean(axis=2)
    envelope, colours = _fit_envelope(levels, visible), cells - levels[..., None]
    lit = visible & (np.abs(levels - envelope) < ENVELOPE_TOLERANCE)
    # A pale tint may be as bright as the paper, and cover more, but is seldom as grey.
    greyest = colours[lit][np.abs(colours[lit]).max(axis=1).argsort()[: lit.sum() // 4 + 1]]
    cast = np.median(greyest, axis=0) if lit.any() else np.zeros(cells.shape[2])
    paper_coloured = visible & (np.abs(colours - cast).max(axis=2) < MAX_CHROMA_DEVIATION)
    paper_coloured &= levels > envelope - MAX_SHADOW_DEPTH
    paper = paper_coloured & (lit | has_words)  # words reveal the paper even in a sharp shadow
    if not has_pictures:  # a picture may fade into the paper as softly as a shadow does
        paper = _flood_fill(paper, paper_coloured, levels)
    if paper.sum() <= MIN_PAPER_SHARE * visible.sum() or np.abs(cast).max() > MAX_COLOUR_CAST:
        brightest = math.exp(np.percentile(cells[visible], 99.5))
        return np.full(cells.shape, brightest / PICTURE_WHITE, np.float32)
    light = envelope + _inpaint(levels - envelope, paper)
    return np.exp(light[..., None] + cast).astype(np.float32) / PAPER_WHITE


def correct_illumination(page: Image, visible: Mask, words: Points, has_pictures: bool) -> None:
    """Even out a page's illumination, in place, and make it white where it was out of view.

    Args:
        page: (H, W, C).
        visible: (H, W) where it was in view.
        words: (N, 2) the centroids of its dark words, in pixels.
        has_pictures: whether any part of it is a picture.
    """
    height, width = visible.shape
    side = min(max(round(math.sqrt(visible.size / CELLS) / SAMPLES), 1) * SAMPLES, height, width)
    side -= side % SAMPLES * (side > SAMPLES)
    cells = _cell_brightness(page, side)
    rows, columns = cells.shape[:2]
    blocks = visible[: rows * side, : columns * side].reshape(rows, side, columns, side)
    in_view = np.asarray(blocks[:, :: side - 1 or 1, :, :: side - 1 or 1].all(axis=(1, 3)))
    if in_view.any():
        has_words = np.zeros_like(in_view)
        x, y = np.clip(words / side, 0, (columns - 1, rows - 1)).astype(np.intp).T
        has_words[y, x] = True
        gains = 1 / _estimate_illumination(cells, in_view, has_words, has_pictures)
        ys, xs = ((np.arange(each) + 0.5) / side - 0.5 for each in (height, width))
        for top in range(0, height, step := BAND_PIXELS // width + 1):
            band = slice(top, top + step)
            page[band] = np.minimum(page[band] * interpolate_grid(gains, ys[band], xs), 255)
    page[~visible] = 255
