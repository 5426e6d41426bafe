"""Evening out the light on a flat page, without bleaching its pictures and tints.

The light is measured where the page shows bare paper, and carried smoothly across the rest.
"""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.flattening.unwarp import BAND_PIXELS, Image, enlarged, shrunk
from paragraph_py.geometry import Floats, Mask, Points

CELLS = 7000  # on a page, so 3 mm across on A4: each takes in some paper between the lines
SAMPLES = 6  # along a cell's side
# These are differences of the logarithm of brightness.
ON_ENVELOPE = 0.06  # between lit paper and the smooth surface over all that is brightest
SOFT_STEP = 0.07  # from one cell to the next in a shadow's edge; a tint's edge is sharper
DEEPEST_SHADOW = 1.1  # below the envelope; whatever is darker is print
OFF_COLOUR = 0.08  # in any channel, between paper and its usual colour, brightness apart
STRONGEST_CAST = 0.4  # that a lamp gives to a channel; more is the paper's own colour
LEAST_PAPER = 0.15  # of the cells in view. With less, the page is all picture
WHITE = 262.0  # that paper is raised to, so that its grain does not show
PICTURE_WHITE = 245.0


def _brightest(page: Image, side: int) -> Floats:
    """(R, C, channels) the logarithm of each cell's brightest sample but for a few."""
    small = shrunk(page, max(side // SAMPLES, 1))
    across = min(side, SAMPLES)
    rows, columns = (each // across for each in small.shape[:2])
    cells = small[: rows * across, : columns * across].reshape(rows, across, columns, across, -1)
    cells = cells.swapaxes(1, 2).reshape(rows, columns, across**2, -1)
    order = cells.sum(axis=3, dtype=np.uint16).argsort(axis=2)[..., across**2 * 7 // 8, None, None]
    return np.log(np.take_along_axis(cells, order, axis=2)[:, :, 0] + np.float32(1))


def _envelope(levels: Floats, seen: Mask) -> Floats:
    """(R, C) a quadratic surface that lies on the brightest of the cells in view."""
    y, x = np.indices(levels.shape) / max(levels.shape)
    terms = np.dstack([np.ones_like(x), x, y, x * x, x * y, y * y])
    design, values, weights = terms[seen], levels[seen], np.ones(int(seen.sum()))
    for _ in range(10):
        weighted = design.T * weights
        fitted = np.linalg.solve(weighted @ design + 1e-6 * np.eye(6), weighted @ values)
        below = (design @ fitted - values).clip(0)
        weights = 1 / (1 + (2 * below / ON_ENVELOPE) ** 2) ** 2
    return np.asarray(terms @ fitted)


def _flooded(seeds: Mask, allowed: Mask, levels: Floats) -> Mask:
    """Grow a region over the allowed cells, as far as soft steps lead."""
    down = (np.abs(np.diff(levels, axis=0)) < SOFT_STEP) & allowed[1:] & allowed[:-1]
    across = (np.abs(np.diff(levels, axis=1)) < SOFT_STEP) & allowed[:, 1:] & allowed[:, :-1]
    region, count = seeds.copy(), -1
    while count < (count := int(np.count_nonzero(region))):
        region[1:] |= region[:-1] & down
        region[:-1] |= region[1:] & down
        region[:, 1:] |= region[:, :-1] & across
        region[:, :-1] |= region[:, 1:] & across
    return region


def _filled(values: Floats, known: Mask) -> Floats:
    """Fill in the unknown of (R, C) values from those around them, ever further off."""
    if known.all():
        return values
    padding = [(0, side % 2) for side in known.shape]
    sums, counts = (
        (both := np.pad(each, padding)).reshape(len(both) // 2, 2, -1, 2).sum(axis=(1, 3))
        for each in (values * known, known.astype(np.float32))
    )
    coarse = _filled(sums / np.maximum(counts, 1), counts > 0)
    rows, columns = (np.arange(side) / 2 - 0.25 for side in known.shape)
    return np.where(known, values, enlarged(coarse, rows, columns))


def _light(cells: Floats, seen: Mask, worded: Mask, has_pictures: bool) -> Floats:
    """(R, C, channels) the brightness that bare paper would have in each cell, over `WHITE`."""
    levels = cells.mean(axis=2)
    envelope, colours = _envelope(levels, seen), cells - levels[..., None]
    lit = seen & (np.abs(levels - envelope) < ON_ENVELOPE)
    # A pale tint may be as bright as the paper, and cover more, but is seldom as grey.
    greyest = colours[lit][np.abs(colours[lit]).max(axis=1).argsort()[: lit.sum() // 4 + 1]]
    cast = np.median(greyest, axis=0) if lit.any() else np.zeros(cells.shape[2])
    plain = seen & (np.abs(colours - cast).max(axis=2) < OFF_COLOUR)
    plain &= levels > envelope - DEEPEST_SHADOW
    paper = plain & (lit | worded)  # which finds the paper even in a shadow with a sharp edge
    if not has_pictures:  # whose tones may fade into the paper as softly as a shadow does
        paper = _flooded(paper, plain, levels)
    if paper.sum() <= LEAST_PAPER * seen.sum() or np.abs(cast).max() > STRONGEST_CAST:
        brightest = math.exp(np.percentile(cells[seen], 99.5))
        return np.full(cells.shape, brightest / PICTURE_WHITE, np.float32)
    light = envelope + _filled(levels - envelope, paper)
    return np.exp(light[..., None] + cast).astype(np.float32) / WHITE


def even_out(page: Image, seen: Mask, words: Points, has_pictures: bool) -> None:
    """Light a page evenly, in place, and make it white where it is out of view.

    Args:
        page: (H, W, C).
        seen: (H, W) where it was in view.
        words: (N, 2) the pixels at which it has dark words.
        has_pictures: whether any part of it is a picture.
    """
    height, width = seen.shape
    side = min(max(round(math.sqrt(seen.size / CELLS) / SAMPLES), 1) * SAMPLES, height, width)
    side -= side % SAMPLES * (side > SAMPLES)
    cells = _brightest(page, side)
    rows, columns = cells.shape[:2]
    blocks = seen[: rows * side, : columns * side].reshape(rows, side, columns, side)
    in_view = np.asarray(blocks[:, :: side - 1 or 1, :, :: side - 1 or 1].all(axis=(1, 3)))
    if in_view.any():
        worded = np.zeros_like(in_view)
        x, y = np.clip(words / side, 0, (columns - 1, rows - 1)).astype(np.intp).T
        worded[y, x] = True
        gains = 1 / _light(cells, in_view, worded, has_pictures)
        ys, xs = ((np.arange(each) + 0.5) / side - 0.5 for each in (height, width))
        for top in range(0, height, step := BAND_PIXELS // width + 1):
            band = slice(top, top + step)
            page[band] = np.minimum(page[band] * enlarged(gains, ys[band], xs), 255)
    page[~seen] = 255
