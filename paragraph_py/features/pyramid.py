"""An image pyramid, and the blobs that a blur and a local threshold find at each scale."""

from __future__ import annotations

import math
from functools import reduce
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import MIN_AREA, SPECK_AREA, Blobs, Ink, letter_blobs
from paragraph_py.features.components import Components
from paragraph_py.features.lanes import (
    ALIGN,
    Grey,
    Grey16,
    as_packed,
    block_means,
    block_sums,
    blur,
    blur_steps,
    fill_lanes,
    shift_down,
    wide_block_sums,
)
from paragraph_py.features.scale_space import ScaleSpace
from paragraph_py.geometry import Floats, Mask, Points, lattice

_Pixel = TypeVar("_Pixel", np.uint8, np.uint16)

NOISE_FLOOR = 1.4 * 256  # ink stands out by this many grey levels, even in the dark
DARKEST = 20 * 256  # added to each brightness, so that noise in the dark is no contrast
SPECK_SHARE = 0.45  # but this many are dot leaders, halftone or noise
MAX_AREA = 4000.0  # square sigmas; larger blobs are rules, pictures and the paper's edge
# Only frames have scales of more passes, and their lens has done the rest. The full image gets them
# all, since it may have been resampled.
MAX_HALVED_PASSES = 4
LETTER_PIXELS = 4  # the least area of a letter
PAPER_REACH = 2  # blocks of 8 pixels, within which some bare paper lies beside any letter
_AROUND = lattice(-5, 5, 5)  # pixels


class ScaleLevel(NamedTuple):
    """One scale of an image: halved `level` times, and then blurred `passes` times."""

    level: int
    passes: int

    @property
    def sigma(self) -> float:
        """The blur, in pixels of the full image; a pixel's own box has a variance of 1/12."""
        return float(2**self.level * math.sqrt(self.passes / 4 + 1 / 12))

    @property
    def coarser(self) -> ScaleLevel:
        """A scale with 1.2 to 1.5 times the blur."""
        return ScaleLevel(self.level, 4) if self.passes == 2 else ScaleLevel(self.level + 1, 2)


def _padded(image: Grey | Grey16, margin: int, dtype: type[_Pixel]) -> NDArray[_Pixel]:
    """Repeat the edges by `margin`, and on the right and bottom to a multiple of `ALIGN`."""
    height, width = image.shape
    bottom, right = margin + height, margin + width
    out = np.empty(
        (-(-(bottom + margin) // ALIGN) * ALIGN, -(-(right + margin) // ALIGN) * ALIGN), dtype
    )
    out[margin:bottom, margin:right] = image
    out[margin:bottom, :margin] = image[:, :1]
    out[margin:bottom, right:] = image[:, -1:]
    out[:margin] = out[margin]
    out[bottom:] = out[bottom - 1]
    return out


def _aligned(image: NDArray[_Pixel]) -> NDArray[_Pixel]:
    """Return an image whose sides are multiples of `ALIGN`: the same one, or a padded copy."""
    is_ready = image.flags.c_contiguous and not (image.shape[0] % ALIGN or image.shape[1] % ALIGN)
    return image if is_ready else _padded(image, 0, image.dtype.type)


def _stretch_rows(image: Floats) -> Floats:
    """Make an image four times as tall. Rows are interpolated, as steps would look like edges."""
    rows = np.ascontiguousarray(np.concatenate([image[:1], image, image[-1:]]))
    between = np.array([[1], [3], [5], [7]], np.float32) / 8 * (rows[1:] - rows[:-1])[:, None]
    between += rows[:-1, None]
    return between.reshape(-1, image.shape[1])[2:-2]


class Pyramid:
    """A grey image and its halvings, each computed when it is first needed."""

    def __init__(self, image: Grey) -> None:
        self.height, self.width = image.shape
        self._greys = {0: _aligned(image)}
        self._sums: dict[int, Grey16] = {}
        self._spaces: dict[int, ScaleSpace] = {}
        # The last blurs are kept, for another threshold.
        self._blurred: tuple[ScaleLevel, Grey16, Floats] | None = None

    @property
    def image(self) -> Grey:
        """The full image, without padding."""
        return self.grey(0)[: self.height, : self.width]

    def grey(self, level: int) -> Grey:
        """Return the image halved `level` times. Its right and bottom edges are padded."""
        if level not in self._greys:
            sums = self.sums(level)
            means = shift_down(as_packed(sums).copy(), 2).view(np.uint16).reshape(sums.shape)
            self._greys[level] = _padded(means, 0, np.uint8)
        return self._greys[level]

    def sums(self, level: int) -> Grey16:
        """Return the same level as `grey` does, but with ten bits a pixel."""
        if not level:
            return self.grey(0) * np.uint16(4)
        if level not in self._sums:
            self._sums[level] = (
                block_means(_aligned(self.sums(level - 1)))
                if level > 1
                else block_sums(self.grey(0))
            )
        return self._sums[level]

    def scale_space(self, level: int) -> ScaleSpace:
        """Return the scale space of the image halved `level` times."""
        if level not in self._spaces:
            size = self.width >> level, self.height >> level
            self._spaces[level] = ScaleSpace(self.sums(level), *size)
        return self._spaces[level]

    def brightness(self, xy: Points, level: int) -> Floats:
        """Return the grey of a level's pixel under each of (N, 2) points of the full image."""
        grey = self.grey(level)
        last = ((self.width - 1) >> level, (self.height - 1) >> level)
        x, y = np.clip(xy / 2**level, 0, last).astype(np.intp).T
        return grey[y, x].astype(np.float64)

    def local_range(self, xy: Points, level: int) -> Floats:
        """Return by how much a level's grey varies around each of (N, 2) points of the image."""
        around = (xy + _AROUND[:, None] * 2**level).reshape(-1, 2)
        return np.ptp(self.brightness(around, level).reshape(len(_AROUND), len(xy)), axis=0)

    def _blurs(self, scale: ScaleLevel) -> tuple[Grey16, Floats]:
        """Return the image at a scale, and its background: 5.5 times the blur, at 1/4 the size."""
        if self._blurred is None or self._blurred[0] != scale:
            level, margin = scale.level, scale.passes
            image, bits = (self.sums(level), 10) if level else (self.grey(0).astype(np.uint16), 8)
            passes = min(scale.passes, MAX_HALVED_PASSES) if level else scale.passes
            narrow = blur(image, bits, (1,) * passes)
            coarse = _padded(wide_block_sums(image), margin, np.uint16)
            wide = blur(coarse, bits + 4, blur_steps(2 * scale.passes))[margin:, margin:]
            height, width = image.shape
            self._blurred = scale, narrow, wide[: height // 4, : width // 4].astype(np.float32)
        return self._blurred[1:]

    def _paper(self, level: int) -> Floats:
        """Estimate the paper's grey as the brightest block nearby, at the background's size."""
        blocks = self.sums(level + 3)
        for _ in range(2):  # down, and then across
            padded = np.concatenate(
                [blocks[:1]] * PAPER_REACH + [blocks] + [blocks[-1:]] * PAPER_REACH
            )
            shifts = (padded[shift : shift + len(blocks)] for shift in range(2 * PAPER_REACH + 1))
            blocks = reduce(np.maximum, shifts).T
        return (blocks * np.float32(64)).repeat(2, axis=0).repeat(2, axis=1)

    def contrast(self, scale: ScaleLevel) -> Floats:
        """Return each pixel's contrast with its background: 0 on paper, and down to -1 on ink."""
        narrow, background = self._blurs(scale)
        rows, columns = self.height >> scale.level, self.width >> scale.level
        gains = _stretch_rows(_stretch_rows(1 / (background + DARKEST).T)[:columns].T)[:rows]
        contrast = narrow[:rows, :columns] + np.float32(DARKEST)
        contrast *= gains
        contrast -= 1
        return contrast

    def mask(self, scale: ScaleLevel, ink: Ink = Ink.DARK, threshold: float = 1.0) -> Mask:
        """Mark the pixels that differ from their background by `threshold` times `ink.contrast`."""
        narrow, background = self._blurs(scale)
        height, width = narrow.shape
        if ink is Ink.LETTERS:
            background = self._paper(scale.level)[: height // 4, : width // 4]
        light = ink is Ink.LIGHT
        step = background * (ink.contrast * threshold) + NOISE_FLOOR
        limit = np.minimum(background + step, 0xFFFF) if light else np.maximum(background - step, 0)
        limits = fill_lanes(limit.astype(np.uint16)).view(np.uint16)[:, None]
        rows = narrow.reshape(-1, 4, width)
        mask: Mask = (rows > limits if light else rows < limits).reshape(height, width)
        edge = max(scale.passes // 2, 1)
        mask[:edge] = mask[max((self.height >> scale.level) - edge, 0) :] = False
        mask[:, :edge] = mask[:, max((self.width >> scale.level) - edge, 0) :] = False
        return mask

    def blobs(self, scale: ScaleLevel, ink: Ink = Ink.DARK, threshold: float = 1.0) -> Blobs:
        """Detect the blobs at one scale, from the top down, in pixels of the full image."""
        xy, areas = Components(self.mask(scale, ink, threshold)).measure()
        if ink is Ink.LETTERS:
            large = areas >= LETTER_PIXELS
            return letter_blobs(xy[large], areas[large]).scaled(2**scale.level)
        found = Blobs(xy, areas, scale.sigma / 2**scale.level, ink)
        unit = found.sigma**2
        kept = (areas >= MIN_AREA * unit) & (areas <= MAX_AREA * unit)
        solid = kept & (areas >= SPECK_AREA * unit)
        if solid.sum() < (1 - SPECK_SHARE) * kept.sum():
            kept = solid
        return found.subset(kept).scaled(2**scale.level)
