"""Taking shadows and fingers out of a frame. Their edges would pass for ink, and swallow words."""

from __future__ import annotations

import numpy as np

from paragraph_py.features.lanes import Grey

DOUBLINGS = 5  # whatever is dark over 2**5 pixels both ways is not print
PAPER = 230  # the grey that bare paper becomes


def surroundings(image: Grey) -> Grey:
    """The image with its print filled in: a morphological closing, which keeps edges in place."""
    margin = 2**DOUBLINGS - 1
    closed = np.pad(image, margin, "edge")
    for extreme in (np.maximum, np.minimum):
        for step in (1 << power for power in range(DOUBLINGS)):
            closed = extreme(closed[:-step], closed[step:])
            closed = extreme(closed[:, :-step], closed[:, step:])
    return closed


def evenly_lit(image: Grey) -> Grey:
    """Divide an image by its surroundings."""
    return (image * np.uint16(PAPER) // np.maximum(surroundings(image), 1)).astype(np.uint8)
