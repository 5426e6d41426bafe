"""A PDF page's text: its words, in reading order, and where they lie."""

from __future__ import annotations

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from paragraph_py.geometry import Floats, Indices, Mask, Matrix
from paragraph_py.sources.bidi import RIGHT_TO_LEFT, Line, leftward_share, logical_order
from paragraph_py.sources.runs import Handle

MAX_CHARACTERS = 200_000  # read from a page; a newspaper's has 30,000
ANGLE_SAMPLES = 15  # characters that vote on which way up the text is
FONT_NAME_BYTES = 128  # the standard's limit
HYPHEN = "\ufffe"  # PDFium's mark for a hyphen at the end of a line, with no line break after it
HIDDEN = "\x1f"  # our mark in place of a character that does not show; it counts as a space

_IDEOGRAPHS = "\u2e80-\u2fdf\u3001-\u312f\u3190-\u9fff\uf900-\ufaff\uff01-\uffdc"
_UNSPACED = re.compile(f"[{_IDEOGRAPHS}]")
_NOTHING = "\0-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff"
# Scripts without spaces give a word a character, so that any run of them can be selected.
_WORD = re.compile(
    f"((?:[{_IDEOGRAPHS}]|[\ud840-\ud8bf][\udc00-\udfff])[\u3099\u309a\ufe00-\ufe0f]?"
    f"|[^\\s{_NOTHING}{_IDEOGRAPHS}\ud840-\ud8bf]+)"
)
# Ligatures, Arabic's joined forms, and radicals that fonts share with ideographs.
_PRESENTATION = re.compile("[\u2f00-\u2fd5\ufb00-\ufdf4\ufe70-\ufefc]+")


@dataclass(frozen=True)
class Words:
    """Words in reading order."""

    texts: list[str]
    boxes: Floats  # (N, 4) left, top, right, bottom on the page
    afters: list[str]  # " ", "\n", or "" where the word runs on into the next
    lines: list[int]
    spans: Indices  # (N, 2) where each starts and stops in the page's text


def page_boxes(boxes: Floats, to_page: Matrix) -> Floats:
    """Take (N, 4) opposite corners in PDF user space to left, top, right, bottom on the page."""
    corners = np.where(np.isfinite(boxes), boxes, 0).reshape(-1, 2, 2)
    return np.sort(corners @ to_page[:2, :2].T + to_page[:2, 2], axis=1).reshape(-1, 4)


def _usual_rotation(text: pdfium.PdfTextPage) -> int:
    """The /Rotate, in degrees, that would show most of the text upright."""
    count = text.count_chars()
    places = range(0, count, count // ANGLE_SAMPLES + 1)
    real = [place for place in places if not raw.FPDFText_IsGenerated(text, place)]
    turns = Counter(round(raw.FPDFText_GetCharAngle(text, n) / (math.pi / 2)) for n in real)
    return max(turns, key=turns.__getitem__, default=0) * -90 % 360


def _load(page: pdfium.PdfPage) -> tuple[pdfium.PdfTextPage, int]:
    """PDFium orders a line as it is shown, so the page is turned upright while it does."""
    text, shown = page.get_textpage(), page.get_rotation()
    upright = _usual_rotation(text)
    if upright != shown:
        text.close()
        page.set_rotation(upright)
        try:
            text = page.get_textpage()
        finally:
            page.set_rotation(shown)
    return text, upright


def _characters(text: pdfium.PdfTextPage) -> str:
    """One character for each of PDFium's, so that places agree; surrogates stay apart."""
    count = min(max(text.count_chars(), 0), MAX_CHARACTERS)
    units = (ctypes.c_ushort * (2 * count + 1))()
    codes = np.zeros(count, "<u4")
    if raw.FPDFText_GetText(text, 0, count, units) == count + 1:
        codes[:] = np.frombuffer(memoryview(units), np.uint16, count)
    else:  # that call skips control codes
        codes[:] = [raw.FPDFText_GetUnicode(text.raw, place) for place in range(count)]
        codes[codes == 2] = ord(HYPHEN)
    # The mark also stands for a glyph of unknown meaning.
    for place in (codes == ord(HYPHEN)).nonzero()[0].tolist():
        if not raw.FPDFText_IsHyphen(text.raw, place):
            codes[place] = 0
    codes[codes > 0x10FFFF] = 0
    return "".join(map(chr, codes.tolist()))


def _plain(words: list[str]) -> list[str]:
    """Words in the letters that a person would type. One pass over all is quicker than many."""
    text = "\n".join(words)
    if text.isascii():
        return words
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _PRESENTATION.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    text = unicodedata.normalize("NFC", text.replace(" ", "").replace("\xad", ""))
    return [word or "-" for word in text.split("\n")]


def _is_compound(first: str, second: str, text: str) -> bool:
    """Whether the hyphen at a line's end belongs to the word, as in "north-west"."""
    return (
        not (first[-1].isalpha() and second[0].isalpha())
        or (second[0].isupper() and first[-1].islower())
        or any(mark in first for mark in "-/")
        or f"{first}-{second.rstrip('.,;:)')}" in text
    )


class PageText:
    """The text of an open page, in logical order."""

    def __init__(self, page: pdfium.PdfPage, to_page: Matrix) -> None:
        self._pdfium, self._rotation = _load(page)
        self._to_page = to_page
        self.sideways = bool((self._rotation - page.get_rotation()) % 180)  # as the page is shown
        self.text = _characters(self._pdfium)
        self._places: Indices = np.arange(len(self.text))  # PDFium's, for each of ours
        self._lefts: Floats | None = None  # for each of ours; grows from left to right in a line
        if RIGHT_TO_LEFT.search(self.text):
            self._reorder()

    def close(self) -> None:
        """Release PDFium's copy."""
        self._pdfium.close()

    def _glyph_boxes(self, places: Sequence[int]) -> Floats:
        """(N, 4) in user space, as high as the font. These calls are most of the cost."""
        boxes = (raw.FS_RECTF * len(places))()
        handle, get_box = self._pdfium.raw, raw.FPDFText_GetLooseCharBox
        for place, box in zip(places, boxes):
            get_box(handle, place, box)
        return np.frombuffer(boxes, np.float32).reshape(-1, 4).astype(np.float64)

    def _upright(self, boxes: Floats) -> Floats:
        """Boxes with x along the lines of text, and y down."""
        cos, sin = {0: (1, 0), 90: (0, 1), 180: (-1, 0), 270: (0, -1)}[self._rotation]
        return page_boxes(boxes, np.array([[cos, sin, 0], [sin, -cos, 0]]))

    def _origins(self, places: Sequence[int]) -> Floats:
        """(N, 2) points from which characters were drawn, with the text upright."""
        x, y, origins = ctypes.c_double(), ctypes.c_double(), []
        handle, get_origin = self._pdfium.raw, raw.FPDFText_GetCharOrigin
        for place in places:
            get_origin(handle, place, x, y)
            origins.append((x.value, y.value) * 2)
        return self._upright(np.array(origins))[:, :2]

    def _leftward_lines(self) -> list[Line]:
        """The lines that hold right-to-left text, whole where marks made PDFium break them."""
        lines: list[Line] = []
        for found in re.finditer(f"[^\r\n{HYPHEN}]+", self.text):
            if RIGHT_TO_LEFT.search(found[0]):
                span = range(*found.span())
                boxes = self._upright(self._glyph_boxes(span))
                line = Line(found[0], list(span), boxes, self._origins(span))
                lines.append(lines.pop() + line if lines and lines[-1].runs_into(line) else line)
        return lines

    def _reorder(self) -> None:
        """Read lines that hold right-to-left text from their glyphs' places."""
        share, lefts = leftward_share(self.text), np.arange(len(self.text), dtype=np.float64)
        pieces, places, done = [], list[int](), 0
        for line in self._leftward_lines():
            text, order = logical_order(line, share)
            pieces += [self.text[done : line.places[0]], text]
            places += [*range(done, line.places[0]), *(line.places[place] for place in order)]
            lefts[line.places] = line.boxes[:, 0]
            done = line.places[-1] + 1
        self._places = np.array([*places, *range(done, len(self.text))], np.intp)
        self.text, self._lefts = "".join(pieces) + self.text[done:], lefts[self._places]

    def _boxes(self, starts: Indices, stops: Indices) -> Floats:
        """(N, 4) in user space, around runs of `text` that each lie on one line."""
        ends = np.stack([starts, stops - 1], axis=1)
        if self._lefts is not None:  # a run's last letter may then lie in its middle
            lefts = self._lefts.tolist().__getitem__
            runs = map(range, starts.tolist(), stops.tolist())
            ends = self._places[[(min(run, key=lefts), max(run, key=lefts)) for run in runs]]
        places, where = np.unique(ends.reshape(-1), return_inverse=True)
        corners = self._glyph_boxes(places.tolist())[where].reshape(len(ends), -1, 2)
        return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)

    def boxes(self, spans: Sequence[tuple[int, int]]) -> tuple[Floats, Floats]:
        """(N, 4) boxes of runs of `text`: on the page, and turned so that the text is upright."""
        boxes = self._boxes(*np.array(spans, np.intp).T)
        return page_boxes(boxes, self._to_page), self._upright(boxes)

    def style(self, place: int) -> tuple[bytes, float]:
        """The font of a character of `text`, and its size."""
        name, own = ctypes.create_string_buffer(FONT_NAME_BYTES), int(self._places[place])
        raw.FPDFText_GetFontInfo(self._pdfium, own, name, len(name), None)
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._pdfium, own, matrix)
        size = raw.FPDFText_GetFontSize(self._pdfium, own) * math.hypot(matrix.c, matrix.d)
        return name.value, round(size, 1)

    def ink_boxes(self, places: Sequence[int]) -> Floats:
        """(N, 4) on the page, close around the glyphs of some characters of `text`."""
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        handle, get_box, boxes = self._pdfium.raw, raw.FPDFText_GetCharBox, []
        for place in self._places[list(places)].tolist():
            get_box(handle, place, left, right, bottom, top)
            boxes.append((left.value, bottom.value, right.value, top.value))
        return page_boxes(np.array(boxes), self._to_page)

    def run(self, place: int) -> Handle:
        """The run that draws a character of `text`."""
        return raw.FPDFText_GetTextObject(self._pdfium.raw, int(self._places[place]))

    def hide(self, hidden: Mask) -> None:
        """Blank some characters of `text`. No word then runs on across a line's end into them."""
        text = "".join(HIDDEN if gone else c for c, gone in zip(self.text, hidden.tolist()))
        self.text = re.sub(f"(?<={HIDDEN}){HYPHEN}|{HYPHEN}(?={HIDDEN})", "\n", text)

    def words(self) -> Words:
        """The words of `text`."""
        parts = _WORD.split(self.text)
        texts, afters = parts[1::2], parts[2::2]
        if not texts:
            return Words([], np.zeros((0, 4)), [], [], np.zeros((0, 2), np.intp))
        edges = np.fromiter(map(len, parts), np.intp).cumsum()
        spans = edges[:-1].reshape(-1, 2)
        starts, stops = spans[:, 0], spans[:, 1].copy()
        ends_line = np.zeros(len(texts), np.bool_)
        # Most gaps are already what follows the word; only the others cost a turn of a loop.
        for place in [n for n, gap in enumerate(afters[:-1]) if gap not in " "]:
            gap = afters[place]
            if gap.startswith(HYPHEN):
                stops[place] += 1
                texts[place] += "-" * _is_compound(texts[place], texts[place + 1], self.text)
            afters[place], ends_line[place] = _parting(texts[place], gap)
        afters[-1] = "\n"
        boxes = self._boxes(starts, stops)
        if _UNSPACED.search(self.text):
            for place in _wrapped(texts, self._upright(boxes), ends_line):
                afters[place] = ""
        lines = (ends_line.cumsum() - ends_line).tolist()
        return Words(_plain(texts), page_boxes(boxes, self._to_page), afters, lines, spans)


def _parting(word: str, gap: str) -> tuple[str, bool]:
    """What a gap in the text puts after a word, and whether it ends the line."""
    if gap.startswith(HYPHEN):
        return "", True
    if "\n" in gap or "\r" in gap:
        return "" if word.endswith("\xad") else "\n", True
    return " " if any(map(str.isspace, gap)) else "", False


def _wrapped(texts: Sequence[str], upright: Floats, ends_line: Mask) -> Iterator[int]:
    """The last characters of lines of Chinese or Japanese that ended only for want of room."""
    for last, next_last in pairwise([*ends_line.nonzero()[0].tolist(), len(texts) - 1]):
        left, _, right, _ = upright[last].tolist()
        full = right + 2 * (right - left) > upright[next_last, 2]
        sentence_ends = texts[last] in "。！？"
        if full and not sentence_ends and all(map(_UNSPACED.match, texts[last : last + 2])):
            yield last
