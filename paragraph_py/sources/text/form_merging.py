"""A form's answers, put among the page's own words: each after the label beside it, or above it."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, groupby, pairwise

import numpy as np

from paragraph_py.geometry import Floats
from paragraph_py.sources.pdf.text_runs import page_boxes
from paragraph_py.sources.text.words import Words


def _upright(boxes: Floats, ahead: Floats) -> Floats:
    """Boxes with x along the lines of text, and y down."""
    cos, sin = ahead
    return page_boxes(boxes, np.array([[cos, sin, 0], [-sin, cos, 0]]))


def _place_of(line: Floats, boxes: Floats, lines: list[int]) -> tuple[int, bool]:
    """How many of some upright words come before a line, and whether the last is beside it."""
    left, top, _, bottom = line[0]
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    beside = (middles > top) & (middles < bottom) & (boxes[:, 0] < left)
    if beside.any():
        return int(np.where(beside, boxes[:, 0], -np.inf).argmax()) + 1, True
    if not (above := middles < bottom).any():
        return 0, False
    aside = np.maximum(np.maximum(boxes[:, 0] - left, left - boxes[:, 2]), 0)
    nearest = np.where(above, bottom - middles + aside, np.inf).argmin()
    return bisect_right(lines, lines[nearest]), False


def merge_form_words(page: Words, other: Words, ahead: Floats) -> Words:
    """Put each line of other words where it is read. `ahead` is the way that lines run."""
    ours, theirs = (_upright(words.boxes, ahead) for words in (page, other))
    places = np.zeros(len(other.texts), np.intp)  # how many of our words come before each
    joins = np.zeros(len(other.texts), np.bool_)  # whether it is in the line of the last
    for _, line in groupby(range(len(other.texts)), other.lines.__getitem__):
        own = list(line)
        places[own], joins[own[0]] = _place_of(theirs[own], ours, page.lines)
    count = len(page.texts)
    order = np.append(2 * np.arange(count) + 1, 2 * places).argsort(kind="stable").tolist()
    texts, afters = [*page.texts, *other.texts], [*page.afters, *other.afters]
    lines = [*page.lines, *(~line for line in other.lines)]
    for last, word in pairwise(order):
        if word >= count and joins[word - count]:
            afters[last] = " "
        elif last >= count > word and word and page.lines[word - 1] == page.lines[word]:
            afters[last] = " "  # the line that was broken into goes on
        elif lines[last] != lines[word] and afters[last] == " ":
            afters[last] = "\n"
    ends = [afters[a] != " " and lines[a] != lines[b] for a, b in pairwise(order)]
    afters[order[-1]] = "\n"
    return Words(
        [texts[word] for word in order],
        np.vstack([page.boxes, other.boxes])[order],
        [afters[word] for word in order],
        [0, *accumulate(ends)],
        np.vstack([page.spans, other.spans])[order],
    )
