"""A Gaussian scale space, and the extrema of its differences (Lowe's DoG detector)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.features.lanes import Grey16, as_packed, blur, shift_down
from paragraph_py.geometry import Floats, Indices

BASE_SIGMA = 1.25  # pixels: the scale of an extremum in an octave's first level
MIN_SIDE = 16  # pixels, of the smallest octave
BITS = 12  # of a level's pixels, so that white is 4080
BORDER = 4  # pixels at a level's edge, which its blur has spoilt
MIN_RESPONSE = 7  # of the difference: half a grey level
MAX_EDGE_RATIO = 12.0  # squared trace over determinant of the Hessian; an edge has no one place
DARKEST = 60 * 16  # added to each brightness, so that noise in the dark is no contrast
COARSE_BIAS = 0.8  # a keypoint's strength rises with its scale to this power: it shows from afar


@dataclass(frozen=True)
class Extrema:
    """Places in a scale space, the strongest first. Lengths are in pixels of each one's level."""

    levels: Indices
    x: Floats  # the first pixel's middle is at 0
    y: Floats
    sigmas: Floats
    strengths: Floats

    def subset(self, rows: Indices) -> Extrema:
        """Return some of the extrema."""
        return Extrema(*(field[rows] for field in vars(self).values()))


def _blurred(image: Grey16, bits: int, steps: tuple[int, ...]) -> Grey16:
    blurred = blur(image, bits, steps)
    shift_down(as_packed(blurred), 16 - BITS)
    return blurred


def _halved(image: Grey16) -> Grey16:
    """Take every other pixel, and repeat the last column to fill 64 bits."""
    half = image[::2, ::2]
    out = np.empty((len(half), -(-half.shape[1] // 4) * 4), np.uint16)
    out[:, : half.shape[1]] = half
    out[:, half.shape[1] :] = half[:, -1:]
    return out


def _curvatures(around: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the second derivatives, xx, yy and xy, of (9, N) blocks of 3 x 3 values."""
    twice = 2 * around[4]
    xy = (around[0] + around[8] - around[2] - around[6]) * np.float32(0.25)
    return around[3] + around[5] - twice, around[1] + around[7] - twice, xy


class ScaleSpace:
    """An image at two blurs an octave. The levels lie end to end, so one call samples them all.

    Attributes:
        pixels: the levels, flattened.
        starts: (L,) where each level begins.
        widths: (L,) the length of its rows.
    """

    def __init__(self, image: Grey16, width: int, height: int) -> None:
        """Take (H, W) values of ten bits, of which the top left `width` by `height` are real."""
        levels: list[Grey16] = []
        wider = []
        base = _blurred(image, 10, (1,) * 6)
        while not levels or min(base.shape) >= MIN_SIDE:
            # Variances of 1.5, 3 and 6 square pixels.
            middle = _blurred(base, BITS, (1, 1, 2))
            top = _blurred(middle, BITS, (2, 2, 2))
            levels += [base, middle]
            wider += [middle, top]
            base = _halved(top)
        self.pixels = np.concatenate([level.reshape(-1) for level in levels]).view(np.int16)
        self._differences = np.concatenate([level.reshape(-1) for level in wider]).view(np.int16)
        self._differences -= self.pixels
        self.starts = np.cumsum([0, *(level.size for level in levels)], dtype=np.intp)
        self.widths = np.array([level.shape[1] for level in levels], np.intp)
        octaves = np.arange(len(levels)) // 2
        self._limits = (np.array([[width], [height]]) >> octaves) - BORDER

    def _turning_points(self) -> Indices:
        """Return the pixels that are above, or below, all four of their neighbours."""
        flat, margin = self._differences, int(self.widths[0])
        # Whether the difference rises towards the right, from the left, downwards and from above.
        right, left, down, up = np.zeros((4, -(-(len(flat) + margin) // 8) * 8), np.bool_)
        np.greater(flat[1:], flat[:-1], out=right[: len(flat) - 1])
        left[1:] = right[:-1]
        for start, stop, width in zip(self.starts[::2], self.starts[2::2], self.widths[::2]):
            rises = down[start : stop - width]
            np.greater(flat[start + width : stop], flat[start : stop - width], out=rises)
            up[start + width : stop] = rises
        a, b, c, d = (each.view(np.uint64) for each in (right, left, down, up))
        end = len(flat) - self.widths[-1] - 1  # the pixels after it lack a neighbour
        return ((a ^ b) & (c ^ d) & ~(a ^ c)).view(np.bool_)[:end].nonzero()[0]

    def _peaks(self) -> tuple[Indices, Indices, Floats]:
        """Find the extrema in place that do not lie along an edge.

        Returns:
            Their (N,) offsets and levels, and the (9, N) differences about them, made positive.
        """
        flat, offsets = self._differences, self._turning_points()
        offsets = offsets[np.abs(flat[offsets]) > MIN_RESPONSE]
        levels = self.starts.searchsorted(offsets, "right") - 1
        rows = offsets + self.widths[levels] * np.arange(-1, 2)[:, None]
        around = flat[(rows[:, None] + np.arange(-1, 2)[:, None]).reshape(-1)].reshape(9, -1)
        around = (around * np.sign(around[4])).astype(np.float32)
        xx, yy, xy = _curvatures(around)
        is_round = MAX_EDGE_RATIO * (xx * yy - xy * xy) > (xx + yy) ** 2
        kept = (is_round & (around[4] >= around.max(axis=0))).nonzero()[0]
        return offsets[kept], levels[kept], around[:, kept]

    def extrema(self) -> Extrema:
        """Find the extrema in place and scale, to a fraction of a pixel and of a level."""
        offsets, levels, around = self._peaks()
        y, x = np.divmod(offsets - self.starts[levels], self.widths[levels])
        peak, signs = around[4], np.sign(self._differences[offsets])
        # The next finer level of an octave's first, and the next coarser of its second, are in
        # other octaves.
        second, last = levels & 1, len(self.widths) - 1
        finer, coarser = np.maximum(levels - 1, 0), np.minimum(levels + 1, last)
        below = self._read(finer, x << (1 - second), y << (1 - second)) * signs
        above = self._read(coarser, x >> second, y >> second) * signs
        below = np.where(levels == 0, np.float32(0.9) * peak, below)
        above = np.where(levels == last, np.float32(0.9) * peak, above)

        right, bottom = (each[levels] for each in self._limits)
        is_inside = (np.minimum(x, y) >= BORDER) & (x < right) & (y < bottom)
        kept = (is_inside & (peak > np.maximum(below, above))).nonzero()[0]
        around, below, above, levels = around[:, kept], below[kept], above[kept], levels[kept]
        xx, yy, xy = _curvatures(around)
        hessian = xx * yy - xy * xy

        slope_x, slope_y = (around[5] - around[3]) / 2, (around[7] - around[1]) / 2
        step = (above - below) / (2 * (2 * around[4] - above - below))
        sigmas = BASE_SIGMA * np.exp2(((levels & 1) + step) / 2, dtype=np.float32)
        contrast = np.sqrt(hessian) * sigmas**2 / (self.pixels[offsets[kept]] + np.float32(DARKEST))
        strengths = contrast * (sigmas * (1 << (levels >> 1))) ** COARSE_BIAS
        found = Extrema(
            levels,
            (x[kept] + ((xy * slope_y - yy * slope_x) / hessian).clip(-0.7, 0.7)).astype("f4"),
            (y[kept] + ((xy * slope_x - xx * slope_y) / hessian).clip(-0.7, 0.7)).astype("f4"),
            sigmas,
            strengths,
        )
        return found.subset((-strengths).argsort())

    def _read(self, levels: Indices, x: Indices, y: Indices) -> Floats:
        offsets = self.starts[levels] + y * self.widths[levels] + x
        return self._differences.take(offsets, mode="clip").astype(np.float32)
