"""Read a PDF page's text, leaving out whatever is not visible on the rendered page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import Floats, Matrix
from paragraph_py.sources.pdf.rendering import PageRendering
from paragraph_py.sources.pdf.text_runs import Handle, runs_disabled
from paragraph_py.sources.pdf.visibility import VisibilityTester
from paragraph_py.sources.text.words import PageText, Words

MAX_REREADS = 2  # of a page's text; each may uncover another copy of a hidden run


@dataclass(frozen=True)
class VisibleText:
    """A page's visible text, and the hidden text that was left out of it."""

    text: PageText
    words: Words
    hidden_texts: list[str]  # each a word, or a part of one
    hidden_boxes: Floats  # (N, 4) left, top, right, bottom on the page


@contextmanager
def read_visible_text(
    rendering: PageRendering, user_to_page: Matrix, ignored_runs: Sequence[Handle] = ()
) -> Iterator[VisibleText]:
    """Yield a rendered page's visible text, without the text of `ignored_runs`."""
    excluded = list(ignored_runs)
    texts: list[str] = []
    boxes: list[Floats] = [np.zeros((0, 4))]
    with ExitStack() as stack:

        def read() -> PageText:
            with runs_disabled(excluded):
                return stack.enter_context(
                    closing(PageText(rendering.page, rendering.runs, user_to_page))
                )

        text = read()
        visibility = VisibilityTester(rendering, user_to_page, text.sideways)
        for rereads_left in range(MAX_REREADS, -1, -1):
            words = text.words()
            hidden = visibility.hidden_characters(text, words)
            if not hidden.any():
                break
            edges = np.diff(hidden, prepend=False, append=False).nonzero()[0].tolist()
            spans = list(zip(edges[::2], edges[1::2]))
            texts += [text.text[start:stop] for start, stop in spans]
            boxes.append(text.boxes(spans))
            # PDFium drops a letter that repeats another at the same position, even if that other
            # one is hidden. So read the page again without the hidden runs.
            more = visibility.hidden_overlapping_runs(text, words, hidden) if rereads_left else []
            if not more:
                text.hide(hidden)
                words = text.words()
                break
            excluded += more
            text = read()
        yield VisibleText(text, words, texts, np.concatenate(boxes))
