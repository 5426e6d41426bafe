"""Attach accents, vowel signs and points that are separate glyphs to their base letters."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from paragraph_py.geometry import Floats, Indices
from paragraph_py.sources.text.glyphs import Glyphs, as_codes, as_text, character_mask
from paragraph_py.sources.text.scripts import is_combining_mark, is_space

NEIGHBOURS = 8  # letters searched on each side of a mark, in drawing order, for its base
MAX_DISTANCE = 1.0  # ems from the base letter's baseline, and from its sides
MAX_ACCENT_OFFSET = 0.4  # letter widths from the centre; further out, it is a character of its own

# Spacing accents to combining ones. TeX draws a spacing accent, then steps back for the letter.
_COMBINING = str.maketrans(
    "`´ˊˋ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
    "\u0300\u0301\u0301\u0300\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b"
    "\u030c\u0327\u0328",
)
_DOTTED = str.maketrans("ıȷ", "ij")
# From Devanagari to Khmer, signs are drawn in logical order, but not always over their own letters.
_is_drawn_in_order = re.compile("[\u0900-\u109f\u1780-\u17ff\u3099\u309a\ufe00-\ufe0f]").match
# The vowel signs of Indian scripts that are drawn on the left of their consonants.
_PRE_BASE_VOWEL = "[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48]"
_CONSONANT = "(?=[\u0900-\u0d7f])\\w[\u093c\u09bc\u0a3c]?"
_VIRAMA = "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d]"
_LEFT_VOWEL = re.compile(f"({_PRE_BASE_VOWEL})((?:{_CONSONANT}{_VIRAMA})*{_CONSONANT})")
MAX_WORD_INITIAL_SHARE = 0.1  # of those vowels; if more start a word, they are in visual order


def reorder_vowel_signs(words: str) -> str:
    """Move pre-base vowels after their consonants, if a page has them in visual order.

    `words` is the page's words, one to a line.
    """
    offsets = [found.start() for found in _LEFT_VOWEL.finditer(words)]
    word_initial = sum(not offset or words[offset - 1] == "\n" for offset in offsets)
    is_visual_order = word_initial > MAX_WORD_INITIAL_SHARE * len(offsets)
    return _LEFT_VOWEL.sub(r"\2\1", words) if is_visual_order else words


def _is_accent(character: str) -> bool:
    return ord(character) in _COMBINING


def attach_marks(glyphs: Glyphs, ink_boxes: Callable[[Indices], Floats]) -> Glyphs:
    """Move each mark to the end of its base's cluster. `ink_boxes` takes `text_indices`."""
    marks = character_mask(is_combining_mark, glyphs.codes)
    accents = character_mask(_is_accent, glyphs.codes)
    is_detached = glyphs.starts_cluster & (marks | accents)
    rows = is_detached.nonzero()[0]
    if not len(rows):
        return glyphs
    is_base = glyphs.starts_cluster & ~is_detached & ~character_mask(is_space, glyphs.codes)
    letters = is_base.nonzero()[0]
    if not len(letters):
        return glyphs
    steps = np.arange(-NEIGHBOURS, NEIGHBOURS)
    near = letters[(letters.searchsorted(rows)[:, None] + steps).clip(0, len(letters) - 1)]
    ink = ink_boxes(glyphs.text_indices[rows])
    along, below = glyphs.offsets(near, (ink[:, None, :2] + ink[:, None, 2:]) / 2)
    width, size = glyphs.advances[near], glyphs.sizes[near]
    off_middle = np.abs(along - width / 2)
    # A mark belongs to the letter beneath it. Of several, the one whose centre is nearest wins.
    costs = np.maximum(off_middle - width / 2, 0) / size + off_middle / size / 100
    in_order = character_mask(_is_drawn_in_order, glyphs.codes[rows])[:, None] & (steps == -1)
    fits = (costs < MAX_DISTANCE) & (np.abs(below / size + 0.35) < MAX_DISTANCE)
    is_letter = character_mask(str.isalpha, glyphs.codes[near])
    fits &= marks[rows, None] | (is_letter & (off_middle < MAX_ACCENT_OFFSET * width))
    costs = np.where(fits, costs - MAX_DISTANCE * in_order, np.inf)
    found = fits.any(axis=1)
    rows, bases = rows[found], near[found, costs[found].argmin(axis=1)]
    # A font may map a glyph that has a width to a combining mark.
    spacing = character_mask(_is_drawn_in_order, glyphs.codes[rows])
    ends = glyphs.offsets(bases, glyphs.origins[rows])[0] + glyphs.advances[rows]
    np.maximum.at(glyphs.advances, bases[spacing], ends[spacing])
    glyphs.codes[rows] = as_codes(as_text(glyphs.codes[rows]).translate(_COMBINING))
    glyphs.codes[bases] = as_codes(as_text(glyphs.codes[bases]).translate(_DOTTED))
    clusters = glyphs.clusters
    keys = 2 * np.arange(clusters[-1] + 1)
    keys[clusters[rows]] = 2 * clusters[bases] + 1
    glyphs.starts_cluster[rows] = False
    return glyphs[keys[clusters].argsort(kind="stable")]
