"""Merge a form's filled-in text into the page's words, each line after its label."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, groupby, pairwise

import numpy as np

from paragraph_py.geometry import Floats
from paragraph_py.sources.pdf.text_runs import transform_boxes
from paragraph_py.sources.text.words import Words


def _rotate_upright(boxes: Floats, direction: Floats) -> Floats:
    """Rotate (N, 4) boxes so that x runs along the lines of text, and y down."""
    cos, sin = direction
    return transform_boxes(boxes, np.array([[cos, sin, 0], [-sin, cos, 0]]))


def _insertion_point(line: Floats, boxes: Floats, lines: list[int]) -> tuple[int, bool]:
    """Return how many page words precede a line of form text, and if the last is beside it."""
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


def merge_form_words(page: Words, form: Words, direction: Floats) -> Words:
    """Insert each line of `form` in reading order. `direction` is the way that lines run."""
    page_boxes, form_boxes = (_rotate_upright(words.boxes, direction) for words in (page, form))
    insert_at = np.zeros(len(form.texts), np.intp)  # how many page words precede each
    joins_line = np.zeros(len(form.texts), np.bool_)  # whether it joins the previous word's line
    for _, line in groupby(range(len(form.texts)), form.lines.__getitem__):
        members = list(line)
        insert_at[members], joins_line[members[0]] = _insertion_point(
            form_boxes[members], page_boxes, page.lines
        )
    count = len(page.texts)
    order = np.append(2 * np.arange(count) + 1, 2 * insert_at).argsort(kind="stable").tolist()
    texts, afters = [*page.texts, *form.texts], [*page.afters, *form.afters]
    lines = [*page.lines, *(~line for line in form.lines)]
    for last, word in pairwise(order):
        if word >= count and joins_line[word - count]:
            afters[last] = " "
        elif last >= count > word and word and page.lines[word - 1] == page.lines[word]:
            afters[last] = " "  # the interrupted line continues
        elif lines[last] != lines[word] and afters[last] == " ":
            afters[last] = "\n"
    ends = [afters[a] != " " and lines[a] != lines[b] for a, b in pairwise(order)]
    afters[order[-1]] = "\n"
    return Words(
        [texts[word] for word in order],
        np.vstack([page.boxes, form.boxes])[order],
        [afters[word] for word in order],
        [0, *accumulate(ends)],
        np.vstack([page.spans, form.spans])[order],
    )
