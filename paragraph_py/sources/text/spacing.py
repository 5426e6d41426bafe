"""Which gaps between glyphs part words."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask
from paragraph_py.sources.text.glyphs import Glyphs, as_text, where
from paragraph_py.sources.text.scripts import is_arabic, is_ideograph, is_right_to_left

# Lengths are in ems.
WORD_GAP = 0.14  # kerning opens less than this, and a tight line's spaces more
IDEOGRAPH_GAP = 0.6  # justified Chinese and Japanese are spread by less
ROOM = 0.05  # a space that takes less parts nothing
LEVEL = 0.5  # from a space's baseline to that of the glyph after it, at most
# Letter-spacing, at most: where spaces or wider gaps show that it is that, and where none do.
TRACKING, PLAIN_TRACKING = 1.1, 0.3
TRACKED = 3  # letters in a row, at least


def drawn_spaces(
    glyphs: Glyphs, inked: Indices, spaces: Indices, lines: Indices, places: Floats
) -> tuple[Mask, Mask]:
    """Which of the `inked` clusters have a drawn space just behind them, along their line.

    Args:
        glyphs: of a page.
        inked: the first row of each cluster that is not blank.
        spaces: that of each that is.
        lines: the line of each of `inked`.
        places: how far along that line each lies.

    Returns:
        Those where it parts words; and those where it takes no room between Arabic letters, which
        is how fonts draw what keeps two letters from joining.
    """
    parted, unjoined = np.zeros((2, len(inked)), np.bool_)
    # A space is in the line of the glyph that is drawn before it, or else of the next.
    sides = (inked.searchsorted(spaces) - np.array([[1], [0]])).clip(0, len(inked) - 1)
    along, below = glyphs.offsets(inked[sides], glyphs.origins[spaces])
    side, own = np.abs(below).round(1).argmin(axis=0), np.arange(len(spaces))
    near, size = sides[side, own], glyphs.sizes[spaces]
    keys = places + lines * (2 * np.ptp(places) + 1e3)
    order, starts = keys.argsort(kind="stable"), keys[near] + along[side, own]
    ranks = keys[order].searchsorted(starts - ROOM * size)
    before, after = order[np.clip([ranks - 1, ranks], 0, len(inked) - 1)]
    room = (keys[after] - starts) / size
    is_beside = (np.abs(below[side, own]) < LEVEL * size) & (np.abs(room) < 2 * TRACKING)
    # The words of a scan's OCR layer may overlap, so that the next starts behind the space.
    following = inked[sides[1]]
    overlaps = (following > spaces) & (glyphs.runs[following] != glyphs.runs[spaces])
    overlaps &= (along[1] > ROOM * size) & (along[1] < LEVEL * size)
    overlaps &= (np.abs(below[1]) < ROOM * size) & ~where(is_right_to_left, glyphs.codes[following])
    parts = (glyphs.advances[spaces] > 0) & (overlaps | (is_beside & (room > ROOM)))
    parted[np.where(overlaps, sides[1], after)[parts]] = True
    is_cursive = where(is_arabic, glyphs.codes[inked[np.stack([before, after])]]).all(axis=0)
    unjoined[after[is_beside & is_cursive & (room <= ROOM)]] = True
    return parted, unjoined & ~parted


def _tracking(letters: str, gaps: Floats, widths: Floats, are_no_spaces: bool) -> float:
    """The letter-spacing of a row of glyphs that all stand apart, or 0 if each is a word."""
    usual = float(np.sort(gaps)[(len(gaps) - 1) // 2])
    is_alphabet = len(letters) > TRACKED and list(letters) == sorted(set(letters))
    if 3 * sum(map(str.isalpha, letters)) < 2 * len(letters) or is_alphabet:
        return 0
    if are_no_spaces:  # the PDF has another way to part words
        return usual if usual < TRACKING else 0
    # In a typewriter's font, a space is as wide as a letter.
    is_typed = np.abs(widths - usual).max() < ROOM
    is_even = np.count_nonzero(np.abs(gaps - usual) < WORD_GAP / 2) >= TRACKED
    has_words = gaps.max() > usual + WORD_GAP and len(letters) > 2 * TRACKED
    is_tracked = usual < PLAIN_TRACKING or (has_words and usual < TRACKING)
    return usual if is_even and is_tracked and not is_typed else 0


def word_gaps(line: Glyphs, gaps: Floats, parted: Mask) -> Mask:
    """Decide which glyphs start a word.

    Args:
        line: one glyph for each cluster, in order along the page's lines.
        gaps: in ems before each; infinite at a line's start.
        parted: which have a drawn space before them.
    """
    draws_spaces = bool(parted.any())
    ideographs = where(is_ideograph, line.codes)
    beside = ideographs.astype(np.intp) + np.append(False, ideographs[:-1])
    # Word processors also open a gap between an ideograph and a Latin letter, and type the spaces.
    needed = np.where(beside >= (1 if draws_spaces else 2), IDEOGRAPH_GAP, WORD_GAP)
    apart = np.append(gaps > ROOM, True)
    alone = apart[:-1] & apart[1:]
    goes_on = alone[1:] & alone[:-1] & (gaps[1:] < 3 * TRACKING) & (np.diff(line.fonts) == 0)
    edges = np.diff(goes_on, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
    for first, last in edges[edges[:, 1] - edges[:, 0] >= TRACKED - 1].tolist():
        inner, own = slice(first + 1, last + 1), slice(first, last + 1)
        if len(bare := gaps[inner][~parted[inner]]) >= TRACKED - 1 and bare.max() > WORD_GAP:
            widths = line.advances[own] / line.sizes[own]
            # PDFium makes up no spaces in a run whose letter-spacing the PDF states.
            is_stated = (
                line.runs[first] == line.runs[last] and (np.diff(line.places[own]) == 1).all()
            )
            letters = as_text(line.codes[own])
            needed[inner] += _tracking(letters, bare, widths, draws_spaces or bool(is_stated))
    return parted | (gaps > needed)
