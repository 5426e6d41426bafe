"""Find which side of a mark to underline, from the orientation of the PDF's text under it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import cache

import numpy as np

from paragraph_py.geometry import Points
from paragraph_py.marks.mark import Mark
from paragraph_py.marks.shapes import guess_underline_directions
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.text_runs import TextRuns
from paragraph_py.sources.text.words import PageText


def underline_directions_on(source: PdfSource, index: int) -> Callable[[Mark], Points]:
    """Return a function that gives a mark's (N, 2) underline directions on a page, from 0."""

    @cache
    def words() -> tuple[Points, Points]:
        page = source.load_page(index)
        with closing(PageText(page, TextRuns(page), source.user_to_page(page))) as text:
            found = text.words()
        centres = (found.boxes[:, :2] + found.boxes[:, 2:]) / 2
        return centres, text.underline_directions(found.spans[:, 0])

    def underline_directions_of(mark: Mark) -> Points:
        directions = guess_underline_directions(mark)
        for direction, rect in zip(directions, mark.rects):
            centres, word_directions = words()
            if (under := np.all((centres >= rect[:2]) & (centres <= rect[2:]), axis=1)).any():
                direction[:] = word_directions[under].sum(axis=0)
        return directions

    return underline_directions_of
