"""Removing rules, stripes and shadows from an image. They would pass for ink, and join words."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.lanes import Grey
from paragraph_py.geometry import Indices, Mask

HORIZONTAL_LENGTH, VERTICAL_LENGTH = 50, 20  # sigmas: longer than most words, taller than a line
PAPER = 230  # the grey that bare paper becomes
DARKEST = 16  # added to each brightness, so that noise in the dark is no contrast
MOSTLY_RULED = 0.9  # a page's shares of rows and of columns: with more, choosing saves nothing
RULE_MARGIN = 4  # pixels beside a rule, beyond all that it changes and all that is read for that


def _widen(image: Grey, extreme: np.ufunc, by: int) -> Grey:
    """Return the extreme of each pixel and of those `by` to its left and right."""
    out = image.copy("K")
    extreme(out[:, by:], image[:, :-by], out=out[:, by:])
    extreme(out[:, :-by], image[:, by:], out=out[:, :-by])
    return out


def _sliding(image: Grey, extreme: np.ufunc, length: int) -> Grey:
    """Return the extreme of every `length` consecutive rows, of which there are fewer than rows."""
    covered = 1
    while step := min(covered, length - covered):
        image, covered = extreme(image[:-step], image[step:]), covered + step
    return image


def _divided(image: Grey, background: Grey) -> Grey:
    """Divide an image by its background, which is nowhere darker."""
    ratios = image + np.float32(DARKEST)
    ratios /= background + np.float32(DARKEST)
    ratios *= PAPER
    return ratios.astype(np.uint8)


def remove_shadows(image: Grey, width: int) -> Grey:
    """Divide an image by its morphological closing, which keeps the sharpest edge of a shadow.

    Whatever is dark over a square of `width` pixels becomes paper, and so do fingers and the desk.
    """
    closed = np.pad(image, width - 1, "edge")
    for extreme in (np.maximum, np.minimum):
        closed = _sliding(_sliding(closed, extreme, width).T, extreme, width).T
    return _divided(image, closed)


def _vertical_rules(image: Grey, length: int) -> Grey:
    """Keep only what stays dark for `length` pixels down the image: a morphological closing.

    In a photograph no rule is quite straight or even, so it is drawn wider and darker than it is.
    """
    closed = np.pad(_widen(image, np.minimum, 1), ((length - 1, length - 1), (0, 0)), "reflect")
    closed = _sliding(_sliding(closed, np.maximum, length), np.minimum, length)
    return closed - np.minimum((_widen(closed, np.maximum, 2) - closed) // 2, closed)


def remove_rules(image: Grey, horizontal: int, vertical: int) -> Grey:
    """Divide an image by whatever is dark for a long stretch of a row or a column.

    Args:
        image: (H, W) grey.
        horizontal: the least length of a horizontal rule, in pixels; 0 leaves those alone.
        vertical: the same for vertical rules.
    """
    background = np.full_like(image, 255)
    for axes, length in (((1, 0), horizontal), ((0, 1), vertical)):
        if length:
            closed = _vertical_rules(image.transpose(axes), length).transpose(axes)
            np.minimum(background, closed, out=background)
    return _divided(np.minimum(image, background), background)


def _with_margin(is_ruled: Mask) -> Indices:
    return np.convolve(is_ruled, np.ones(2 * RULE_MARGIN + 1))[RULE_MARGIN:-RULE_MARGIN].nonzero()[
        0
    ]


def _columns_near_rules(image: Grey, length: int) -> Indices:
    """Return the columns that are dark for half a rule's length, and those beside them."""
    block = min(max(length // 2, 1), len(image))
    widened = _widen(image, np.minimum, 1)
    lightest = widened[: len(image) // block * block].reshape(-1, block, image.shape[1]).max(axis=1)
    return _with_margin(np.minimum(lightest.min(axis=0), widened[-block:].max(axis=0)) < 255)


def _rows_near_rules(image: Grey, length: int) -> Indices:
    """Return the rows that may have a rule, and those beside them. It reads 8 pixels at once."""
    count = max(length // 8 - 1, 1)  # whole bytes in any rule; only half need lie on the page
    white = np.pad(np.packbits(image == 255, axis=1), ((0, 0), (count // 2 + 1,) * 2))
    white = _widen(white.T, np.bitwise_and, 1)
    return _with_margin(_sliding(white, np.bitwise_or, count).min(axis=0) == 0)


def remove_page_rules(image: Grey, horizontal: int, vertical: int) -> Grey:
    """Give the result of `remove_rules`, more quickly, for a page that is mostly white."""
    rows, columns = _rows_near_rules(image, horizontal), _columns_near_rules(image, vertical)
    if len(rows) / image.shape[0] + len(columns) / image.shape[1] > MOSTLY_RULED:
        return remove_rules(image, horizontal, vertical)
    tones = remove_rules(np.arange(256, dtype=np.uint8)[None], 0, 0).tobytes()
    plain = np.frombuffer(bytearray(image.data).translate(tones), np.uint8).reshape(image.shape)
    if len(rows):
        plain[rows] = remove_rules(image[rows], horizontal, 0)
    if len(columns):  # where two rules cross, the darker counts, and so the lighter result
        erased = remove_rules(image.take(columns, axis=1), 0, vertical)
        plain[:, columns] = np.maximum(plain.take(columns, axis=1), erased)
    return plain
