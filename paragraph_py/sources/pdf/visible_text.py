"""A PDF page's text, less all that the drawn page does not show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import Floats, Matrix
from paragraph_py.sources.pdf.rendering import PageRendering
from paragraph_py.sources.pdf.text_runs import Handle, left_out
from paragraph_py.sources.pdf.visibility import Visibility
from paragraph_py.sources.text.words import PageText, Words

MAX_REREADINGS = 2  # of a page's text: each may uncover another copy of a hidden run


@dataclass(frozen=True)
class VisibleText:
    """What can be read on a page, and where something was left out."""

    text: PageText
    words: Words
    hidden_texts: list[str]  # each a word, or a part of one
    hidden_boxes: Floats  # (N, 4) left, top, right, bottom on the page


@contextmanager
def read_visible_text(
    drawing: PageRendering, to_page: Matrix, unread: Sequence[Handle] = ()
) -> Iterator[VisibleText]:
    """Read a drawn page, but for some runs. `to_page` takes its user space to the page's points."""
    buried = list(unread)
    texts: list[str] = []
    boxes: list[Floats] = [np.zeros((0, 4))]
    with ExitStack() as stack:

        def read() -> PageText:
            with left_out(buried):
                return stack.enter_context(closing(PageText(drawing.page, drawing.runs, to_page)))

        text = read()
        visibility = Visibility(drawing, to_page, text.sideways)
        for rereadings_left in range(MAX_REREADINGS, -1, -1):
            words = text.words()
            hidden = visibility.hidden(text, words)
            if not hidden.any():
                break
            edges = np.diff(hidden, prepend=False, append=False).nonzero()[0].tolist()
            spans = list(zip(edges[::2], edges[1::2]))
            texts += [text.text[start:stop] for start, stop in spans]
            boxes.append(text.boxes(spans))
            # PDFium drops a letter that repeats one in its place, even if that one is covered.
            if not (rereadings_left and (more := visibility.buried(text, words, hidden))):
                text.hide(hidden)
                words = text.words()
                break
            buried += more
            text = read()
        yield VisibleText(text, words, texts, np.concatenate(boxes))
