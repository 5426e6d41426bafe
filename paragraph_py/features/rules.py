"""Taking the ruled lines out of a page, so that words in a table do not stick to them."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.lanes import Grey
from paragraph_py.geometry import Indices, Mask

GAP = 2  # pixels to the paper on either side of a rule: it is at most three thick


def _erase(pixels: Grey, along: int, across: int, length: int, depth: int) -> None:
    """Paint over thin, dark lines in a flattened image; `along` and `across` are steps in it."""
    gap, run = GAP * across, 1 << (length.bit_length() - 1)

    def paper(at: Indices) -> Grey:
        return np.minimum(pixels.take(at - gap, mode="clip"), pixels.take(at + gap, mode="clip"))

    def on_rule(at: Indices) -> Mask:
        darker = paper(at).astype(np.int16) - pixels.take(at, mode="clip") > depth
        return darker & (at >= gap) & (at < len(pixels) - gap)

    # Every stretch of `run` pixels holds one of these seeds, and a pixel half a run from it.
    seeds = (np.arange(0, len(pixels), run * along)[:, None] + np.arange(along)).reshape(-1)
    seeds = seeds[on_rule(seeds)]
    half = run // 2 * along
    seeds = seeds[on_rule(seeds + half) | on_rule(seeds - half)]
    # (seed, direction, distance), and whether each is joined to its seed
    around = seeds[:, None, None] + np.outer([along, -along], np.arange(run))
    joined = np.logical_and.accumulate(on_rule(around), axis=2)
    long = joined.sum(axis=(1, 2)) > run  # the seed counts twice
    rule = around[long][joined[long]]
    pixels[rule] = paper(rule)


def without_rules(image: Grey, length: int, depth: int = 24) -> Grey:
    """Erase upright and level rules of `length` pixels, rounded down to a power of two, or more.

    A rule is `depth` grey levels darker than the paper on both sides.
    A renderer draws a hairline a whole pixel wide, far bolder than it prints. In a photograph the
    words stand clear of it.
    """
    clean = image.copy()
    height, width = clean.shape
    if min(height, width) > 2 * GAP:
        _erase(clean.reshape(-1), 1, width, length, depth)
        _erase(clean.reshape(-1), width, 1, length, depth)
    return clean
