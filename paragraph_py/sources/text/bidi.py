"""Reorder a line's glyphs from visual order to logical (reading) order.

PDFs draw Arabic and Hebrew in any order, and PDFium corrects only runs of letters. This applies the
main rules of Unicode's bidirectional algorithm in reverse, from the glyphs' positions.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from paragraph_py.sources.text.scripts import NON_JOINER, UNKNOWN, is_right_to_left

MOSTLY_RTL = 2 / 3  # of a page's letters; above this, even a line that starts in Latin is RTL
PARTLY_RTL = 1 / 4  # of a page's letters; below this, being flush right says nothing of direction

# One character per class: RTL and LTR letters, digits, number separators and number terminators.
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}
# In Arabic a per cent sign lies on the left of its number, and is still read after it.
_CLASS_OVERRIDES = {NON_JOINER: "R", "%": "p", "٪": "p"}
_NUMBER = "%*9(?:,?9)*[%p]*"
_OPENING, _CLOSING = "([{«‹", ")]}»›"
_PUNCTUATION = ".,:;!?،؛؟"
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")


@lru_cache(4096)
def _bidi_class(character: str) -> str:
    kind = unicodedata.bidirectional(character)
    return _CLASS_OVERRIDES.get(character) or _CLASSES.get(kind, " ")


def rtl_share(text: str) -> float:
    """Return the share of a text's letters that belong to a right-to-left script."""
    return sum(map(bool, map(is_right_to_left, text))) / max(sum(map(str.isalpha, text)), 1)


def _is_rtl_line(line: str, classes: str, page_share: float, is_flush_right: bool) -> bool:
    """Return whether a line's base direction is right to left.

    The paragraph's or the page's direction decides if it is clear. Otherwise the line's first and
    last letters do, and then its majority.
    """
    is_in_paragraph = is_flush_right and page_share > PARTLY_RTL
    if "R" not in classes:  # only punctuation at its left shows that a Latin line ends there
        return is_in_paragraph and line[0] in _PUNCTUATION and line[-1] not in ".!?"
    letters = re.sub("[^LR]", "", classes)
    if line[-1] in ".!?؟" and line[0] not in _PUNCTUATION and classes[-2:-1] == "R":
        return False  # no line starts with a full stop, so the direction was left unset
    if is_in_paragraph or page_share > MOSTLY_RTL:
        return True
    if letters[0] == letters[-1]:
        return letters[0] == "R"
    return page_share > 1 / 2 or 2 * letters.count("R") >= len(letters)


def _reverse_matches(order: list[int], pattern: str, classes: str) -> None:
    for run in re.finditer(pattern, classes):
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]


def _orient_bracket(bracket: re.Match[str]) -> str:
    """Return a bracket that faces what it encloses.

    PDFs differ on whether a mirrored bracket is encoded by its shape or by its meaning.
    """
    before = bracket.string[bracket.start() - 1 : bracket.start()]
    after = bracket.string[bracket.end() : bracket.end() + 1]
    pair = (_OPENING + _CLOSING).index(bracket[0]) % len(_OPENING)
    if after.strip() and after not in _PUNCTUATION and not before.strip():
        return _OPENING[pair]
    closes = is_right_to_left(before) or before.isdigit() or before == UNKNOWN
    if (closes and not after.isalnum()) or (before.strip() and not after.strip()):
        return _CLOSING[pair]
    return bracket[0]


def orient_brackets(text: str) -> str:
    """Turn brackets to face what they enclose, in lines that have right-to-left text."""
    return "\n".join(
        _BRACKET.sub(_orient_bracket, line) if any(map(is_right_to_left, line)) else line
        for line in text.split("\n")
    )


def logical_order(line: str, page_share: float, is_flush_right: bool) -> list[int]:
    """Return the indices of a line's characters in reading order.

    Args:
        line: the characters as they lie, from left to right.
        page_share: the page's `rtl_share`.
        is_flush_right: whether the line's paragraph is aligned on the right.
    """
    classes = "".join(map(_bidi_class, line))
    order = list(range(len(line)))
    if _is_rtl_line(line, classes, page_share, is_flush_right):
        _reverse_matches(order, f"(?:{_NUMBER})?L(?:[^R]*L)?(?:[ ,]?{_NUMBER})?|{_NUMBER}", classes)
        return order[::-1]
    for run in re.finditer("R(?:[^L]*R)?", classes):
        part = order[run.start() : run.end()]
        _reverse_matches(part, _NUMBER, run[0])
        order[run.start() : run.end()] = part[::-1]
    return order
