"""The reasons why a frame had no match, each with advice on what to do."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.frame import Frame


class Reason(str):
    """An English sentence, with a code and values from which the app says it in any language."""

    code: str
    values: dict[str, str]

    @classmethod
    def of(cls, code: str, sentence: str, **values: str) -> Reason:
        reason = cls(sentence.format(**values))
        reason.code, reason.values = code, values
        return reason


# Each must suit a photograph as well as a video.
TOO_DARK = Reason.of("tooDark", "Too dark. Turn on a light, or move out of the shadow.")
TOO_BLURRED = Reason.of(
    "tooBlurred", "Too blurred. Try again from a little further back, with the camera steady."
)
TOO_LITTLE = Reason.of("tooLittle", "Too little print in view. Show more of the page.")
UNKNOWN = Reason.of(
    "unknown", "This page is not recognised. Try another page, or show more of this one."
)
MIRRORED = Reason.of(
    "mirrored", "The picture is mirrored. Use the back camera, or turn mirroring off."
)

DARK = 40  # of 255: the brightest part of the frame
SIDE = 900  # pixels, at most, at which sharpness is judged
EDGE_SHARE = 0.001  # of the pixels: the steepest, which are the edges of print if there is any
NOISE_PEAK = 4.0  # times the median step, which is about as far as noise goes at that share
GAP = 12  # pixels, over which even a smeared edge rises
MIN_EDGE = 0.05  # of the paper's brightness, over that gap
MIN_PRINT = 0.1  # of the pixels lie within that gap of an edge, in a view of a paragraph
MIN_SHARPNESS = 0.2  # of an edge's rise is within one pixel


def another_version(label: str) -> Reason:
    return Reason.of("anotherVersion", "Looks like another version of page {label}.", label=label)


def _upper_quantile(values: NDArray[np.integer], share: float) -> float:
    """Return the value that this share of some small whole numbers reach."""
    counts = np.bincount(values.reshape(-1), minlength=1)[::-1].cumsum()
    return float(len(counts) - 1 - counts.searchsorted(share * counts[-1]))


def explain_no_match(frame: Frame) -> str:
    """Return the reason: darkness, blur, bare paper or an unknown page."""
    level = (max(frame.width, frame.height) // SIDE).bit_length()
    grey = frame.pyramid.grey(level).astype(np.int16)
    paper = _upper_quantile(grey[::4, ::4], 0.02)
    if paper < DARK:
        return TOO_DARK
    edges, printed = [], 0.0
    for rows in (grey[::4], grey.T[::4]):  # a shake blurs one direction only
        near, far = (np.abs(rows[:, gap:] - rows[:, :-gap]) for gap in (1, GAP))
        noise = min(NOISE_PEAK * _upper_quantile(near, 0.5), 0.04 * paper)
        edges.append(
            (_upper_quantile(near, EDGE_SHARE) - noise, _upper_quantile(far, EDGE_SHARE) - noise)
        )
        printed += np.count_nonzero(far > MIN_EDGE * paper + noise) / max(2 * far.size, 1)
    if any(far > MIN_EDGE * paper and near < MIN_SHARPNESS * far for near, far in edges):
        return TOO_BLURRED
    return TOO_LITTLE if printed < MIN_PRINT else UNKNOWN
