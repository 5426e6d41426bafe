"""Optical flow: the homography between two frames, from their pixels alone.

This needs no page and no whole words, so it works through blur, and over margins and handwriting.
It drifts, so it only bridges the frames between those in which the print is paired.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from paragraph_py.features.pyramid import Pyramid, ScaleLevel
from paragraph_py.geometry import (
    IDENTITY,
    Floats,
    Indices,
    Mask,
    Matrix,
    Points,
    project,
    with_ones,
)

SIDE = 320  # pixels, at most, at which frames are compared
CELL = 6  # pixels; each cell of a grid gives one sample at most
SAMPLES, MIN_SAMPLES = 500, 8
MIN_SLOPE = 0.012  # of the paper's brightness a pixel: above noise, grain and show-through
COARSE_SAMPLES = 160  # samples of the first, coarse search
SEARCH_RADIUS = 9  # coarse pixels, that the search goes either way from the guess
PEAKS = 3  # shifts that are tried: lines of print make several look alike
MIN_COARSE_CORRELATION = 0.6  # below it, the fine scale is not tried
COARSE_STEPS, FINE_STEPS = 3, 5
# How far one frame is expected to stray from the guess, in half-widths of the picture: in turn and
# stretch, in shift, and in perspective. This decides only where there is little to see.
_MOTION_SPREAD = np.array([0.02, 0.02, 10, 0.02, 0.02, 10, 0.01, 0.01])
NOISE = 0.05  # of a sample, in the paper's brightness; generous, as neighbours err together
_PRIOR = np.diag((NOISE / _MOTION_SPREAD) ** 2)
CONVERGED = 0.05  # pixels of the plane: after a step this small, the next would be lost in noise
STRONG_EDGE, FADED = (
    0.08,
    0.25,
)  # an edge of this height has gone if less than this share of it is left
BLURRED, SMEARED = 0.8, 0.6  # one frame's sharpness over the other's; when smeared, detail is gone
BLURRED_CORRELATION = 0.6  # correlation between a sharp frame and a blurred one
CHANGE, CHANGED_SHARE = 12, 0.003  # grey levels, and of the pixels: more than noise does
MIN_ISOTROPY = 0.02  # the weaker direction's share of the slopes; along one line, nothing tells


def subsample(pixels: Indices, most: int) -> Indices:
    """Return evenly spaced items of a list, no more than `most` of them."""
    return pixels[:: len(pixels) // most + 1]


class ContrastImage:
    """A frame's contrast at one scale: 0 on bare paper, and negative on ink."""

    def __init__(self, contrast: Floats, to_frame: float, moving: Floats | None) -> None:
        self.contrast, self.to_frame, self._moving = contrast, to_frame, moving
        self.height, self.width = contrast.shape
        self._last = np.array([[self.width - 3.0], [self.height - 3.0]])
        self._corners = np.array([[0], [1], [self.width], [self.width + 1]])

    def _peaks(self, strength: Floats) -> tuple[Indices, Floats]:
        """Return the strongest pixel of each grid cell, and its strength."""
        if self._moving is not None:
            strength = strength * self._moving
        rows, columns = ((side - 4) // CELL for side in strength.shape)
        cells = strength[2 : 2 + rows * CELL, 2 : 2 + columns * CELL]
        cells = cells.reshape(rows, CELL, columns, CELL).swapaxes(1, 2).reshape(-1, CELL * CELL)
        best, each = cells.argmax(axis=1), np.arange(len(cells))
        y, x = each // columns * CELL + best // CELL, each % columns * CELL + best % CELL
        return (y + 2) * self.width + x + 2, cells[each, best]

    @property
    def paper(self) -> Floats:
        """The contrast, without what is fixed to the camera."""
        return self.contrast if self._moving is None else self.contrast * self._moving

    def places(self, pixels: Indices) -> Points:
        """Return the (N, 2) middles of some pixels, in the frame's coordinates."""
        return (np.stack([pixels % self.width, pixels // self.width], axis=1) + 0.5) * self.to_frame

    @cached_property
    def cores(self) -> Indices:
        """Sample pixels in the middle of ink."""
        pixels, depths = self._peaks(-self.contrast)
        return subsample(pixels[depths > MIN_SLOPE], COARSE_SAMPLES)

    @cached_property
    def steepest(self) -> tuple[Indices, Mask]:
        """Each cell's pixel of steepest gradient, and whether that is steep enough for an edge."""
        flat, width = self.contrast.reshape(-1), self.width
        across, down = np.zeros((2, len(flat)), np.float32)
        np.subtract(flat[2:], flat[:-2], out=across[1:-1])
        np.subtract(flat[2 * width :], flat[: -2 * width], out=down[width:-width])
        pixels, strengths = self._peaks((np.abs(across) + np.abs(down)).reshape(-1, width))
        return pixels, strengths > 2 * MIN_SLOPE

    @cached_property
    def edges(self) -> Edges:
        """Edge samples from all over the image."""
        pixels, is_edge = self.steepest
        return Edges(self, subsample(pixels[is_edge], SAMPLES))

    @cached_property
    def sharpness(self) -> float:
        """The median gradient of the edges, which blur lowers."""
        slopes = np.sort(np.abs(self.edges.slopes).sum(axis=1))
        return float(slopes[len(slopes) // 2]) if len(slopes) else 1e-9

    def read(self, to_frame: Matrix, places: Floats) -> tuple[Floats, Floats]:
        """Sample the contrast where a homography takes (3, N) points. Also return 1 for those in
        view.

        Points are columns here, since numpy is far quicker along a long row than a short one.
        """
        mapped = to_frame @ places
        at = mapped[:2] / (np.maximum(mapped[2], 1e-9) * self.to_frame) - 0.5
        held = np.minimum(np.maximum(at, 1), self._last)
        whole = held.astype(np.intp)
        x, y = held - whole
        pixels = whole[1] * self.width + whole[0]
        a, b, c, d = self.contrast.take(pixels + self._corners).astype(np.float64)
        upper = a + (b - a) * x
        inside = at == held
        seen = (inside[0] & inside[1]).astype(np.float64)
        if self._moving is not None:
            seen *= self._moving.take(pixels)
        return upper + (c + (d - c) * x - upper) * y, seen


class EdgeAlignment(NamedTuple):
    """The result of aligning one image's edges with another image."""

    motion: Matrix  # from the first frame to the second
    correlation: float = 0.0  # the correlation of the edges' heights
    is_isotropic: bool = False  # the edges run in more than one direction
    seen: float = 0.0  # the share of them that the second frame takes in
    lost: int = 0  # of those, how many it lacks


class Edges:
    """Pixels on the edges of ink, by which their picture is aligned with others.

    Attributes:
        xy: (N, 2) their places in the frame.
        slopes: (N, 2) of the contrast, for each pixel of the frame.
    """

    def __init__(self, plane: ContrastImage, pixels: Indices) -> None:
        flat, self._pixel = plane.contrast.reshape(-1), plane.to_frame
        steps = np.array([1, plane.width])
        self.xy, self._target = plane.places(pixels), flat[pixels].astype(np.float64)
        rises = flat[pixels[:, None] + steps] - flat[pixels[:, None] - steps]
        self.slopes = rises / (2 * self._pixel)
        x, y = self.xy.sum(axis=0) / max(len(pixels), 1)
        self._radius = radius = plane.width * self._pixel / 2
        self._from_unit = np.array([[radius, 0, x], [0, radius, y], [0, 0, 1]])
        self._to_unit = np.linalg.inv(self._from_unit)
        self._unit = self._to_unit @ with_ones(self.xy).T
        (x, y, _), (u, v) = self._unit, self.slopes.T * radius
        inward = -(u * x + v * y)
        self._jacobian = np.array([u * x, u * y, u, v * x, v * y, v, inward * x, inward * y])
        # Edges all have about one grey, so pictures are compared on a pixel to either side of each.
        aside = self.slopes * (self._pixel / np.hypot(*self.slopes.T))[:, None]
        self._sides = with_ones(np.concatenate([self.xy + aside, self.xy - aside])).T.copy()
        self._heights = self._heights_in(plane, IDENTITY)[0]

    def __len__(self) -> int:
        return len(self.xy)

    def _heights_in(self, plane: ContrastImage, motion: Matrix) -> tuple[Floats, Floats]:
        """Return the step in contrast across each edge, and 1 for those in view."""
        sides, seen = plane.read(motion, self._sides)
        return sides[: len(self)] - sides[len(self) :], seen[: len(self)] * seen[len(self) :]

    def align(self, after: ContrastImage, guess: Matrix, steps: int) -> EdgeAlignment:
        """Refine a guess at the motion, by inverse-compositional Gauss-Newton."""
        if len(self) < MIN_SAMPLES:
            return EdgeAlignment(guess)
        total_step, motion = np.zeros(8), guess @ self._from_unit
        for _ in range(steps):
            found, seen = after.read(motion, self._unit)
            errors, count = found - self._target, seen.sum()
            squares = errors * errors
            weighted = self._jacobian * (seen / (1 + squares * (count / (seen @ squares + 1e-9))))
            normal = weighted @ self._jacobian.T
            step = np.linalg.solve(normal + _PRIOR, weighted @ errors - _PRIOR @ total_step)
            total_step += step
            a, b, c, d, e, f, g, h = entries = step.tolist()
            motion = motion @ np.linalg.inv([[1 + a, b, c], [d, 1 + e, f], [g, h, 1]])
            if max(map(abs, entries)) * self._radius < CONVERGED * self._pixel:
                break
        if count < MIN_SAMPLES:
            return EdgeAlignment(guess)
        across, both, down = normal[2, 2], normal[2, 5], normal[5, 5]
        is_isotropic = across * down - both**2 > MIN_ISOTROPY * (across + down) ** 2
        motion = motion @ self._to_unit
        heights, seen = self._heights_in(after, motion)
        old, new = seen * self._heights, seen * heights
        shared, own = float(old @ new), float(old @ old) + 1e-12
        correlation = shared / math.sqrt(own * (new @ new) + 1e-12)
        lost = np.count_nonzero((old > STRONG_EDGE) & (new < old * (FADED * shared / own)))
        return EdgeAlignment(motion, correlation, is_isotropic, count / len(self), int(lost))


class Thumbnail:
    """A small copy of a frame, which outlives the camera's buffer."""

    def __init__(self, pyramid: Pyramid, least_level: int = 0) -> None:
        longest = max(pyramid.width, pyramid.height)
        shortest = min(pyramid.width, pyramid.height)
        fitting = ((longest - 1) // SIDE).bit_length()
        self.level = max(fitting, min(least_level, (shortest // 100).bit_length() - 1))
        self.size = pyramid.width, pyramid.height
        rows, columns = pyramid.height >> self.level, pyramid.width >> self.level
        self.shape = rows, columns
        self.grey = pyramid.grey(self.level)[: rows or 1, : columns or 1].copy()
        # Marks what moves with the camera. It is called only if the frame is ever compared.
        self.fixed: Callable[[], Mask] | None = None

    def differs(self, other: Thumbnail | None) -> bool:
        """Whether two frames differ by more than a still camera's do."""
        if other is None or other.shape != self.shape:
            return True
        apart = self.grey[::2, ::2].astype(np.int16) - other.grey[::2, ::2]
        return bool((np.abs(apart) > CHANGE).mean() > CHANGED_SHARE)

    @cached_property
    def _pyramid(self) -> Pyramid:
        return Pyramid(self.grey)

    @cached_property
    def contrast(self) -> Floats:
        """The thumbnail's contrast, as `Pyramid.contrast` gives it."""
        return self._pyramid.contrast(ScaleLevel(0, 2))

    @cached_property
    def _moving(self) -> Floats | None:
        return (~self.fixed()).astype(np.float32) if self.fixed else None

    @cached_property
    def fine(self) -> ContrastImage:
        """The contrast at the thumbnail's own scale."""
        return ContrastImage(self.contrast, 2**self.level, self._moving)

    @cached_property
    def coarse(self) -> ContrastImage:
        """The contrast at half that scale."""
        contrast = self._pyramid.contrast(ScaleLevel(1, 2))
        rows, columns = contrast.shape
        moving = None if self._moving is None else self._moving[::2, ::2][:rows, :columns]
        return ContrastImage(contrast, 2 ** (self.level + 1), moving)


def _starting_motions(
    before: ContrastImage, after: ContrastImage, guess: Matrix
) -> Iterator[Matrix]:
    """Yield the guess, and then the guess with each shift that best lays ink on ink."""
    yield guess
    pixels = before.cores
    if not len(pixels):
        return
    ink = before.contrast.reshape(-1)[pixels]
    margin = 2 * SEARCH_RADIUS + 1
    padded = np.zeros((after.height + 2 * margin, after.width + 2 * margin), np.float32)
    padded[margin:-margin, margin:-margin] = after.paper
    corners = project(guess, before.places(pixels)) / after.to_frame + (margin - SEARCH_RADIUS)
    x, y = corners.clip(0, (after.width + margin, after.height + margin)).astype(np.intp).T
    windows = np.lib.stride_tricks.sliding_window_view(padded, (margin, margin))[y, x]
    windows = windows.reshape(len(pixels), margin * margin)
    scores = ink @ windows / np.sqrt(np.einsum("ij,ij->j", windows, windows) + 0.1 * (ink @ ink))
    scores = scores.reshape(margin, margin)
    for _ in range(PEAKS):
        down, across = divmod(int(scores.argmax()), margin)
        scores[max(down - 1, 0) : down + 2, max(across - 1, 0) : across + 2] = -np.inf
        shift = np.eye(3)
        shift[:2, 2] = (
            (across - SEARCH_RADIUS) * after.to_frame,
            (down - SEARCH_RADIUS) * after.to_frame,
        )
        yield shift @ guess


def coarse_motions(
    before: ContrastImage, after: ContrastImage, guess: Matrix
) -> Iterator[EdgeAlignment]:
    """Yield the motions near a guess that are worth refining at the fine scale."""
    for start in _starting_motions(before, after, guess):
        found = before.edges.align(after, start, COARSE_STEPS)
        if found.correlation >= MIN_COARSE_CORRELATION or len(before.edges) < 2 * MIN_SAMPLES:
            yield found


def estimate_motion(
    before: Thumbnail, after: Thumbnail, guess: Matrix, correlation: float
) -> Matrix | None:
    """Return the homography between two frames, or None if none reaches `correlation`."""
    if before.size != after.size or min(after.shape) < 8 * CELL:
        return None
    if min(len(before.coarse.cores), len(after.coarse.cores)) < 2:
        return None
    sharpness = after.fine.sharpness / before.fine.sharpness
    if (lesser := min(sharpness, 1 / sharpness)) < BLURRED:
        correlation = max(correlation * lesser**0.5, BLURRED_CORRELATION)
    best, most = None, correlation
    for rough, coarse, *_ in coarse_motions(before.coarse, after.coarse, guess):
        motion, fine, is_isotropic, *_ = before.fine.edges.align(after.fine, rough, FINE_STEPS)
        reached = max(fine, coarse) if sharpness < SMEARED else fine
        if is_isotropic and reached >= most:
            best, most = motion, reached
        if best is not None and most >= (1 + correlation) / 2:
            break
    return best
