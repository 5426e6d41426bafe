"""A page's words and their boxes, and the bytes that hold them."""

from __future__ import annotations

import operator
import re
import struct
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

import numpy as np

from paragraph_py.content.compression import deflate, inflate
from paragraph_py.content.validation import ContentError, strip_unprintable
from paragraph_py.geometry import Floats

Rect = tuple[float, float, float, float]  # left, top, right, bottom

MAX_WORDS = 200_000  # on a page: with their letters, well within what a page may unpack to
STEPS = 4096  # along the page's longer side: 0.07 mm on A4
DECIMALS = 2  # of a place on the page, in its unit
_HEADER = struct.Struct("<If")  # words, and a step's length
# The character that ends a word in the bytes, by what follows the word and whether its line ends.
_ENDS = {(" ", False): " ", ("", False): "\t", ("\n", True): "\n", ("", True): "\r"}
_AFTER = {end: after for (after, _), end in _ENDS.items()}


class Word(str):
    """A word as text, with its place. In Chinese and Japanese, each character is one."""

    rect: Rect
    line: int  # on the page, from 0
    after: str  # what parts it from the next: a space, a line break, or nothing

    @classmethod
    def at(cls, text: str, rect: Rect, line: int, after: str) -> Word:
        """Make one."""
        word = cls(text)
        word.rect, word.line, word.after = rect, line, after
        return word

    @property
    def text(self) -> str:
        """The plain string."""
        return str(self)

    def as_json(self) -> dict[str, object]:
        """Plain values."""
        return {"text": self.text, "rect": list(self.rect), "line": self.line, "after": self.after}


def pack_words(
    texts: Sequence[str], boxes: Floats, afters: Sequence[str], lines: Sequence[int], extent: float
) -> bytes:
    """Pack words, with (N, 4) boxes, that lie on a page whose longer side is `extent`."""
    if not texts:
        return b""
    step = extent / STEPS
    left, top, right, bottom = np.rint(boxes / step).clip(0, STEPS).astype(np.int32).T
    # Along a line of print the gaps repeat, and the tops and bottoms stay.
    rows = np.array([left, right - left, top, bottom])
    rows[[0, 2, 3], 1:] -= np.array([right, top, bottom])[:, :-1]
    planes = rows.astype("<i2").reshape(-1).view(np.uint8).reshape(-1, 2).T
    last = map(operator.ne, lines, [*lines[1:], -1])
    text = "".join(map(operator.add, texts, map(_ENDS.__getitem__, zip(afters, last))))
    return deflate(_HEADER.pack(len(texts), step) + planes.tobytes() + text.encode())


def unpack_words(data: bytes) -> list[Word]:
    """Unpack and check a page's words."""
    if not data:
        return []
    data = inflate(data)
    try:
        count, step = _HEADER.unpack_from(data)
        planes = np.frombuffer(data, np.uint8, 8 * min(count, MAX_WORDS), _HEADER.size)
        text = data[_HEADER.size + len(planes) :].decode()
    except (struct.error, ValueError) as error:
        raise ContentError("they are cut short") from error
    parts = re.split(r"([ \t\n\r])", text, maxsplit=MAX_WORDS)
    if len(parts) != 2 * count + 1 or parts[-1] or not 0 < step < 1e9:
        raise ContentError("they are miscounted")
    rows = planes.reshape(2, -1).T.copy().view("<i2").reshape(4, count).astype(np.int64)
    right = (rows[0] + rows[1]).cumsum()
    steps = np.array([right - rows[1], rows[2].cumsum(), right, rows[3].cumsum()]).T
    if ((steps < 0) | (steps > STEPS)).any() or (steps[:, :2] > steps[:, 2:]).any():
        raise ContentError("one lies off the page")
    words, line = [], 0
    for word, end, rect in zip(parts[::2], parts[1::2], (steps * step).round(DECIMALS).tolist()):
        words.append(Word.at(strip_unprintable(word), tuple(rect), line, _AFTER[end]))
        line += end in "\n\r"
    return words


def bounding_rect(rects: Iterable[Rect]) -> Rect:
    """The smallest rectangle around some."""
    lefts, tops, rights, bottoms = zip(*rects)
    return min(lefts), min(tops), max(rights), max(bottoms)


def rects_overlap(a: Rect, b: Rect) -> bool:
    """Whether two rectangles have some area in common."""
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def line_rects(words: Iterable[Word]) -> tuple[Rect, ...]:
    """A rectangle around each line's share of the words."""
    lines = groupby(words, lambda word: word.line)
    return tuple(bounding_rect(word.rect for word in line) for _, line in lines)


def join_words(page: Sequence[Word], chosen: Iterable[int]) -> str:
    """Some of a page's words as text. Pieces are run together only where none is left out."""
    parts = []
    for place, following in pairwise([*chosen, -1]):
        word = page[place]
        if following == place + 1:
            parts.append(word + word.after)
        else:
            parts.append(word + (" " if page[following].line == word.line else "\n"))
    return "".join(parts).rstrip()
