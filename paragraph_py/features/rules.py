"""Taking rules, stripes and shadows out of an image. They would pass for ink, and swallow words."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.lanes import Grey

ALONG, ACROSS = 50, 20  # sigmas: longer than most words, and taller than a line of them
PAPER = 230  # the grey that bare paper becomes
DARKEST = 16  # added to each brightness, so that noise in the dark is no contrast


def _widened(image: Grey, extreme: np.ufunc, by: int) -> Grey:
    """The extreme of each pixel and of those `by` to its left and right."""
    out = image.copy("K")
    extreme(out[:, by:], image[:, :-by], out=out[:, by:])
    extreme(out[:, :-by], image[:, by:], out=out[:, :-by])
    return out


def _upright_rules(image: Grey, length: int) -> Grey:
    """What stays dark for `length` pixels down the image: a morphological closing.

    In a photograph no rule is quite straight or even, so it is drawn wider and darker than it is.
    """
    closed = np.pad(_widened(image, np.minimum, 1), ((length - 1, length - 1), (0, 0)), "reflect")
    for extreme in (np.maximum, np.minimum):
        covered = 1
        while step := min(covered, length - covered):
            closed, covered = extreme(closed[:-step], closed[step:]), covered + step
    return closed - np.minimum((_widened(closed, np.maximum, 2) - closed) // 2, closed)


def without_rules(image: Grey, along: int, across: int) -> Grey:
    """Divide an image by whatever is dark for `along` pixels of a row, or `across` of a column.

    Either may be 0, which leaves that direction alone.
    """
    ground = np.full_like(image, 255)
    for axes, length in (((1, 0), along), ((0, 1), across)):
        if length:
            closed = _upright_rules(image.transpose(axes), length).transpose(axes)
            np.minimum(ground, closed, out=ground)
    ratios = np.minimum(image, ground) + np.float32(DARKEST)
    ratios /= ground + np.float32(DARKEST)
    ratios *= PAPER
    return ratios.astype(np.uint8)
