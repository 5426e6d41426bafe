"""Whether words that paint nothing lie over their own print, as a scan's OCR layer does."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paragraph_py.geometry import Floats, Mask
from paragraph_py.sources.pdf.rendering import Pixels

MIN_CONTRAST = 32  # levels of 255 between faded print and its paper; a scan's grain has fewer
# Lengths are in heights of the word's box.
MARGIN = 0.4  # looked at around the box, to find the gaps between lines and between words
NARROWEST = 0.6  # a narrower box is widened: OCR puts that of a lone letter beside it
STEM = 0.3  # the widest stroke of a letter; a wider one is a box or a marker's
SPACE = 0.12  # the narrowest gap between words
BARE_LETTERS = 2.5  # widths of a letter: a longer stretch with no stroke is blanked or blacked out
BARE_SHARE = 0.6  # of a short word's width, likewise
QUIET = 1 / 3  # of the strokes along a line of print, at most, in the gap between two lines
FLAT = 0.4  # of a patch of print, at least, is plain paper


class Ink(NamedTuple):
    """What lies at a word's place."""

    inked: bool = False  # there are strokes all along it
    print_like: bool = False  # they are in a line on plain paper, unlike a photograph's
    fits: bool = False  # and they begin and end where the word does


def _longest(flags: Mask) -> int:
    """The longest run of True."""
    return int(np.diff(np.concatenate([[True], ~flags, [True]]).nonzero()[0]).max()) - 1


def _longest_bare(text: str) -> float:
    """The share of a word's width that may have no stroke. Full stops lie below the strokes."""
    marks = max(map(len, re.findall(r"[.,_]{2,}", text)), default=0)
    return min(BARE_LETTERS / len(text), BARE_SHARE) + marks / len(text)


def _ink_at(grey: Pixels, box: Sequence[float], text: str) -> Ink:
    """Look at a box whose word runs along the rows of `grey`."""
    left, top, right, bottom = box
    height = bottom - top
    widening = max(NARROWEST * height - (right - left), 0) / 2
    left, right = left - widening, right + widening
    margin = max(round(MARGIN * height), 1)
    x, y = max(round(left) - margin, 0), max(round(top) - margin, 0)
    patch = grey[y : max(round(bottom) + margin, 0), x : max(round(right) + margin, 0)]
    start, stop = max(round(left) - x, 0), max(round(right) - x, 0)
    upper, lower = (max(round(top + share * height) - y, 0) for share in (0.25, 0.8))
    if not patch[upper:lower, start:stop].size or right - left > 2 * (patch.shape[1] - start):
        return Ink()
    middle = patch.size // 2
    depth = np.abs(patch.astype(np.int16) - np.partition(patch, middle, axis=None)[middle])
    contrast = int(depth[upper:lower, start:stop].max())
    ink = depth > contrast // 2
    edges = np.diff(ink, axis=1, prepend=ink[:, :1])[:, start:stop]
    bare = _longest(~edges[upper:lower].any(axis=0))
    blotted = _longest(ink[upper:lower, start:stop].all(axis=0)) > STEM * height
    if contrast < MIN_CONTRAST or blotted or bare > _longest_bare(text) * (right - left):
        return Ink()
    strokes, centre = edges.sum(axis=1), (upper + lower) // 2
    gaps = max(strokes[: centre + 1].min(), strokes[min(centre, len(strokes) - 1) :].min())
    in_line = gaps <= QUIET * strokes[upper:lower].max()
    on_paper = (depth <= contrast // 6).mean() >= FLAT
    blank, near = ~ink[upper:lower].any(axis=0), margin // 2 + 1
    ends = (
        (blank[: start + near], blank[start:][:margin]),
        (blank[max(stop - near, 0) :], blank[:stop][-margin:]),
    )
    fits = all(_longest(out) >= SPACE * height and not inside.all() for out, inside in ends)
    return Ink(True, bool(in_line and on_paper), fits)


def over_own_print(
    grey: Pixels,
    boxes: Floats,
    texts: Sequence[str],
    lines: Sequence[int],
    painted: Mask,
    sideways: bool,
) -> Mask:
    """(N,) which of some words, none of which shows, are printed in the picture that is there.

    Args:
        grey: the page, drawn without its text.
        boxes: (N, 4) in its pixels.
        texts: the words.
        lines: the line of each.
        painted: (N,) whether each was painted, and so was covered. Some scanners do that too,
            but so does whoever hides text under a screenshot.
        sideways: whether most of the page's lines run down the picture.
    """
    found = []
    for (left, top, right, bottom), text in zip(boxes.tolist(), texts):
        across, down = right - left, bottom - top
        plain = len(text) > 3 and max(across, down) > 2 * min(across, down)
        if down > across if plain else sideways:
            found.append(_ink_at(grey.T, (top, left, bottom, right), text))
        else:
            found.append(_ink_at(grey, (left, top, right, bottom), text))
    inked, print_like, fits = np.array(found, np.bool_).reshape(-1, 3).T
    # One word is little evidence, so each line votes on whether it is print.
    line = np.unique(lines, return_inverse=True)[1]
    votes = np.bincount(line, print_like)
    in_print = ((votes > 0) & (2 * votes >= np.bincount(line, inked)))[line]
    if 2 * (fits & painted).sum() <= (inked & painted).sum():
        in_print &= ~painted
    return in_print & (inked | np.array([not any(map(str.isalnum, text)) for text in texts]))
