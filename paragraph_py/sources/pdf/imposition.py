"""How a PDF's pages stand to the printed ones: trimmed from a larger sheet, or two to a spread."""

from __future__ import annotations

import re
from collections import Counter
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np
from pypdfium2 import raw

from paragraph_py.geometry import project
from paragraph_py.options import SPREAD_DASH

if TYPE_CHECKING:
    from paragraph_py.sources.pdf.source import PdfSource

Rect = tuple[float, float, float, float]

SAMPLED = 7  # pages that are opened to learn what a document is like; opening one parses it
LEAST_TRIM = 1.0  # points: a TrimBox that cuts off less is the page's own edge
SAME_SIZE = 0.05  # of a page's side. A cover may be a little larger than half a spread
FOLIO_BAND = 0.12  # of a page's height, at its head and its foot, where its number is printed
_NUMBER = re.compile(r"(?<![\w.,:/-])[0-9]{1,4}(?![\w.,:/-])")
_TWO_NUMBERS = re.compile(r"([0-9]{1,5})\s*[-\u2013\u2014/,]\s*([0-9]{1,5})")


def _sample(indices: list[int]) -> list[int]:
    """Some of the pages, from the first to the last."""
    places = np.linspace(0, len(indices) - 1, min(SAMPLED, len(indices)))
    return [indices[round(place)] for place in places]


def _trim(source: PdfSource, index: int) -> tuple[Rect, bool]:
    """What is left of a page once it is cut to its TrimBox, and whether that is less than all."""
    page = source.load_page(index)
    to_page, shown = source.user_to_page(page), page.get_bbox()
    whole, trim = (
        np.sort(project(to_page, np.reshape(box, (2, 2))), axis=0)
        for box in (shown, page.get_trimbox(fallback_ok=False) or shown)
    )
    trim = trim.clip(*whole)
    is_cut = np.abs(trim - whole).max() >= LEAST_TRIM and (trim[1] - trim[0]).min() >= LEAST_TRIM
    left, top, right, bottom = (trim if is_cut else whole).round(2).reshape(-1).tolist()
    return (left, top, right, bottom), bool(is_cut)


def trims(source: PdfSource) -> tuple[Rect, ...]:
    """Each page's edge in print: one for all where they agree, and none if nothing is cut off."""
    indices = list(range(len(source)))
    if not any(_trim(source, index)[1] for index in _sample(indices)):
        return ()
    rects = tuple(_trim(source, index)[0] for index in indices)
    return rects[:1] if len(set(rects)) == 1 else rects


def _left_folio(source: PdfSource, index: int) -> int | None:
    """The number on a page's left half, if the next one is level with it on the right half."""
    page, (left, top, right, bottom) = source.load_page(index), _trim(source, index)[0]
    to_page, text, places = source.user_to_page(page), page.get_textpage(), {}
    try:
        for found in _NUMBER.finditer(text.get_text_range()):
            at = text.get_charbox(raw.FPDFText_GetCharIndexFromTextIndex(text, found.start()))
            x, y = project(to_page, np.reshape(at, (2, 2))).mean(axis=0).tolist()
            x, y = (x - left) / (right - left) - 0.5, (y - top) / (bottom - top)
            if min(y, 1 - y) < FOLIO_BAND:
                places[int(found[0]), x > 0] = (x, y)
    finally:
        text.close()
    for (number, is_right), (x, y) in places.items():
        other_x, other_y = places.get((number + 1, True), (np.inf, np.inf))
        # Facing pages mirror each other, or each is set like the other.
        is_facing = min(abs(other_x + x), abs(other_x - x - 0.5)) < 0.05 and other_x - x > 0.2
        if not is_right and is_facing and abs(other_y - y) < 0.01:
            return number
    return None


def _as_pair(label: str) -> str | None:
    """A label such as "2-3", with our own dash."""
    both = _TWO_NUMBERS.fullmatch(label)
    return SPREAD_DASH.join(both.groups()) if both and int(both[2]) == int(both[1]) + 1 else None


def _first_by_labels(labels: list[str], starts: list[int]) -> int | None:
    """Spreads may be labelled by their left pages alone, as InDesign does: 2, 4, 6."""
    if len(labels) < 2 or not all(label.isdecimal() for label in labels):
        return None
    firsts = {int(label) - start for label, start in zip(labels, starts, strict=True)}
    return firsts.pop() if len(firsts) == 1 else None


def _first_by_folios(source: PdfSource, wide: list[int], starts: list[int]) -> int | None:
    folios = {index: _left_folio(source, index) for index in _sample(wide)}
    votes = Counter(folio - starts[index] for index, folio in folios.items() if folio is not None)
    # One slide may have two such numbers by chance, but a leaflet of one spread has no more.
    return next((first for first, n in votes.most_common(1) if n >= min(2, len(wide))), None)


def spread_labels(source: PdfSource, labels: tuple[str, ...]) -> tuple[str, ...]:
    """Label each page by the printed pages on it, as "2\u20133"; none unless they are spreads.

    Args:
        source: the PDF.
        labels: each of its pages' own, or its number.
    """
    sizes = np.array([source.pdf.get_page_size(index) for index in range(len(source))])
    width, height = sizes[sizes[:, 0].argsort()[len(sizes) // 2]]
    is_wide = (np.abs(sizes / (width, height) - 1) < SAME_SIZE).all(axis=1)
    # Bleed and crop marks make a single page more than half as wide as a spread.
    is_half = (np.abs(sizes / (width, height) - (0.525, 1)) < SAME_SIZE).all(axis=1)
    if width <= height or not (is_wide | is_half).all():
        return ()
    wide = is_wide.nonzero()[0].tolist()
    starts = [0, *accumulate((1 + is_wide).tolist())]  # printed pages before each
    if all(_as_pair(labels[n]) for n in wide):
        return tuple(_as_pair(label) or label for label in labels)
    first = _first_by_labels([labels[n] for n in wide], [starts[n] for n in wide])
    if first is None:
        first = _first_by_folios(source, wide, starts)
    if first is None and is_half[0] and is_half.sum() <= 2 and len(wide) > 1:
        first = 1  # a cover, and then pages that bear no numbers
    if first is None:
        return ()
    numbers = (range(first + start, first + stop) for start, stop in pairwise(starts))
    return tuple(
        SPREAD_DASH.join(str(number) for number in printed if number > 0) or label
        for printed, label in zip(numbers, labels, strict=True)
    )
