"""Why a frame had no match, in words that say what to do."""

from __future__ import annotations

import numpy as np

from paragraph_py.recognition.frame import Frame

TOO_DARK = "Too dark. Turn on a light, or move out of the shadow."
TOO_BLURRED = "Too blurred. Hold still, and move back a little so that the camera can focus."
TOO_LITTLE = "Too little print in view. Show more of the page's text."
NOT_IN_PACK = "This page is not in this pack. Try another page, or show more of this one."

DARK = 40  # of 255: the brightest part of the frame
MIN_WORDS = 25  # blobs
EDGE_SHARE = 0.02  # of the pixels: the steepest, which are the edges of print if there is any
MIN_EDGE = 0.035  # of the paper's brightness, over four pixels
# An edge rises as much over one pixel as over four when sharp, a quarter as much when smeared.
MIN_SHARPNESS = 0.36
SIDE = 900  # pixels, at most, at which sharpness is judged


def _top(values: np.typing.NDArray[np.integer], share: float) -> float:
    counts = np.bincount(values.reshape(-1))[::-1].cumsum()
    return float(len(counts) - 1 - counts.searchsorted(share * counts[-1]))


def explain(frame: Frame, most_blobs: int) -> str:
    """Tell darkness, blur, bare paper and an unknown page apart."""
    level = (max(frame.width, frame.height) // SIDE).bit_length()
    grey = frame.pyramid.grey(level).astype(np.int16)
    paper = _top(grey[::4, ::4], 0.02)
    if paper < DARK:
        return TOO_DARK
    sharpness, edge = 1.0, 0.0
    for rows in (grey[::4], grey.T[::4]):  # a shake blurs one direction only
        near, far = (_top(np.abs(rows[:, gap:] - rows[:, :-gap]), EDGE_SHARE) for gap in (1, 4))
        sharpness, edge = min(sharpness, near / max(far, 1)), max(edge, far / paper)
    if edge < MIN_EDGE:
        return TOO_LITTLE
    if sharpness < MIN_SHARPNESS:
        return TOO_BLURRED
    return TOO_LITTLE if most_blobs < MIN_WORDS else NOT_IN_PACK
