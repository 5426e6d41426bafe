"""Decide whether invisible words are a scan's OCR layer, by looking for print beneath them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paragraph_py.geometry import Floats, Mask
from paragraph_py.sources.pdf.rendering import Pixels

MIN_CONTRAST = 32  # levels of 255 between faded print and its paper; a scan's grain has fewer
# Lengths are in heights of the word's box.
MARGIN = 0.4  # examined around the box, to find the gaps between lines and between words
MIN_BOX_WIDTH = 0.6  # a narrower box is widened, since OCR misplaces a lone letter's box
MAX_STROKE_WIDTH = 0.3  # anything wider is a redaction box or a marker pen
MIN_WORD_GAP = 0.12  # the narrowest space between words
MAX_BLANK_LETTERS = 2.5  # letter widths without a stroke; more has been blanked or blacked out
MAX_BLANK_SHARE = 0.6  # the same limit for a short word, as a share of its width
MAX_INTERLINE_EDGES = 1 / 3  # edges in the gap between lines, as a share of those within a line
MIN_PAPER_SHARE = 0.4  # of a patch of print that is plain paper


class InkEvidence(NamedTuple):
    """What the image shows at a word's position."""

    inked: bool = False  # there are strokes all along it
    print_like: bool = False  # the strokes form a line on plain paper, unlike a photograph's
    fits: bool = False  # the strokes begin and end where the word does


def _longest_run(flags: Mask) -> int:
    """Return the length of the longest run of True."""
    return int(np.diff(np.concatenate([[True], ~flags, [True]]).nonzero()[0]).max()) - 1


def _max_blank_share(text: str) -> float:
    """Return the share of a word's width that may have no strokes.

    Runs of full stops, commas and underscores lie below the band that is examined.
    """
    marks = max(map(len, re.findall(r"[.,_]{2,}", text)), default=0)
    return min(MAX_BLANK_LETTERS / len(text), MAX_BLANK_SHARE) + marks / len(text)


def _measure_ink(grey: Pixels, box: Sequence[float], text: str) -> InkEvidence:
    """Examine the image at a word's box. The word must run along the rows of `grey`."""
    left, top, right, bottom = box
    height = bottom - top
    widening = max(MIN_BOX_WIDTH * height - (right - left), 0) / 2
    left, right = left - widening, right + widening
    margin = max(round(MARGIN * height), 1)
    x, y = max(round(left) - margin, 0), max(round(top) - margin, 0)
    patch = grey[y : max(round(bottom) + margin, 0), x : max(round(right) + margin, 0)]
    start, stop = max(round(left) - x, 0), max(round(right) - x, 0)
    upper, lower = (max(round(top + share * height) - y, 0) for share in (0.25, 0.8))
    if not patch[upper:lower, start:stop].size or right - left > 2 * (patch.shape[1] - start):
        return InkEvidence()
    middle = patch.size // 2
    deviation = np.abs(patch.astype(np.int16) - np.partition(patch, middle, axis=None)[middle])
    contrast = int(deviation[upper:lower, start:stop].max())
    ink = deviation > contrast // 2
    edges = np.diff(ink, axis=1, prepend=ink[:, :1])[:, start:stop]
    blank_run = _longest_run(~edges[upper:lower].any(axis=0))
    is_blotted = _longest_run(ink[upper:lower, start:stop].all(axis=0)) > MAX_STROKE_WIDTH * height
    if contrast < MIN_CONTRAST or is_blotted or blank_run > _max_blank_share(text) * (right - left):
        return InkEvidence()
    strokes, centre = edges.sum(axis=1), (upper + lower) // 2
    gaps = max(strokes[: centre + 1].min(), strokes[min(centre, len(strokes) - 1) :].min())
    in_line = gaps <= MAX_INTERLINE_EDGES * strokes[upper:lower].max()
    on_paper = (deviation <= contrast // 6).mean() >= MIN_PAPER_SHARE
    blank, near = ~ink[upper:lower].any(axis=0), margin // 2 + 1
    ends = (
        (blank[: start + near], blank[start:][:margin]),
        (blank[max(stop - near, 0) :], blank[:stop][-margin:]),
    )
    fits = all(
        _longest_run(out) >= MIN_WORD_GAP * height and not inside.all() for out, inside in ends
    )
    return InkEvidence(True, bool(in_line and on_paper), fits)


def find_ocr_words(
    grey: Pixels,
    boxes: Floats,
    texts: Sequence[str],
    lines: Sequence[int],
    painted: Mask,
    sideways: bool,
) -> Mask:
    """Return an (N,) mask of the invisible words that are printed in the image beneath them.

    Args:
        grey: (H, W) the page, rendered without its text.
        boxes: (N, 4) in its pixels.
        texts: the words.
        lines: the line of each.
        painted: (N,) whether each was painted and then covered. Some scanners write their
            OCR layer that way, but so does someone who hides text under a screenshot.
        sideways: whether most of the page's lines run down the image.
    """
    found = []
    for (left, top, right, bottom), text in zip(boxes.tolist(), texts):
        across, down = right - left, bottom - top
        has_clear_direction = len(text) > 3 and max(across, down) > 2 * min(across, down)
        if down > across if has_clear_direction else sideways:
            found.append(_measure_ink(grey.T, (top, left, bottom, right), text))
        else:
            found.append(_measure_ink(grey, (left, top, right, bottom), text))
    inked, print_like, fits = np.array(found, np.bool_).reshape(-1, 3).T
    # One word is little evidence, so each line votes on whether it is print.
    line = np.unique(lines, return_inverse=True)[1]
    votes = np.bincount(line, print_like)
    in_print = ((votes > 0) & (2 * votes >= np.bincount(line, inked)))[line]
    if 2 * (fits & painted).sum() <= (inked & painted).sum():
        in_print &= ~painted
    return in_print & (inked | np.array([not any(map(str.isalnum, text)) for text in texts]))
