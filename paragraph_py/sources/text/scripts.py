"""Character classes, by writing system, that the steps from glyphs to words treat differently."""

from __future__ import annotations

import re
import unicodedata

UNKNOWN = "\ufffd"  # stands for a glyph whose character the PDF does not give
HIDDEN = "\x1f"  # stands for an invisible character; it counts as a space
SOFT_HYPHEN = "\xad"
NON_JOINER = "\u200c"
# Chinese and Japanese, with their punctuation, as the inside of a character class.
IDEOGRAPHS = (
    "\u2e80-\u2fdf\u3001-\u312f\u3190-\u9fff\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe4f\uff01-\uffdc"
    "\U00020000-\U000323af"
)

is_ideograph = re.compile(f"[{IDEOGRAPHS}]").match
is_full_width = re.compile(f"[{IDEOGRAPHS}\u3000\uac00-\ud7a3]").match  # with Hangul
is_right_to_left = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]").match
# In the scripts from Arabic to Khmer, a letter has several glyphs, which may overlap their
# neighbours.
is_shaped = re.compile("[\u0600-\u109f\u1780-\u17ff\ufb50-\ufdff\ufe70-\ufefc]").match
is_arabic = re.compile("[\u0620-\u064a\u066e-\u06d3\ufb50-\ufdff\ufe70-\ufefc]").match


def is_combining_mark(character: str) -> bool:
    """Return whether a character is drawn over or under another, and has no width."""
    return unicodedata.category(character) in ("Mn", "Me")


def is_space(character: str) -> bool:
    """Return whether a character is whitespace that separates words."""
    return character in "\t\n\r" or unicodedata.category(character)[0] == "Z"
