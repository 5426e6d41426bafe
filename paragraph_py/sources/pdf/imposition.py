"""Detect how a PDF's pages relate to the printed ones: trim boxes, and two-page spreads."""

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

SAMPLED_PAGES = 7  # that are inspected; only a few, since opening a page parses it
MIN_TRIM = 1.0  # points; a TrimBox that cuts off less is just the page's own edge
SIZE_TOLERANCE = 0.05  # as a share of a side; a cover may be a little over half a spread
PAGE_NUMBER_BAND = 0.12  # the share of a page's height, at top and bottom, that is searched
_NUMBER = re.compile(r"(?<![\w.,:/-])[0-9]{1,4}(?![\w.,:/-])")
_TWO_NUMBERS = re.compile(r"([0-9]{1,5})\s*[-\u2013\u2014/,]\s*([0-9]{1,5})")


def _sample_pages(indices: list[int]) -> list[int]:
    """Return a few of the indices, evenly spread from the first to the last."""
    places = np.linspace(0, len(indices) - 1, min(SAMPLED_PAGES, len(indices)))
    return [indices[round(place)] for place in places]


def _trim_box(source: PdfSource, index: int) -> tuple[Rect, bool]:
    """Return a page's TrimBox in page coordinates, and whether it cuts anything off."""
    page = source.load_page(index)
    user_to_page, visible = source.user_to_page(page), page.get_bbox()
    full, trim = (
        np.sort(project(user_to_page, np.reshape(box, (2, 2))), axis=0)
        for box in (visible, page.get_trimbox(fallback_ok=False) or visible)
    )
    trim = trim.clip(*full)
    is_trimmed = np.abs(trim - full).max() >= MIN_TRIM and (trim[1] - trim[0]).min() >= MIN_TRIM
    left, top, right, bottom = (trim if is_trimmed else full).round(2).reshape(-1).tolist()
    return (left, top, right, bottom), bool(is_trimmed)


def trim_boxes(source: PdfSource) -> tuple[Rect, ...]:
    """Return each page's trim box: just one if all are equal, and () if nothing is trimmed."""
    indices = list(range(len(source)))
    if not any(_trim_box(source, index)[1] for index in _sample_pages(indices)):
        return ()
    rects = tuple(_trim_box(source, index)[0] for index in indices)
    return rects[:1] if len(set(rects)) == 1 else rects


def _left_page_number(source: PdfSource, index: int) -> int | None:
    """Return the page number on a spread's left half, if the next is level on the right."""
    page, (left, top, right, bottom) = source.load_page(index), _trim_box(source, index)[0]
    user_to_page, text, positions = source.user_to_page(page), page.get_textpage(), {}
    try:
        for found in _NUMBER.finditer(text.get_text_range()):
            box = text.get_charbox(raw.FPDFText_GetCharIndexFromTextIndex(text, found.start()))
            x, y = project(user_to_page, np.reshape(box, (2, 2))).mean(axis=0).tolist()
            x, y = (x - left) / (right - left) - 0.5, (y - top) / (bottom - top)
            if min(y, 1 - y) < PAGE_NUMBER_BAND:
                positions[int(found[0]), x > 0] = (x, y)
    finally:
        text.close()
    for (number, is_right), (x, y) in positions.items():
        other_x, other_y = positions.get((number + 1, True), (np.inf, np.inf))
        # Facing pages either mirror each other's layout, or repeat it.
        is_facing = min(abs(other_x + x), abs(other_x - x - 0.5)) < 0.05 and other_x - x > 0.2
        if not is_right and is_facing and abs(other_y - y) < 0.01:
            return number
    return None


def _spread_label(label: str) -> str | None:
    """Return a label such as "2-3" with `SPREAD_DASH`, or None if it is not two adjacent pages."""
    both = _TWO_NUMBERS.fullmatch(label)
    return SPREAD_DASH.join(both.groups()) if both and int(both[2]) == int(both[1]) + 1 else None


def _first_page_from_labels(labels: list[str], starts: list[int]) -> int | None:
    """Return the first printed page's number, if spreads are labelled by their left pages.

    InDesign labels them so: 2, 4, 6.
    """
    if len(labels) < 2 or not all(label.isdecimal() for label in labels):
        return None
    firsts = {int(label) - start for label, start in zip(labels, starts, strict=True)}
    return firsts.pop() if len(firsts) == 1 else None


def _first_page_from_print(source: PdfSource, wide: list[int], starts: list[int]) -> int | None:
    """Return the first printed page's number, by a vote of the numbers printed on spreads."""
    printed = {index: _left_page_number(source, index) for index in _sample_pages(wide)}
    votes = Counter(n - starts[index] for index, n in printed.items() if n is not None)
    # A single slide may show two such numbers by chance, so two votes are needed, unless the
    # document has only one spread.
    return next((first for first, n in votes.most_common(1) if n >= min(2, len(wide))), None)


def spread_labels(source: PdfSource, labels: tuple[str, ...]) -> tuple[str, ...]:
    """Return labels such as "2\u20133" for a PDF of spreads, or () for any other PDF.

    Args:
        source: the PDF.
        labels: each page's own label, or its number if it has none.
    """
    sizes = np.array([source.pdf.get_page_size(index) for index in range(len(source))])
    width, height = sizes[sizes[:, 0].argsort()[len(sizes) // 2]]
    is_wide = (np.abs(sizes / (width, height) - 1) < SIZE_TOLERANCE).all(axis=1)
    # Bleed and crop marks make a single page more than half as wide as a spread.
    is_half = (np.abs(sizes / (width, height) - (0.525, 1)) < SIZE_TOLERANCE).all(axis=1)
    if width <= height or not (is_wide | is_half).all():
        return ()
    wide = is_wide.nonzero()[0].tolist()
    starts = [0, *accumulate((1 + is_wide).tolist())]  # printed pages before each
    if all(_spread_label(labels[n]) for n in wide):
        return tuple(_spread_label(label) or label for label in labels)
    first = _first_page_from_labels([labels[n] for n in wide], [starts[n] for n in wide])
    if first is None:
        first = _first_page_from_print(source, wide, starts)
    if first is None and is_half[0] and is_half.sum() <= 2 and len(wide) > 1:
        first = 1  # a cover, followed by unnumbered spreads
    if first is None:
        return ()
    numbers = (range(first + start, first + stop) for start, stop in pairwise(starts))
    return tuple(
        SPREAD_DASH.join(str(number) for number in printed if number > 0) or label
        for printed, label in zip(numbers, labels, strict=True)
    )
