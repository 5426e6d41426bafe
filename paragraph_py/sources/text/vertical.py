"""Detect vertical writing: upright glyphs stacked in columns that run down the page."""

from __future__ import annotations

import numpy as np

from paragraph_py.sources.text.glyphs import Glyphs, character_mask
from paragraph_py.sources.text.scripts import is_full_width, is_space

MIN_COSINE = 0.99  # between the directions of two glyphs of one column
# Lengths are in ems.
ASCENT = 0.88  # of a Chinese or Japanese glyph's square, above its baseline
MIDDLE = ASCENT - 0.5  # of that square, and of Latin letters that lie on their side in a column
MAX_SIDEWAYS_SHIFT = 0.35  # between stacked glyphs, since a narrow one is centred in its column
STEP_RANGE = 0.4, 1.15  # from one glyph down to the next; horizontal lines lie further apart
MAX_SPACED_STEP = 2.1  # the same, in a column that is long or is already certain
MIN_COLUMN_GLYPHS = 4  # this many one-character lines in a row are a column
MAX_INSET_GLYPHS = 3  # in a number that is set horizontally within a column


def orient_vertical_text(glyphs: Glyphs) -> None:
    """Point the glyphs of vertical columns downwards, and give them square boxes, in place."""
    inked = ~character_mask(is_space, glyphs.codes[glyphs.starts_cluster])
    rows = glyphs.starts_cluster.nonzero()[0][inked]
    full_width = character_mask(is_full_width, glyphs.codes[rows])
    same_run = np.diff(glyphs.runs[rows]) == 0
    size = glyphs.sizes[rows[:-1]]
    along, below = (each / size for each in glyphs.offsets(rows[:-1], glyphs.origins[rows[1:]]))
    parallel = (glyphs.directions[rows[:-1]] * glyphs.directions[rows[1:]]) @ (1, 1) > MIN_COSINE
    stacked = parallel & (np.abs(along) < MAX_SIDEWAYS_SHIFT) & (below > STEP_RANGE[0])
    if not (stacked & (same_run | full_width[:-1])).any():
        return
    beside = parallel & (np.abs(below) < MAX_SIDEWAYS_SHIFT)
    beside &= (along > MAX_SIDEWAYS_SHIFT) & (along < MAX_SPACED_STEP)
    alone = ~(np.append(beside, False) | np.append(False, beside))
    is_possible = stacked & (below < MAX_SPACED_STEP) & alone[:-1] & alone[1:]
    is_possible &= full_width[:-1] | full_width[1:]
    # Only a vertical font moves down within a run.
    is_certain = (stacked & same_run) | (is_possible & (below < STEP_RANGE[1]))
    chains = np.append(0, (~(is_possible | is_certain)).cumsum())
    is_column = (np.bincount(chains[:-1], is_certain, chains[-1] + 1) > 0) | (
        np.bincount(chains) >= MIN_COLUMN_GLYPHS
    )
    in_column = is_column[chains]
    if not in_column.any():
        return
    # Whatever lies in a column's path is part of it: a number set across it, or a lone glyph.
    numbers = np.arange(len(rows))
    before = np.maximum.accumulate(np.where(in_column, numbers, 0))
    after = np.minimum.accumulate(np.where(in_column, numbers, len(rows) - 1)[::-1])[::-1]
    inset = np.zeros(len(rows), np.bool_)
    for near in (before, after):
        aside, down = glyphs.offsets(rows[near], glyphs.origins[rows])
        size, count = glyphs.sizes[rows[near]], np.abs(numbers - near)
        is_level = (glyphs.directions[rows] * glyphs.directions[rows[near]]).sum(
            axis=1
        ) > MIN_COSINE
        reach = MAX_SPACED_STEP * count * size
        is_in_way = (np.abs(aside / size - MAX_SIDEWAYS_SHIFT) < 2 * MAX_SIDEWAYS_SHIFT) & (
            np.abs(down) < reach
        )
        is_short = alone | (
            ~full_width & (count <= MAX_INSET_GLYPHS) & (after - before <= MAX_INSET_GLYPHS + 1)
        )
        inset |= in_column[near] & is_level & is_in_way & is_short
    states = np.zeros((2, len(inked)), np.bool_)
    states[:, inked] = in_column | inset, inset & ~in_column & ~alone
    turned, across = states[:, glyphs.clusters]
    glyphs.starts_cluster[1:] &= ~(across[1:] & across[:-1])  # such a number takes one square
    right, size = glyphs.directions[turned], glyphs.sizes[turned][:, None]
    down = right[:, ::-1] * (-1, 1)
    is_across = across[turned][:, None]
    corner = glyphs.origins[turned] - ASCENT * size * down
    far = corner + size * (down + right)
    squares = np.concatenate([np.minimum(corner, far), np.maximum(corner, far)], axis=1)
    glyphs.boxes[turned] = np.where(is_across, glyphs.boxes[turned], squares)
    glyphs.origins[turned] = corner + np.where(is_across, 0, 0.5 - MIDDLE) * size * right
    glyphs.directions[turned] = down
    glyphs.advances[turned] = size[:, 0]
    glyphs.is_vertical = turned
