"""From glyphs as they lie on a line to the order in which they are read.

PDFs draw Arabic and Hebrew in any order, and PDFium mends only runs of letters. This runs the main
rules of Unicode's bidirectional algorithm backwards, from the glyphs' places.
"""

from __future__ import annotations

import math
import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from paragraph_py.geometry import Floats

RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
CLEARLY = 2 / 3  # of a page's letters: then even a line that starts in Latin runs leftwards
LONGEST_LINE = 1000  # characters, beyond which pieces are no longer joined
NON_JOINER = "\u200c"
WORD_GAP = 0.11  # line heights between glyphs that part words, even with no space between them
MARKED_GAP = 0.35  # the same beside a letter with a vowel, whose box may be only the vowel's
TOUCHING = 0.03  # line heights within which two places are the same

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


@dataclass(frozen=True)
class Line:
    """Characters on one line, in any order. Their x runs along it."""

    text: str
    places: list[int]  # in the page's text
    boxes: Floats  # (N, 4) left, top, right and bottom
    origins: Floats  # (N, 2) the points from which they were drawn

    @property
    def height(self) -> float:
        """That of its type. Some boxes are cut to the ink, and a few may be of large symbols."""
        return float(np.sort(self.boxes[:, 3] - self.boxes[:, 1])[9 * len(self.boxes) // 10])

    def runs_into(self, other: Line) -> bool:
        """Whether the next piece of text is beside this one, on the same line."""
        if other.places[0] - self.places[-1] > len("\r\n ") or len(self.text) > LONGEST_LINE:
            return False
        height = max(self.height, other.height)
        ours, theirs = self.boxes[:, ::2], other.boxes[:, ::2]
        apart = max(ours.min() - theirs.max(), theirs.min() - ours.max())
        rise = abs(self.origins[:, 1].mean() - other.origins[:, 1].mean())
        return bool(apart < height and rise < height / 2)

    def __add__(self, other: Line) -> Line:
        boxes, origins = (
            np.vstack([self.boxes, other.boxes]),
            np.vstack([self.origins, other.origins]),
        )
        return Line(self.text + other.text, self.places + other.places, boxes, origins)


@dataclass
class _Glyph:
    """What is drawn from one origin: a letter, a ligature, or either with its marks."""

    left: float
    right: float
    letters: list[tuple[str, int]]  # each character, and its place in the line
    marks: list[tuple[str, int]]


def _by_origin(line: Line) -> list[_Glyph]:
    """A line's glyphs but spaces, from left to right. Boxes mislead: some are cut to the ink."""
    glyphs: dict[float, _Glyph] = {}
    rows = zip(line.text, line.boxes[:, 2].tolist(), line.origins[:, 0].tolist())
    for place, (character, right, x) in enumerate(rows):
        if character != " ":
            glyph = glyphs.setdefault(round(x, 1), _Glyph(x, right, [], []))
            glyph.right = max(glyph.right, right)
            (glyph.marks if _class_of(character) == "m" else glyph.letters).append(
                (character, place)
            )
    bases = [glyphs[x] for x in sorted(glyphs) if glyphs[x].letters]
    for glyph in (glyph for glyph in bases if len(glyph.letters) > 1):
        if _REVERSED_LIGATURE.fullmatch("".join(character for character, _ in glyph.letters)):
            glyph.letters.reverse()
    lefts = [glyph.left for glyph in bases]
    for loose in (glyph for glyph in glyphs.values() if bases and not glyph.letters):
        middle = line.boxes[loose.marks[0][1], ::2].mean()
        bases[max(bisect_right(lefts, middle) - 1, 0)].marks += loose.marks
    return bases


def _spelt(line: Line) -> list[list[tuple[str, int]]]:
    """The characters of each glyph, from left to right, with a space in each gap."""
    glyphs, height = _by_origin(line), line.height
    lefts = [glyph.left for glyph in glyphs]
    # The gap that parts words, in line heights, on the left of each glyph and after the last.
    needed = [WORD_GAP, *(MARKED_GAP if glyph.marks else WORD_GAP for glyph in glyphs)]
    guessed = []
    for space in re.finditer(" ", line.text):
        left, _, right, _ = line.boxes[space.start()].tolist()
        under = bisect_right(lefts, (left + right) / 2) - 1
        if left == right:
            guessed.append(bisect_right(lefts, left - TOUCHING * height))
        elif under >= 0 and right <= glyphs[under].right:
            # A space that takes no room is how fonts draw what keeps Persian letters from joining.
            glyphs[under].marks.append((NON_JOINER, space.start()))
        else:
            needed[under + 1] = -math.inf
    # PDFium's own spaces may be on the wrong side of a glyph, but help where a line has no other.
    for place in [] if -math.inf in needed else guessed:
        needed[place] = min(needed[place], TOUCHING)
    spelt = []
    for previous, glyph, gap in zip([None, *glyphs], glyphs, needed):
        if previous and glyph.left - previous.right > gap * height:
            spelt.append([(" ", 0)])
        spelt.append(glyph.letters + glyph.marks)
    return spelt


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
    closes = (RIGHT_TO_LEFT.match(before) or before.isdigit()) and not after.isalnum()
    return _CLOSING[pair] if closes or (before.isalnum() and not after.strip()) else bracket[0]


def logical_order(line: Line, page_share: float) -> tuple[str, list[int]]:
    """Put a line in the order in which it is read.

    Args:
        line: as PDFium gives it.
        page_share: the `leftward_share` of its page.

    Returns:
        The text, and for each of its characters the place in `line` (0 for a space).
    """
    glyphs = _spelt(line)
    classes = "".join(_class_of(glyph[0][0]) for glyph in glyphs)
    order = list(range(len(glyphs)))
    if _runs_leftwards(classes, page_share):
        _reverse(order, f"(?:{_NUMBER})?L(?:[^R]*L)?(?:[ ,]?{_NUMBER})?|{_NUMBER}", classes)
        order.reverse()
    else:
        for run in re.finditer("R(?:[^L]*R)?", classes):
            part = order[run.start() : run.end()]
            _reverse(part, _NUMBER, run[0])
            order[run.start() : run.end()] = part[::-1]
    read = [each for place in order for each in glyphs[place]]
    text = "".join(character for character, _ in read)
    return _BRACKET.sub(_facing, text), [place for _, place in read]
