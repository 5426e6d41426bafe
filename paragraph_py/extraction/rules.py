"""Taking the ruled lines out of a page, so that words in a table do not stick to them."""

from __future__ import annotations

import numpy as np

from paragraph_py.extraction.lanes import Grey

GAP = 2  # pixels to the paper on either side of a rule: it is at most three thick
DEPTH = 24  # grey levels by which it is darker than both


def _erase_across(image: Grey, length: int) -> None:
    """Paint over thin, dark lines that run along the rows for `length` pixels or more."""
    inner = image[GAP:-GAP]
    paper = np.minimum(image[: -2 * GAP], image[2 * GAP :])
    thin = np.maximum(paper, DEPTH) - np.uint8(DEPTH) > inner
    for row in (thin.sum(axis=1, dtype=np.int32) >= length).nonzero()[0]:
        edges = np.diff(thin[row], prepend=False, append=False).nonzero()[0]
        starts, ends = edges[0::2], edges[1::2]
        long = ends - starts >= length
        for start, end in zip(starts[long], ends[long], strict=True):
            inner[row, start:end] = paper[row, start:end]


def without_rules(image: Grey, length: int) -> Grey:
    """Erase upright and level rules of at least `length` pixels.

    A renderer draws a hairline a whole pixel wide, far bolder than it prints. In a photograph the
    words stand clear of it.
    """
    clean = image.copy()
    if min(clean.shape) > 2 * GAP:
        _erase_across(clean, length)
        _erase_across(clean.T, length)
    return clean
