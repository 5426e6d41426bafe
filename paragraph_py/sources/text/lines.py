"""Group glyphs into lines of text, in reading order."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask
from paragraph_py.sources.text.bidi import logical_order, orient_brackets, rtl_share
from paragraph_py.sources.text.glyphs import Codes, Glyphs, as_codes, as_text, character_mask
from paragraph_py.sources.text.scripts import NON_JOINER, is_right_to_left, is_shaped, is_space
from paragraph_py.sources.text.spacing import WORD_GAP, find_drawn_spaces, find_word_starts

# Lengths are in ems.
BASELINE_TOLERANCE = 0.5  # between the baselines of two glyphs of one line
MAX_SCRIPT_SHIFT = 0.72  # the same for a touching superscript or subscript, in the larger size
TOUCHING_GAP = -0.8, 0.6  # the range of gaps at which two glyphs count as touching
MAX_BACKSTEP = 0.3  # a glyph that starts further behind the last is not simply the next letter
MIN_GUTTER = 1.2  # a wider gap separates table cells or columns
MIN_ADVANCE_SHARE = 0.3  # of a glyph's advance; a letter that starts sooner is drawn over it
MAX_INDENT = 4  # of a paragraph's first line
MIN_COSINE = 0.85  # between the directions of adjacent glyphs, since a line may follow a curve


def _chain_into_lines(glyphs: Glyphs) -> tuple[Mask, Floats]:
    """Return which glyphs start a line, in drawing order, and their positions along the lines."""
    along, below = glyphs.offsets(np.arange(len(glyphs) - 1), glyphs.origins[1:])
    sizes = glyphs.sizes
    smaller, larger = np.minimum(sizes[:-1], sizes[1:]), np.maximum(sizes[:-1], sizes[1:])
    # A letter may have both a superscript and a subscript.
    larger[1:] = np.maximum(larger[1:], sizes[:-2])
    gaps = (along - glyphs.advances[:-1]) / smaller
    touches = (gaps > TOUCHING_GAP[0]) & (gaps < TOUCHING_GAP[1])
    is_level = np.abs(below) < np.where(
        touches, MAX_SCRIPT_SHIFT * larger, BASELINE_TOLERANCE * smaller
    )
    cosines = (glyphs.directions[:-1] * glyphs.directions[1:]) @ (1, 1)
    continues = is_level & (cosines > np.where(touches, MIN_COSINE, 0.999))
    return np.append(True, ~continues), np.append(0, np.where(continues, along, 0)).cumsum()


def _sort_within_lines(
    glyphs: Glyphs, starts_line: Mask, positions: Floats, is_rtl: Mask
) -> Indices:
    """Return the order that sorts each line's unbroken stretches of glyphs by position.

    In a line that `is_rtl`, every glyph is sorted separately.
    """
    steps = np.diff(positions) / glyphs.sizes[1:]
    gaps = steps - glyphs.advances[:-1] / glyphs.sizes[1:]
    starts = starts_line | is_rtl | np.append(True, (steps < -MAX_BACKSTEP) | (gaps > WORD_GAP))
    firsts = starts.nonzero()[0]
    ranks = np.lexsort((positions[firsts], starts_line.cumsum()[firsts])).argsort()
    return ranks[starts.cumsum() - 1].argsort(kind="stable")


def _gaps_before(line: Glyphs, starts_line: Mask, positions: Floats) -> Floats:
    """Return the gap before each glyph, in ems, from the further end of the previous two."""
    ends = positions + line.advances
    ends[1:] = np.where(starts_line[1:], ends[1:], np.maximum(ends[1:], ends[:-1]))
    gaps = (positions[1:] - ends[:-1]) / np.maximum(line.sizes[1:], line.sizes[:-1])
    # Text that is drawn over other text does not run on from it.
    _, below = line.offsets(np.arange(len(gaps)), line.origins[1:])
    is_over = (np.diff(positions) < MIN_ADVANCE_SHARE * line.advances[:-1]) & (
        np.diff(line.runs) != 0
    )
    is_over &= (np.abs(below) < WORD_GAP * line.sizes[1:]) & ~character_mask(
        is_shaped, line.codes[1:]
    )
    gaps[is_over | (gaps < -MIN_GUTTER)] = 2 * WORD_GAP
    return np.where(starts_line, np.inf, np.append(0, gaps))


def _flush_right(line: Glyphs, starts_line: Mask) -> list[bool]:
    """Return whether each line's paragraph is ragged on the left, as right-to-left text is."""
    firsts = starts_line.nonzero()[0]
    along = (line.origins * line.directions).sum(axis=1)
    sides = [np.minimum.reduceat(along, firsts), np.maximum.reduceat(along + line.advances, firsts)]
    left, right = (np.abs(np.diff(sides)) / line.sizes[firsts[1:]]).tolist()
    flush = [False] * len(firsts)
    for n in reversed(range(len(left))):
        if right[n] < BASELINE_TOLERANCE and (left[n] > MAX_INDENT or flush[n + 1]):
            flush[n] = flush[n + 1] = True
    return [True] * len(flush) if 3 * sum(flush) > 2 * len(flush) else flush


def _logical_item_order(codes: Codes, flush_right: list[bool]) -> list[int]:
    """Return the reading order of items that are in visual order. A line feed starts each line."""
    text, order = as_text(codes), list[int]()
    share = max(rtl_share(text), 1 / 2 * all(flush_right))
    for line, is_flush in zip(text.split("\n")[1:], flush_right):
        start = len(order) + 1
        order += [start - 1, *(start + n for n in logical_order(line, share, is_flush))]
    return order


def lay_out_text(glyphs: Glyphs) -> tuple[str, Indices]:
    """Lay glyphs out as text, with a space between words, a tab at a gutter, and line feeds.

    Returns:
        The text, and each character's row in `glyphs`. A gap gets the row of a glyph beside it.
    """
    firsts = glyphs.starts_cluster.nonzero()[0]
    lengths = np.diff(firsts, append=len(glyphs))
    spaces = character_mask(is_space, glyphs.codes)
    blank = np.minimum.reduceat(spaces, firsts) if len(firsts) else firsts
    if blank.all():
        return "", np.zeros(0, np.intp)
    inked, lengths = firsts[~blank], lengths[~blank]
    line = glyphs[inked]
    starts_line, positions = _chain_into_lines(line)
    numbers, is_rtl = starts_line.cumsum() - 1, character_mask(is_right_to_left, line.codes)
    has_space, has_non_joiner = find_drawn_spaces(glyphs, inked, firsts[blank], numbers, positions)
    order = _sort_within_lines(
        line, starts_line, positions, (np.bincount(numbers, is_rtl) > 0)[numbers]
    )
    if (np.diff(order) < 0).any():
        line = line[order]
    gaps = _gaps_before(line, starts_line, positions[order])
    spaced = find_word_starts(line, gaps, has_space[order])
    kinds = [starts_line, spaced & (gaps > MIN_GUTTER), spaced, has_non_joiner[order]]
    before = np.select(kinds, as_codes(f"\n\t {NON_JOINER}"), 0)
    # An item is a cluster, or the gap before one.
    counts = 1 + (before > 0)
    items, is_gap = order.repeat(counts), np.ones(counts.sum(), np.bool_)
    is_gap[counts.cumsum() - 1] = False
    codes = glyphs.codes[inked[items]]
    codes[character_mask(is_space, codes)] = ord(" ")
    codes[is_gap] = before[before > 0]
    if is_rtl.any():
        logical = _logical_item_order(codes, _flush_right(line, starts_line))
        items, is_gap, codes = items[logical], is_gap[logical], codes[logical]
    counts = np.where(is_gap, 1, lengths[items])
    starts = counts.cumsum() - counts
    rows = (inked[items] - starts).repeat(counts) + np.arange(counts.sum())
    characters = glyphs.codes[rows]
    characters[character_mask(is_space, characters)] = ord(" ")
    characters[starts[is_gap]] = codes[is_gap]
    text = as_text(characters[1:])
    return orient_brackets(text) if is_rtl.any() else text, rows[1:]
