"""A quick measure of how much a frame looks like prose rather than a picture."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.pyramid import Pyramid

DARKEST = 60  # added to each brightness (0 to 1020), so that noise in the dark is not contrast
SAMPLED = 32  # one row in so many is read, and one column
STROKE = 0.94  # a stroke's brightness over that of its sides, at most
EVEN_SIDES = 1.1  # the brighter side of a stroke over the darker, at most
RUN = 8  # pixels: more than a stroke is wide, so the brightest of them is background
STEP = 0.04  # Michelson contrast between the backgrounds of two runs
FLOOR = 0.01  # added to both shares, so that a blank frame scores 1


def prose_score(pyramid: Pyramid, level: int) -> float:
    """Return the share of pixels in thin strokes, over the share of steps in the background.

    A step is a change of brightness from one `RUN` of pixels to the next.

    Prose is thin strokes on even paper, and scores about 0.3 to 5 when halved `level` times to
    640 pixels. Pictures score about 0.1.
    """
    image = pyramid.sums(level)[: pyramid.height >> level, : pyramid.width >> level]
    strokes = steps = FLOOR
    for lines in (image, image.T) if min(image.shape) >= SAMPLED else ():
        # Each sampled line becomes a column, so that an operation runs along all of them at once.
        some = np.ascontiguousarray(lines[SAMPLED // 2 :: SAMPLED].T) + np.uint16(DARKEST)
        # A pixel's sides are the two pixels that lie two before it and two after it.
        row = some[::2].astype(np.float32)
        middles, most, even = row[1:-1], np.float32(STROKE) * row, np.float32(EVEN_SIDES) * row
        is_stroke = (middles < most[2:]) & (middles < most[:-2])
        is_stroke &= (row[2:] < even[:-2]) & (row[:-2] < even[2:])
        paper = some[: len(some) // RUN * RUN].reshape(-1, RUN, some.shape[1]).max(axis=1)
        paper = paper.astype(np.float32)
        is_step = np.abs(paper[1:] - paper[:-1]) > np.float32(STEP) * (paper[1:] + paper[:-1])
        strokes += np.count_nonzero(is_stroke) / is_stroke.size
        steps += np.count_nonzero(is_step) / is_step.size
    return strokes / steps
