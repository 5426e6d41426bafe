"""The `Word` type, the encoding of a page's words in a pack, and helpers for their rectangles."""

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

MAX_WORDS = 200_000  # per page; this many still fit well within `MAX_INFLATED_BYTES`
GRID_STEPS = 4096  # boxes are quantised to this many along the page's longer side: 0.07 mm on A4
DECIMALS = 2  # to which page coordinates are rounded
_HEADER = struct.Struct("<If")  # the number of words, and the length of a grid step
# The character stored after a word, by its `after` and by whether it ends its line.
_TERMINATORS = {(" ", False): " ", ("", False): "\t", ("\n", True): "\n", ("", True): "\r"}
_SEPARATOR_OF = {end: after for (after, _), end in _TERMINATORS.items()}


class Word(str):
    """A string with its position on the page. In Chinese and Japanese, each character is a word."""

    rect: Rect
    line: int  # on the page, from 0
    after: str  # what separates it from the next word: a space, a line break, or nothing

    @classmethod
    def at(cls, text: str, rect: Rect, line: int, after: str) -> Word:
        """Return a word with these attributes."""
        word = cls(text)
        word.rect, word.line, word.after = rect, line, after
        return word

    @property
    def text(self) -> str:
        """The plain string."""
        return str(self)

    def as_json(self) -> dict[str, object]:
        """Return the word as plain values."""
        return {"text": self.text, "rect": list(self.rect), "line": self.line, "after": self.after}


def pack_words(
    texts: Sequence[str], boxes: Floats, afters: Sequence[str], lines: Sequence[int], extent: float
) -> bytes:
    """Encode a page's words for a pack.

    Args:
        texts: the N words, in reading order.
        boxes: (N, 4) left, top, right, bottom, in the page's unit.
        afters: each word's `Word.after`.
        lines: each word's line number.
        extent: the page's longer side, in its unit.
    """
    if not texts:
        return b""
    step = extent / GRID_STEPS
    left, top, right, bottom = np.rint(boxes / step).clip(0, GRID_STEPS).astype(np.int32).T
    # Deltas compress well: along a line the gaps repeat, and the tops and bottoms do not change.
    rows = np.array([left, right - left, top, bottom])
    rows[[0, 2, 3], 1:] -= np.array([right, top, bottom])[:, :-1]
    byte_planes = rows.astype("<i2").reshape(-1).view(np.uint8).reshape(-1, 2).T
    ends_line = map(operator.ne, lines, [*lines[1:], -1])
    text = "".join(map(operator.add, texts, map(_TERMINATORS.__getitem__, zip(afters, ends_line))))
    return deflate(_HEADER.pack(len(texts), step) + byte_planes.tobytes() + text.encode())


def unpack_words(data: bytes) -> list[Word]:
    """Decode and validate a page's words. Raises `ContentError`."""
    if not data:
        return []
    data = inflate(data)
    try:
        count, step = _HEADER.unpack_from(data)
        byte_planes = np.frombuffer(data, np.uint8, 8 * min(count, MAX_WORDS), _HEADER.size)
        text = data[_HEADER.size + len(byte_planes) :].decode()
    except (struct.error, ValueError) as error:
        raise ContentError("they are cut short") from error
    parts = re.split(r"([ \t\n\r])", text, maxsplit=MAX_WORDS)
    if len(parts) != 2 * count + 1 or parts[-1] or not 0 < step < 1e9:
        raise ContentError("they are miscounted")
    rows = byte_planes.reshape(2, -1).T.copy().view("<i2").reshape(4, count).astype(np.int64)
    right = (rows[0] + rows[1]).cumsum()
    steps = np.array([right - rows[1], rows[2].cumsum(), right, rows[3].cumsum()]).T
    if ((steps < 0) | (steps > GRID_STEPS)).any() or (steps[:, :2] > steps[:, 2:]).any():
        raise ContentError("one lies off the page")
    words, line = [], 0
    for word, end, rect in zip(parts[::2], parts[1::2], (steps * step).round(DECIMALS).tolist()):
        words.append(Word.at(strip_unprintable(word), tuple(rect), line, _SEPARATOR_OF[end]))
        line += end in "\n\r"
    return words


def bounding_rect(rects: Iterable[Rect]) -> Rect:
    """Return the smallest rectangle that contains all of these."""
    lefts, tops, rights, bottoms = zip(*rects)
    return min(lefts), min(tops), max(rights), max(bottoms)


def rects_overlap(a: Rect, b: Rect) -> bool:
    """Return whether two rectangles share some area."""
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def line_rects(words: Iterable[Word]) -> tuple[Rect, ...]:
    """Return one rectangle for each line, around those of the words that are on it."""
    lines = groupby(words, lambda word: word.line)
    return tuple(bounding_rect(word.rect for word in line) for _, line in lines)


def join_words(page: Sequence[Word], chosen: Iterable[int]) -> str:
    """Return the text of the words at the `chosen` indices of a page.

    Two pieces of a word are joined without a space only if they are adjacent on the page.
    """
    parts = []
    for index, following in pairwise([*chosen, -1]):
        word = page[index]
        if following == index + 1:
            parts.append(word + word.after)
        else:
            parts.append(word + (" " if page[following].line == word.line else "\n"))
    return "".join(parts).rstrip()
