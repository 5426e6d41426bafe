"""Decide which gaps between glyphs separate words."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask
from paragraph_py.sources.text.glyphs import Glyphs, as_text, character_mask
from paragraph_py.sources.text.scripts import is_arabic, is_ideograph, is_right_to_left

# Lengths are in ems.
WORD_GAP = 0.14  # kerning adds less than this, and even a tight line's spaces are wider
IDEOGRAPH_GAP = 0.6  # justified Chinese and Japanese are spread by less
MIN_SPACE_WIDTH = 0.05  # a narrower space does not separate words
BASELINE_TOLERANCE = 0.5  # between a space's baseline and the next glyph's
# The widest letter-spacing: when spaces or wider gaps confirm it, and when nothing does.
MAX_TRACKING, MAX_PLAIN_TRACKING = 1.1, 0.3
MIN_TRACKED_LETTERS = 3  # in a row, to count as letter-spaced


def find_drawn_spaces(
    glyphs: Glyphs, inked: Indices, spaces: Indices, lines: Indices, positions: Floats
) -> tuple[Mask, Mask]:
    """Find the non-blank clusters that come just after a space glyph, along their line.

    Args:
        glyphs: of a page.
        inked: the first row of each cluster that is not blank.
        spaces: the first row of each blank cluster.
        lines: the line of each of `inked`.
        positions: how far along that line each lies.

    Returns:
        Two masks over `inked`: where the space separates words, and where it has no width and lies
        between Arabic letters, which is how fonts draw a zero-width non-joiner.
    """
    has_space, has_non_joiner = np.zeros((2, len(inked)), np.bool_)
    # A space is in the line of the glyph that is drawn before it, or else of the next.
    sides = (inked.searchsorted(spaces) - np.array([[1], [0]])).clip(0, len(inked) - 1)
    along, below = glyphs.offsets(inked[sides], glyphs.origins[spaces])
    side, own = np.abs(below).round(1).argmin(axis=0), np.arange(len(spaces))
    near, size = sides[side, own], glyphs.sizes[spaces]
    keys = positions + lines * (2 * np.ptp(positions) + 1e3)
    order, starts = keys.argsort(kind="stable"), keys[near] + along[side, own]
    ranks = keys[order].searchsorted(starts - MIN_SPACE_WIDTH * size)
    before, after = order[np.clip([ranks - 1, ranks], 0, len(inked) - 1)]
    space_width = (keys[after] - starts) / size
    is_beside = (np.abs(below[side, own]) < BASELINE_TOLERANCE * size) & (
        np.abs(space_width) < 2 * MAX_TRACKING
    )
    # The words of a scan's OCR layer may overlap, so that the next starts behind the space.
    following = inked[sides[1]]
    overlaps = (following > spaces) & (glyphs.runs[following] != glyphs.runs[spaces])
    overlaps &= (along[1] > MIN_SPACE_WIDTH * size) & (along[1] < BASELINE_TOLERANCE * size)
    overlaps &= (np.abs(below[1]) < MIN_SPACE_WIDTH * size) & ~character_mask(
        is_right_to_left, glyphs.codes[following]
    )
    separates = (glyphs.advances[spaces] > 0) & (
        overlaps | (is_beside & (space_width > MIN_SPACE_WIDTH))
    )
    has_space[np.where(overlaps, sides[1], after)[separates]] = True
    is_cursive = character_mask(is_arabic, glyphs.codes[inked[np.stack([before, after])]]).all(
        axis=0
    )
    has_non_joiner[after[is_beside & is_cursive & (space_width <= MIN_SPACE_WIDTH)]] = True
    return has_space, has_non_joiner & ~has_space


def _letter_spacing(letters: str, gaps: Floats, widths: Floats, spaces_are_explicit: bool) -> float:
    """Return the letter-spacing, in ems, of glyphs that all stand apart, or 0 if each is a word."""
    median_gap = float(np.sort(gaps)[(len(gaps) - 1) // 2])
    is_alphabet = len(letters) > MIN_TRACKED_LETTERS and list(letters) == sorted(set(letters))
    if 3 * sum(map(str.isalpha, letters)) < 2 * len(letters) or is_alphabet:
        return 0
    if spaces_are_explicit:  # the PDF has another way to separate words
        return median_gap if median_gap < MAX_TRACKING else 0
    # In a typewriter's font, a space is as wide as a letter.
    is_monospaced = np.abs(widths - median_gap).max() < MIN_SPACE_WIDTH
    is_even = np.count_nonzero(np.abs(gaps - median_gap) < WORD_GAP / 2) >= MIN_TRACKED_LETTERS
    has_words = gaps.max() > median_gap + WORD_GAP and len(letters) > 2 * MIN_TRACKED_LETTERS
    is_tracked = median_gap < MAX_PLAIN_TRACKING or (has_words and median_gap < MAX_TRACKING)
    return median_gap if is_even and is_tracked and not is_monospaced else 0


def find_word_starts(line: Glyphs, gaps: Floats, has_space: Mask) -> Mask:
    """Return a mask of the glyphs that start a word.

    Args:
        line: one glyph for each cluster, in order along the page's lines.
        gaps: in ems before each; infinite at a line's start.
        has_space: which have a drawn space before them.
    """
    draws_spaces = bool(has_space.any())
    ideographs = character_mask(is_ideograph, line.codes)
    beside = ideographs.astype(np.intp) + np.append(False, ideographs[:-1])
    # Word processors also open a gap between an ideograph and a Latin letter, and type the spaces.
    threshold = np.where(beside >= (1 if draws_spaces else 2), IDEOGRAPH_GAP, WORD_GAP)
    apart = np.append(gaps > MIN_SPACE_WIDTH, True)
    alone = apart[:-1] & apart[1:]
    continues = alone[1:] & alone[:-1] & (gaps[1:] < 3 * MAX_TRACKING) & (np.diff(line.fonts) == 0)
    edges = np.diff(continues, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
    for first, last in edges[edges[:, 1] - edges[:, 0] >= MIN_TRACKED_LETTERS - 1].tolist():
        inner, own = slice(first + 1, last + 1), slice(first, last + 1)
        if (
            len(spaceless_gaps := gaps[inner][~has_space[inner]]) >= MIN_TRACKED_LETTERS - 1
            and spaceless_gaps.max() > WORD_GAP
        ):
            widths = line.advances[own] / line.sizes[own]
            # PDFium invents no spaces within a run whose letter-spacing the PDF states.
            is_stated = (
                line.runs[first] == line.runs[last] and (np.diff(line.text_indices[own]) == 1).all()
            )
            letters = as_text(line.codes[own])
            threshold[inner] += _letter_spacing(
                letters, spaceless_gaps, widths, draws_spaces or bool(is_stated)
            )
    return has_space | (gaps > threshold)
