"""From glyphs to lines of text, in the order in which they are read."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask
from paragraph_py.sources.text.bidi import facing, leftward_share, logical_order
from paragraph_py.sources.text.glyphs import Codes, Glyphs, as_codes, as_text, where
from paragraph_py.sources.text.scripts import NON_JOINER, is_right_to_left, is_shaped, is_space
from paragraph_py.sources.text.spacing import WORD_GAP, drawn_spaces, word_gaps

# Lengths are in ems.
LEVEL = 0.5  # between the baselines of two glyphs of a line
RAISED = 0.72  # the same, of the larger, where they touch: a superscript, or a subscript after it
TOUCHING = -0.8, 0.6  # the gap between such glyphs
BACKWARDS = 0.3  # a glyph that starts this far behind the last is not simply the next letter
GUTTER = 1.2  # a wider gap parts the cells of a table, or columns
OVERPRINT = 0.3  # of a glyph's advance: a letter that starts no further on is drawn over it
INDENT = 4  # more than a paragraph's first line has
STRAIGHT = 0.85  # the cosine of the turn between two glyphs of a line, which may follow a curve


def _chained(glyphs: Glyphs) -> tuple[Mask, Floats]:
    """Which glyphs start a line, as they are drawn, and how far along its line each lies."""
    along, below = glyphs.offsets(np.arange(len(glyphs) - 1), glyphs.origins[1:])
    sizes = glyphs.sizes
    smaller, larger = np.minimum(sizes[:-1], sizes[1:]), np.maximum(sizes[:-1], sizes[1:])
    larger[1:] = np.maximum(larger[1:], sizes[:-2])  # the letter that bears both scripts
    gaps = (along - glyphs.advances[:-1]) / smaller
    touches = (gaps > TOUCHING[0]) & (gaps < TOUCHING[1])
    is_level = np.abs(below) < np.where(touches, RAISED * larger, LEVEL * smaller)
    cosines = (glyphs.directions[:-1] * glyphs.directions[1:]) @ (1, 1)
    goes_on = is_level & (cosines > np.where(touches, STRAIGHT, 0.999))
    return np.append(True, ~goes_on), np.append(0, np.where(goes_on, along, 0)).cumsum()


def _along_lines(glyphs: Glyphs, starts_line: Mask, places: Floats, leftward: Mask) -> Indices:
    """Sort each line's unbroken stretches of glyphs. In a `leftward` line, each glyph is one."""
    steps = np.diff(places) / glyphs.sizes[1:]
    gaps = steps - glyphs.advances[:-1] / glyphs.sizes[1:]
    starts = starts_line | leftward | np.append(True, (steps < -BACKWARDS) | (gaps > WORD_GAP))
    firsts = starts.nonzero()[0]
    ranks = np.lexsort((places[firsts], starts_line.cumsum()[firsts])).argsort()
    return ranks[starts.cumsum() - 1].argsort(kind="stable")


def _gaps(line: Glyphs, starts_line: Mask, places: Floats) -> Floats:
    """In ems before each glyph, from the furthest that the last two reach."""
    ends = places + line.advances
    ends[1:] = np.where(starts_line[1:], ends[1:], np.maximum(ends[1:], ends[:-1]))
    gaps = (places[1:] - ends[:-1]) / np.maximum(line.sizes[1:], line.sizes[:-1])
    # Text that is drawn over other text does not run on from it.
    _, below = line.offsets(np.arange(len(gaps)), line.origins[1:])
    is_over = (np.diff(places) < OVERPRINT * line.advances[:-1]) & (np.diff(line.runs) != 0)
    is_over &= (np.abs(below) < WORD_GAP * line.sizes[1:]) & ~where(is_shaped, line.codes[1:])
    gaps[is_over | (gaps < -GUTTER)] = 2 * WORD_GAP
    return np.where(starts_line, np.inf, np.append(0, gaps))


def _flush_right(line: Glyphs, starts_line: Mask) -> list[bool]:
    """For each line, whether its paragraph is ragged on the left, as right-to-left text is."""
    firsts = starts_line.nonzero()[0]
    along = (line.origins * line.directions).sum(axis=1)
    sides = [np.minimum.reduceat(along, firsts), np.maximum.reduceat(along + line.advances, firsts)]
    left, right = (np.abs(np.diff(sides)) / line.sizes[firsts[1:]]).tolist()
    flush = [False] * len(firsts)
    for n in reversed(range(len(left))):
        if right[n] < LEVEL and (left[n] > INDENT or flush[n + 1]):
            flush[n] = flush[n + 1] = True
    return [True] * len(flush) if 3 * sum(flush) > 2 * len(flush) else flush


def _read_leftwards(codes: Codes, flush_right: list[bool]) -> list[int]:
    """Put the items of each line in logical order. A line feed comes before each line."""
    text, order = as_text(codes), list[int]()
    share = max(leftward_share(text), 1 / 2 * all(flush_right))
    for line, is_flush in zip(text.split("\n")[1:], flush_right):
        start = len(order) + 1
        order += [start - 1, *(start + n for n in logical_order(line, share, is_flush))]
    return order


def in_lines(glyphs: Glyphs) -> tuple[str, Indices]:
    """Lay glyphs out as text, with a space between words, a tab at a gutter, and line feeds.

    Returns:
        The text, and the glyph of each of its characters; for a gap, one beside it.
    """
    firsts = glyphs.leading.nonzero()[0]
    lengths = np.diff(firsts, append=len(glyphs))
    blank = np.minimum.reduceat(where(is_space, glyphs.codes), firsts) if len(firsts) else firsts
    if blank.all():
        return "", np.zeros(0, np.intp)
    inked, lengths = firsts[~blank], lengths[~blank]
    line = glyphs[inked]
    starts_line, places = _chained(line)
    numbers, leftward = starts_line.cumsum() - 1, where(is_right_to_left, line.codes)
    parted, unjoined = drawn_spaces(glyphs, inked, firsts[blank], numbers, places)
    order = _along_lines(line, starts_line, places, (np.bincount(numbers, leftward) > 0)[numbers])
    if (np.diff(order) < 0).any():
        line = line[order]
    gaps = _gaps(line, starts_line, places[order])
    spaced = word_gaps(line, gaps, parted[order])
    kinds = [starts_line, spaced & (gaps > GUTTER), spaced, unjoined[order]]
    before = np.select(kinds, as_codes(f"\n\t {NON_JOINER}"), 0)
    # An item is a cluster, or the gap before one.
    counts = 1 + (before > 0)
    items, is_gap = order.repeat(counts), np.ones(counts.sum(), np.bool_)
    is_gap[counts.cumsum() - 1] = False
    codes = glyphs.codes[inked[items]]
    codes[where(is_space, codes)] = ord(" ")
    codes[is_gap] = before[before > 0]
    if leftward.any():
        logical = _read_leftwards(codes, _flush_right(line, starts_line))
        items, is_gap, codes = items[logical], is_gap[logical], codes[logical]
    counts = np.where(is_gap, 1, lengths[items])
    starts = counts.cumsum() - counts
    rows = (inked[items] - starts).repeat(counts) + np.arange(counts.sum())
    spelt = glyphs.codes[rows]
    spelt[where(is_space, spelt)] = ord(" ")
    spelt[starts[is_gap]] = codes[is_gap]
    text = as_text(spelt[1:])
    return facing(text) if leftward.any() else text, rows[1:]
