"""Accents, vowel signs and points that are glyphs of their own, and the letters that bear them."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from paragraph_py.geometry import Floats, Indices
from paragraph_py.sources.text.glyphs import Glyphs, as_codes, as_text, where
from paragraph_py.sources.text.scripts import is_mark, is_space

NEIGHBOURS = 8  # glyphs drawn before a mark, and after it, among which its letter is sought
REACH = 1.0  # ems from its letter's baseline, and from its sides, at most
INSIDE = 0.4  # of a letter's width from its middle: an accent that is further out is a character

# TeX draws these, which take room, and then steps back for the letter.
_COMBINING = str.maketrans(
    "`´ˊˋ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
    "\u0300\u0301\u0301\u0300\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b"
    "\u030c\u0327\u0328",
)
_DOTTED = str.maketrans("ıȷ", "ij")
# From India to Cambodia, signs are drawn in their order, but not always over their own letters.
_is_drawn_in_order = re.compile("[\u0900-\u109f\u1780-\u17ff\u3099\u309a\ufe00-\ufe0f]").match
# The vowel signs of Indian scripts that are drawn on the left of their consonants.
_ON_THE_LEFT = "[\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48]"
_CONSONANT = "(?=[\u0900-\u0d7f])\\w[\u093c\u09bc\u0a3c]?"
_VIRAMA = "[\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d]"
_LEFT_VOWEL = re.compile(f"({_ON_THE_LEFT})((?:{_CONSONANT}{_VIRAMA})*{_CONSONANT})")
STARTING_SHARE = 0.1  # of those vowels: with more at a word's start, they are in the drawn order


def with_vowels_in_order(words: str) -> str:
    """Put each vowel after its consonants, if a page's words, one to a line, have it before."""
    places = [found.start() for found in _LEFT_VOWEL.finditer(words)]
    starting = sum(not place or words[place - 1] == "\n" for place in places)
    return _LEFT_VOWEL.sub(r"\2\1", words) if starting > STARTING_SHARE * len(places) else words


def _is_accent(character: str) -> bool:
    return ord(character) in _COMBINING


def with_marks_attached(glyphs: Glyphs, ink_boxes: Callable[[Indices], Floats]) -> Glyphs:
    """Move each mark to the end of its letter's cluster. `ink_boxes` takes PDFium's places."""
    marks, accents = where(is_mark, glyphs.codes), where(_is_accent, glyphs.codes)
    is_loose = glyphs.leading & (marks | accents)
    rows = is_loose.nonzero()[0]
    if not len(rows):
        return glyphs
    letters = (glyphs.leading & ~is_loose & ~where(is_space, glyphs.codes)).nonzero()[0]
    if not len(letters):
        return glyphs
    steps = np.arange(-NEIGHBOURS, NEIGHBOURS)
    near = letters[(letters.searchsorted(rows)[:, None] + steps).clip(0, len(letters) - 1)]
    ink = ink_boxes(glyphs.places[rows])
    along, below = glyphs.offsets(near, (ink[:, None, :2] + ink[:, None, 2:]) / 2)
    width, size = glyphs.advances[near], glyphs.sizes[near]
    off_middle = np.abs(along - width / 2)
    # A mark belongs to the letter that it is over, and of several, to the one that it is most over.
    costs = np.maximum(off_middle - width / 2, 0) / size + off_middle / size / 100
    in_order = where(_is_drawn_in_order, glyphs.codes[rows])[:, None] & (steps == -1)
    fits = (costs < REACH) & (np.abs(below / size + 0.35) < REACH)
    is_letter = where(str.isalpha, glyphs.codes[near])
    fits &= marks[rows, None] | (is_letter & (off_middle < INSIDE * width))
    costs = np.where(fits, costs - REACH * in_order, np.inf)
    found = fits.any(axis=1)
    rows, bases = rows[found], near[found, costs[found].argmin(axis=1)]
    # A font may give a mark's meaning to a glyph that takes room.
    spacing = where(_is_drawn_in_order, glyphs.codes[rows])
    ends = glyphs.offsets(bases, glyphs.origins[rows])[0] + glyphs.advances[rows]
    np.maximum.at(glyphs.advances, bases[spacing], ends[spacing])
    glyphs.codes[rows] = as_codes(as_text(glyphs.codes[rows]).translate(_COMBINING))
    glyphs.codes[bases] = as_codes(as_text(glyphs.codes[bases]).translate(_DOTTED))
    clusters = glyphs.clusters
    keys = 2 * np.arange(clusters[-1] + 1)
    keys[clusters[rows]] = 2 * clusters[bases] + 1
    glyphs.leading[rows] = False
    return glyphs[keys[clusters].argsort(kind="stable")]
