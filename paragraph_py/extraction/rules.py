"""Taking the ruled lines out of a page, so that words in a table do not stick to them."""

from __future__ import annotations

import numpy as np

from paragraph_py.extraction.lanes import Grey

GAP = 2  # pixels to the paper on either side of a rule: it is at most three thick


def _erase(pixels: Grey, along: int, across: int, length: int, depth: int) -> None:
    """Paint over thin, dark lines in a flattened image; `along` and `across` are steps in it."""
    gap = GAP * across
    paper = np.minimum(pixels[: -2 * gap], pixels[2 * gap :])
    inner = pixels[gap:-gap]
    rule = np.maximum(paper, np.uint8(depth)) - np.uint8(depth) > inner
    # An opening by doubling steps: only stretches of about `length` survive it.
    steps = [along << power for power in range(length.bit_length() - 1)]
    for step in steps:
        rule[:-step] = rule[:-step] & rule[step:]
        rule[-step:] = False
    if rule.any():
        for step in steps:
            rule[step:] = rule[step:] | rule[:-step]
        np.copyto(inner, paper, where=rule)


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
