"""From glyphs as they lie on a line to the order in which they are read.

PDFs draw Arabic and Hebrew in any order, and PDFium mends only runs of letters. This runs the main
rules of Unicode's bidirectional algorithm backwards, from the glyphs' places.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from paragraph_py.geometry import Floats

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
CLEARLY = 2 / 3  # of a page's letters: then even a line that starts in Latin runs leftwards
WORD_GAP = 0.08  # line heights between glyphs that part words, even with no space between them

# Right-to-left and left-to-right letters, digits, what joins digits, what ends them, and marks.
_CLASSES = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "CS": ",", "ES": ",", "ET": "%"}
_NUMBER = "%*9(?:,?9)*%*"
# PDFium reverses the letters of a ligature that the font has spelt out.
_REVERSED_LIGATURE = re.compile("[اأإآ]ل|هللا?")
_OPENING, _CLOSING = "([{«‹", ")]}»›"
_BRACKET = re.compile(f"[{re.escape(_OPENING + _CLOSING)}]")


@lru_cache(4096)
def _class_of(character: str) -> str:
    kind = unicodedata.bidirectional(character)
    return "m" if kind == "NSM" else _CLASSES.get(kind, " ")


def leftward_share(text: str) -> float:
    """The share of a text's letters that are of a right-to-left script."""
    return len(RIGHT_TO_LEFT.findall(text)) / max(sum(map(str.isalpha, text)), 1)


def _runs_leftwards(classes: str, page_share: float) -> bool:
    """A line's direction: its page's if that is clear, or that of its ends, or of most of it."""
    letters = re.sub("[^LR]", "", classes) or "R"
    if page_share > CLEARLY or letters[0] == letters[-1]:
        return page_share > CLEARLY or letters[0] == "R"
    return page_share > 1 / 2 or 2 * letters.count("R") >= len(letters)


def _glyphs(line: str, boxes: Floats) -> list[list[int]]:
    """The characters of each glyph and of its marks, from left to right; none for a space."""
    left, right = boxes[:, 0].tolist(), boxes[:, 2].tolist()
    glyphs: list[list[int]] = []
    marks = []
    for place, character in enumerate(line):
        last = glyphs[-1][-1] if glyphs else place
        if _class_of(character) == "m":
            marks.append(place)
        elif character == " " and left[place] == right[place]:
            continue  # PDFium's guess, which it puts on the wrong side of a leftward glyph
        elif (
            last != place
            and (left[last], right[last]) == (left[place], right[place])
            and " " not in (character, line[last])
        ):
            glyphs[-1].append(place)
            if _REVERSED_LIGATURE.fullmatch("".join(line[each] for each in glyphs[-1])):
                glyphs[-1].reverse()
        else:
            glyphs.append([place])
    glyphs.sort(key=lambda glyph: left[glyph[0]] + right[glyph[0]])
    letters = [glyph for glyph in glyphs if line[glyph[0]] != " "]
    middles = (boxes[[glyph[0] for glyph in letters]][:, ::2]).sum(axis=1)
    borders = (middles[1:] + middles[:-1]) / 2
    for mark in marks if letters else []:
        letters[borders.searchsorted(left[mark] + right[mark])].append(mark)
    gaps = (WORD_GAP * (boxes[:, 3] - boxes[:, 1])).tolist()
    spaced: list[list[int]] = []
    for glyph in glyphs:
        if spaced and spaced[-1] and left[glyph[0]] - right[spaced[-1][0]] > gaps[glyph[0]]:
            spaced.append([])
        spaced.append([] if line[glyph[0]] == " " else glyph)
    return spaced


def _reverse(order: list[int], pattern: str, classes: str) -> None:
    for run in re.finditer(pattern, classes):
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]


def _facing(bracket: re.Match[str]) -> str:
    """PDFs differ on whether a mirrored bracket is named by its look or by its meaning."""
    before = bracket.string[bracket.start() - 1 : bracket.start()]
    after = bracket.string[bracket.end() : bracket.end() + 1]
    pair = (_OPENING + _CLOSING).index(bracket[0]) % len(_OPENING)
    if after.isalnum() and not before.strip():
        return _OPENING[pair]
    closes = RIGHT_TO_LEFT.match(before) and not after.isalnum()
    return _CLOSING[pair] if closes or (before.isalnum() and not after.strip()) else bracket[0]


def logical_order(line: str, boxes: Floats, page_share: float) -> tuple[str, list[int]]:
    """Put a line in the order in which it is read.

    Args:
        line: its characters, in any order.
        boxes: (N, 4) their left, top, right and bottom.
        page_share: the `leftward_share` of its page.

    Returns:
        The text, and for each of its characters the place in `line` (0 for a space).
    """
    glyphs = _glyphs(line, boxes)
    classes = "".join(_class_of(line[glyph[0]]) if glyph else " " for glyph in glyphs)
    order = list(range(len(glyphs)))
    if _runs_leftwards(classes, page_share):
        _reverse(order, f"(?:{_NUMBER})?L(?:[^R]*L)?(?:[ ,]?{_NUMBER})?|{_NUMBER}", classes)
        order.reverse()
    else:
        for run in re.finditer("R(?:[^L]*R)?", classes):
            part = order[run.start() : run.end()]
            _reverse(part, _NUMBER, run[0])
            order[run.start() : run.end()] = part[::-1]
    read = [glyphs[place] for place in order]
    text = "".join(line[each] if glyph else " " for glyph in read for each in glyph or [0])
    return _BRACKET.sub(_facing, text), [each for glyph in read for each in glyph or [0]]
