"""Mask what moves with the camera, so that optical flow follows only the paper."""

from __future__ import annotations

from functools import partial

import numpy as np

from paragraph_py.features.lanes import Grey
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.geometry import Floats, Mask
from paragraph_py.tracking.flow import Thumbnail

GLYPH_LEVEL = 2  # the pyramid level at which a pen's camera still resolves letters
MAX_AVERAGED_FRAMES, MIN_FRAMES = 45, 10  # of moving frames; no mask is learned before the minimum
# A pixel is static if its mean contrast exceeds the first, plus the second times its mean
# deviation. A line of print that slides along itself has less.
MIN_STATIC_CONTRAST, STATIC_RATIO = 0.02, 2.5
MIN_MOTION = 0.02  # mean change of contrast between frames; noise alone gives less
DARK_SHARE = 0.55  # of the paper's brightness; a darker pixel is print, or the pen
MAX_STROKE_RADIUS = 3  # pixels; a thicker dark region is not print
HALO = 4  # pixels around the pen, within which it raises the paper's contrast
LEARN_EVERY = 3  # frames


def _dilate(mask: Mask, pixels: int) -> Mask:
    mask = mask.copy()
    for _ in range(pixels):
        mask[1:] |= mask[:-1]
        mask[:-1] |= mask[1:]
        mask[:, 1:] |= mask[:, :-1]
        mask[:, :-1] |= mask[:, 1:]
    return mask


def _static_mask(grey: Grey, tip: Floats, learned: Mask | None) -> Mask:
    """Mask what is too thick and dark to be print, the fresh ink at the tip, and `learned`."""
    paper = np.sort(grey[::8, ::8], axis=None)[-1 - grey.size // 640]
    thick = _dilate(~_dilate(grey > DARK_SHARE * paper, MAX_STROKE_RADIUS), MAX_STROKE_RADIUS + 2)
    corners = tip + np.array([[-MAX_STROKE_RADIUS], [MAX_STROKE_RADIUS + 1]])
    (left, top), (right, bottom) = corners.clip(0).astype(int)
    thick[top:bottom, left:right] = True
    return _dilate(thick if learned is None else thick | learned, HALO)


class PenMask:
    """Learns which pixels move with the camera: the pen, its shadow, or a finger."""

    def __init__(self) -> None:
        self._mean: Floats | None = None
        self._last: Floats | None = None
        self._deviation: Floats | float = 0.0  # the mean absolute deviation from `_mean`
        self._frames_learned = self._frames_seen = 0
        self._learned: Mask | None = None

    def thumbnail(self, pyramid: Pyramid, tip: Floats) -> Thumbnail:
        """Return a frame's thumbnail with the pen masked, and learn from the frame."""
        thumbnail = Thumbnail(pyramid, GLYPH_LEVEL)
        self._frames_seen += 1
        if self._last is not None and self._last.shape != thumbnail.shape:
            self._mean = self._last = self._learned = None
            self._frames_learned, self._deviation = 0, 0.0
        thumbnail.fixed = partial(
            _static_mask, thumbnail.grey, tip / 2**thumbnail.level, self._learned
        )
        if self._frames_seen % LEARN_EVERY or self._frames_learned < MIN_FRAMES:
            self._learn(thumbnail.contrast)
        return thumbnail

    def _learn(self, contrast: Floats) -> None:
        if self._last is not None and np.abs(contrast - self._last)[::2, ::2].mean() < MIN_MOTION:
            return
        self._last = contrast
        self._frames_learned = min(self._frames_learned + 1, MAX_AVERAGED_FRAMES)
        mean = contrast if self._mean is None else self._mean
        change, gain = contrast - mean, np.float32(1 / self._frames_learned)
        self._mean = mean + change * gain
        self._deviation = self._deviation + (np.abs(change) - self._deviation) * gain
        if self._frames_learned >= MIN_FRAMES:
            threshold = MIN_STATIC_CONTRAST + STATIC_RATIO * self._deviation
            self._learned = np.abs(self._mean) > threshold
