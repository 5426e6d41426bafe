"""From glyphs as they lie on a line to the order in which they are read.

PDFs draw Arabic and Hebrew in any order, and PDFium mends only runs of letters. This runs the main
rules of Unicode's bidirectional algorithm backwards, from the glyphs' places.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from paragraph_py.sources.text.scripts import NON_JOINER, UNKNOWN, is_right_to_left

CLEARLY = 2 / 3  # of a page's letters: then even a line that starts in Latin runs leftwards
MIXED = 1 / 4  # of them: with fewer, lines that are flush right are only set so

# Right-to-left and left-to-right letters, digits, what joins digits, and what ends them.
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}
# In Arabic a per cent sign lies on the left of its number, and is still read after it.
_OWN_CLASSES = {NON_JOINER: "R", "%": "p", "٪": "p"}
_NUMBER = "%*9(?:,?9)*[%p]*"
_OPENING, _CLOSING = "([{«‹", ")]}»›"
_STOPS = ".,:;!?،؛؟"
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")


@lru_cache(4096)
def _class_of(character: str) -> str:
    kind = unicodedata.bidirectional(character)
    return _OWN_CLASSES.get(character) or _CLASSES.get(kind, " ")


def leftward_share(text: str) -> float:
    """The share of a text's letters that are of a right-to-left script."""
    return sum(map(bool, map(is_right_to_left, text))) / max(sum(map(str.isalpha, text)), 1)


def _runs_leftwards(line: str, classes: str, page_share: float, is_flush_right: bool) -> bool:
    """A line's direction: its paragraph's or its page's if clear, or that of its ends or bulk."""
    is_in_paragraph = is_flush_right and page_share > MIXED
    if "R" not in classes:  # only a stop at its left shows that a line of Latin ends there
        return is_in_paragraph and line[0] in _STOPS and line[-1] not in ".!?"
    letters = re.sub("[^LR]", "", classes)
    if line[-1] in ".!?؟" and line[0] not in _STOPS and classes[-2:-1] == "R":
        return False  # no line starts with a stop, so its author left the direction unset
    if is_in_paragraph or page_share > CLEARLY:
        return True
    if letters[0] == letters[-1]:
        return letters[0] == "R"
    return page_share > 1 / 2 or 2 * letters.count("R") >= len(letters)


def _reverse(order: list[int], pattern: str, classes: str) -> None:
    for run in re.finditer(pattern, classes):
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]


def _facing(bracket: re.Match[str]) -> str:
    """PDFs differ on whether a mirrored bracket is named by its look or by its meaning."""
    before = bracket.string[bracket.start() - 1 : bracket.start()]
    after = bracket.string[bracket.end() : bracket.end() + 1]
    pair = (_OPENING + _CLOSING).index(bracket[0]) % len(_OPENING)
    if after.strip() and after not in _STOPS and not before.strip():
        return _OPENING[pair]
    closes = is_right_to_left(before) or before.isdigit() or before == UNKNOWN
    if (closes and not after.isalnum()) or (before.strip() and not after.strip()):
        return _CLOSING[pair]
    return bracket[0]


def facing(text: str) -> str:
    """Turn the brackets of lines that hold right-to-left text towards what they enclose."""
    return "\n".join(
        _BRACKET.sub(_facing, line) if any(map(is_right_to_left, line)) else line
        for line in text.split("\n")
    )


def logical_order(line: str, page_share: float, is_flush_right: bool) -> list[int]:
    """The order in which to read a line, given from left to right, and its page's share."""
    classes = "".join(map(_class_of, line))
    order = list(range(len(line)))
    if _runs_leftwards(line, classes, page_share, is_flush_right):
        _reverse(order, f"(?:{_NUMBER})?L(?:[^R]*L)?(?:[ ,]?{_NUMBER})?|{_NUMBER}", classes)
        return order[::-1]
    for run in re.finditer("R(?:[^L]*R)?", classes):
        part = order[run.start() : run.end()]
        _reverse(part, _NUMBER, run[0])
        order[run.start() : run.end()] = part[::-1]
    return order
