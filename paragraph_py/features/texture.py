"""A quick guess at whether a frame shows prose or a picture, which orders the search."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.pyramid import Pyramid

DARKEST = 60  # added to each brightness of ten bits, so that noise in the dark is no contrast
STROKE, EDGE = 0.94, 0.1  # a stroke's brightness beside its sides'; an edge's Michelson contrast
SAMPLED = 16  # one row in so many is read for strokes, and one column
STROKES_PER_EDGE = 2 / 3  # prose has more, in 96 of 100 simulated frames, and pictures fewer


def is_prose(pyramid: Pyramid, level: int) -> bool:
    """Compare thin strokes at `level` with edges three levels coarser, where prose is flat grey."""
    fine, coarse = (
        pyramid.sums(each)[: pyramid.height >> each, : pyramid.width >> each]
        for each in (level, level + 3)
    )
    rows, columns = (side // 6 for side in coarse.shape)  # the desk lies around the edges
    if not (rows and columns):
        return True
    middle = coarse[rows:-rows, columns:-columns] + np.float32(DARKEST)
    strokes, edges = 0.0, 0.02  # a bare frame is taken for a faint picture
    for lines, blocks in ((fine, middle), (fine.T, middle.T)):
        some = lines[SAMPLED // 2 :: SAMPLED] + np.float32(DARKEST)
        dips = some[:, 2:-2] < np.float32(STROKE) * np.minimum(some[:, 4:], some[:, :-4])
        steps = np.abs(blocks[2:] - blocks[:-2]) > np.float32(EDGE) * (blocks[2:] + blocks[:-2])
        strokes += np.count_nonzero(dips) / dips.size
        edges += np.count_nonzero(steps) / steps.size
    return strokes > STROKES_PER_EDGE * edges
