"""Which way up the text under a mark is, which its rectangles do not say."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from functools import cache

import numpy as np

from paragraph_py.geometry import Points
from paragraph_py.marks.mark import Mark, guessed_undersides
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.text_runs import TextRuns
from paragraph_py.sources.text.words import PageText


def undersides_on(source: PdfSource, index: int) -> Callable[[Mark], Points]:
    """For a page, counted from 0, what gives a mark's undersides by the words that it covers."""

    @cache
    def words() -> tuple[Points, Points]:
        page = source.load_page(index)
        with closing(PageText(page, TextRuns(page), source.user_to_page(page))) as text:
            found = text.words()
        return (found.boxes[:, :2] + found.boxes[:, 2:]) / 2, text.undersides(found.spans[:, 0])

    def undersides(mark: Mark) -> Points:
        sides = guessed_undersides(mark)
        for side, rect in zip(sides, mark.rects):
            middles, own = words()
            if (under := np.all((middles >= rect[:2]) & (middles <= rect[2:]), axis=1)).any():
                side[:] = own[under].sum(axis=0)
        return sides

    return undersides
