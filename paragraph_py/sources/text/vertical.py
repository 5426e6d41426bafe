"""Vertical writing: upright glyphs, each below the last, whose line runs down the page."""

from __future__ import annotations

import numpy as np

from paragraph_py.sources.text.glyphs import Glyphs, where
from paragraph_py.sources.text.scripts import is_space, is_square

PARALLEL = 0.99  # the cosine between the directions of two glyphs of a column
# Lengths are in ems.
ASCENT = 0.88  # of a Chinese or Japanese glyph's square, above its baseline
MIDDLE = ASCENT - 0.5  # of that square, and of Latin letters that lie on their side in a column
SWAY = 0.35  # to either side, as a narrow glyph is centred in its column
STEP = 0.4, 1.15  # from one glyph down to the next; lines of horizontal writing lie further apart
SPACED_STEP = 2.1  # the same in a column that has been seen to be one, or is long
LONG = 4  # glyphs: so many lines of one character each are a column
INSET = 3  # glyphs, at most, of a number that is set across a column


def turn_columns(glyphs: Glyphs) -> None:
    """Give the glyphs of columns their direction, and their squares as their boxes."""
    inked = ~where(is_space, glyphs.codes[glyphs.leading])
    rows = glyphs.leading.nonzero()[0][inked]
    square = where(is_square, glyphs.codes[rows])
    same_run = np.diff(glyphs.runs[rows]) == 0
    size = glyphs.sizes[rows[:-1]]
    along, below = (each / size for each in glyphs.offsets(rows[:-1], glyphs.origins[rows[1:]]))
    parallel = (glyphs.directions[rows[:-1]] * glyphs.directions[rows[1:]]) @ (1, 1) > PARALLEL
    stacked = parallel & (np.abs(along) < SWAY) & (below > STEP[0])
    if not (stacked & (same_run | square[:-1])).any():
        return
    beside = parallel & (np.abs(below) < SWAY) & (along > SWAY) & (along < SPACED_STEP)
    alone = ~(np.append(beside, False) | np.append(False, beside))
    loose = stacked & (below < SPACED_STEP) & alone[:-1] & alone[1:] & (square[:-1] | square[1:])
    # Only a vertical font moves down within a run.
    sure = (stacked & same_run) | (loose & (below < STEP[1]))
    chains = np.append(0, (~(loose | sure)).cumsum())
    is_column = (np.bincount(chains[:-1], sure, chains[-1] + 1) > 0) | (np.bincount(chains) >= LONG)
    upright = is_column[chains]
    if not upright.any():
        return
    # What lies in a column's way is part of it: a number set across it, or a glyph between words.
    numbers = np.arange(len(rows))
    before = np.maximum.accumulate(np.where(upright, numbers, 0))
    after = np.minimum.accumulate(np.where(upright, numbers, len(rows) - 1)[::-1])[::-1]
    inset = np.zeros(len(rows), np.bool_)
    for near in (before, after):
        aside, down = glyphs.offsets(rows[near], glyphs.origins[rows])
        size, count = glyphs.sizes[rows[near]], np.abs(numbers - near)
        is_level = (glyphs.directions[rows] * glyphs.directions[rows[near]]).sum(axis=1) > PARALLEL
        reach = SPACED_STEP * count * size
        is_in_way = (np.abs(aside / size - SWAY) < 2 * SWAY) & (np.abs(down) < reach)
        is_short = alone | (~square & (count <= INSET) & (after - before <= INSET + 1))
        inset |= upright[near] & is_level & is_in_way & is_short
    states = np.zeros((2, len(inked)), np.bool_)
    states[:, inked] = upright | inset, inset & ~upright & ~alone
    turned, across = states[:, glyphs.clusters]
    glyphs.leading[1:] &= ~(across[1:] & across[:-1])  # such a number takes one square
    right, size = glyphs.directions[turned], glyphs.sizes[turned][:, None]
    down = right[:, ::-1] * (-1, 1)
    is_across = across[turned][:, None]
    corner = glyphs.origins[turned] - ASCENT * size * down
    far = corner + size * (down + right)
    squares = np.concatenate([np.minimum(corner, far), np.maximum(corner, far)], axis=1)
    glyphs.boxes[turned] = np.where(is_across, glyphs.boxes[turned], squares)
    glyphs.origins[turned] = corner + np.where(is_across, 0, 0.5 - MIDDLE) * size * right
    glyphs.directions[turned], glyphs.advances[turned], glyphs.upright = down, size[:, 0], turned
