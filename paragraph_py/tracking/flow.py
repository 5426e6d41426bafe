"""How the picture moved between two frames, from its pixels alone.

This needs no page and no whole words, so it holds through blur, and over margins and handwriting.
It drifts, so it only bridges the frames in which the print cannot be paired.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import Pyramid, ScaleLevel
from paragraph_py.geometry import Floats, Indices, Mask, Matrix, Points, project

SIDE = 320  # pixels, at most, at which frames are compared
CELL = 6  # pixels; each cell of a grid gives one sample at most
SAMPLES, MIN_SAMPLES = 500, 8
MIN_SLOPE = 0.012  # of the paper's brightness a pixel: above noise, grain and show-through
SCOUTS = 160  # samples of the first, coarse search
REACH = 9  # coarse pixels, that the search goes either way from the guess
PEAKS = 3  # shifts that are tried: lines of print make several look alike
HOPELESS = 0.6  # correlation at the coarse scale, below which the fine one is not tried
COARSE_STEPS, FINE_STEPS = 3, 5
# How far one frame is expected to stray from the guess, in half-widths of the picture: in turn and
# stretch, in shift, and in perspective. This decides only where there is little to see.
_LOOSENESS = np.array([0.02, 0.02, 10, 0.02, 0.02, 10, 0.01, 0.01])
NOISE = 0.05  # of a sample, in the paper's brightness; generous, as neighbours err together
BLURRED, SMEARED = 0.8, 0.6  # one frame's sharpness over the other's; when smeared, detail is gone
BLURRED_LIKENESS = 0.6  # correlation between a sharp frame and a blurred one
CHANGE, CHANGED_SHARE = 12, 0.003  # grey levels, and of the pixels: more than noise does
MIN_ROUNDNESS = 0.02  # the weaker direction's share of the slopes; along one line, nothing tells


class Plane:
    """A picture's contrast at one scale: 0 on bare paper, and negative on ink."""

    def __init__(self, contrast: Floats, to_frame: float, free: Floats | None) -> None:
        self.contrast, self.to_frame, self._free = contrast, to_frame, free
        self.height, self.width = contrast.shape

    def _peaks(self, strength: Floats, least: float, most: int) -> Indices:
        """The strongest pixel of each cell, for the strongest cells."""
        if self._free is not None:
            strength = strength * self._free
        rows, columns = ((side - 4) // CELL for side in strength.shape)
        cells = strength[2 : 2 + rows * CELL, 2 : 2 + columns * CELL]
        cells = cells.reshape(rows, CELL, columns, CELL).swapaxes(1, 2).reshape(-1, CELL * CELL)
        best = cells.argmax(axis=1)
        peaks = cells[np.arange(len(cells)), best]
        chosen = (peaks > least).nonzero()[0]
        chosen = chosen[:: len(chosen) // most + 1]
        y = chosen // columns * CELL + best[chosen] // CELL + 2
        return y * self.width + chosen % columns * CELL + best[chosen] % CELL + 2

    @property
    def paper(self) -> Floats:
        """The contrast, without what moves with the camera."""
        return self.contrast if self._free is None else self.contrast * self._free

    def places(self, pixels: Indices) -> Points:
        """(N, 2) the middles of some pixels, in the frame."""
        return (np.stack([pixels % self.width, pixels // self.width], axis=1) + 0.5) * self.to_frame

    @cached_property
    def cores(self) -> Indices:
        """Pixels in the midst of ink."""
        return self._peaks(-self.contrast, MIN_SLOPE, SCOUTS)

    @cached_property
    def edges(self) -> tuple[Indices, Points]:
        """Pixels on the edges of ink, and their (N, 2) slopes for each pixel of the frame."""
        flat, width = self.contrast.reshape(-1), self.width
        across, down = np.zeros((2, len(flat)), np.float32)
        np.subtract(flat[2:], flat[:-2], out=across[1:-1])
        np.subtract(flat[2 * width :], flat[: -2 * width], out=down[width:-width])
        strength = (np.abs(across) + np.abs(down)).reshape(-1, width)
        pixels = self._peaks(strength, 2 * MIN_SLOPE, SAMPLES)
        return pixels, np.stack([across[pixels], down[pixels]], axis=1) / (2 * self.to_frame)

    @cached_property
    def sharpness(self) -> float:
        """The usual slope of the edges, which blur lowers."""
        slopes = np.sort(np.abs(self.edges[1]).sum(axis=1))
        return float(slopes[len(slopes) // 2]) if len(slopes) else 1e-9

    def read(self, xy: Points) -> tuple[Floats, Floats]:
        """The contrast at (N, 2) places in the frame, and 1 or 0 for whether each can be seen."""
        at = xy / self.to_frame - 0.5
        held = at.clip(1, (self.width - 3, self.height - 3))
        whole = held.astype(np.intp)
        x, y = (held - whole).T
        pixels = whole[:, 1] * self.width + whole[:, 0]
        corners = np.array([[0], [1], [self.width], [self.width + 1]])
        a, b, c, d = self.contrast.reshape(-1)[pixels + corners]
        upper = a + (b - a) * x
        seen = (at == held).all(axis=1).astype(np.float32)
        if self._free is not None:
            seen *= self._free.reshape(-1)[pixels]
        return upper + (c + (d - c) * x - upper) * y, seen


class Snapshot:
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

    def differs(self, other: Snapshot | None) -> bool:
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
        """See `Pyramid.contrast`."""
        return self._pyramid.contrast(ScaleLevel(0, 2))

    @cached_property
    def _free(self) -> Floats | None:
        return (~self.fixed()).astype(np.float32) if self.fixed else None

    @cached_property
    def fine(self) -> Plane:
        """At the snapshot's own scale."""
        return Plane(self.contrast, 2**self.level, self._free)

    @cached_property
    def coarse(self) -> Plane:
        """At half of it."""
        contrast = self._pyramid.contrast(ScaleLevel(1, 2))
        rows, columns = contrast.shape
        free = None if self._free is None else self._free[::2, ::2][:rows, :columns]
        return Plane(contrast, 2 ** (self.level + 1), free)


def _starts(before: Plane, after: Plane, guess: Matrix) -> Iterator[Matrix]:
    """The guess, and then the guess with each of the shifts that lay the most ink on ink."""
    yield guess
    pixels = before.cores
    ink = before.contrast.reshape(-1)[pixels]
    margin = 2 * REACH + 1
    padded = np.zeros((after.height + 2 * margin, after.width + 2 * margin), np.float32)
    padded[margin:-margin, margin:-margin] = after.paper
    corners = project(guess, before.places(pixels)) / after.to_frame + (margin - REACH)
    x, y = corners.clip(0, (after.width + margin, after.height + margin)).astype(np.intp).T
    windows = np.lib.stride_tricks.sliding_window_view(padded, (margin, margin))[y, x]
    windows = windows.reshape(len(pixels), margin * margin)
    scores = ink @ windows / np.sqrt(np.einsum("ij,ij->j", windows, windows) + 0.1 * (ink @ ink))
    scores = scores.reshape(margin, margin)
    for _ in range(PEAKS):
        down, across = divmod(int(scores.argmax()), margin)
        scores[max(down - 1, 0) : down + 2, max(across - 1, 0) : across + 2] = -np.inf
        shift = np.eye(3)
        shift[:2, 2] = (across - REACH) * after.to_frame, (down - REACH) * after.to_frame
        yield shift @ guess


def _refine(before: Plane, after: Plane, guess: Matrix, steps: int) -> tuple[Matrix, float, bool]:
    """Align edges by inverse-compositional Gauss-Newton.

    Gives the motion, the correlation reached, and whether the edges run in more than one direction.
    """
    pixels, slopes = before.edges
    if len(pixels) < MIN_SAMPLES:
        return guess, 0.0, False
    xy, wanted = before.places(pixels), before.contrast.reshape(-1)[pixels]
    centre, radius = xy.sum(axis=0) / len(xy), before.width * before.to_frame / 2
    from_unit = np.array([[radius, 0, centre[0]], [0, radius, centre[1]], [0, 0, 1]])
    unit = (xy - centre) / radius
    (x, y), (u, v) = unit.T, slopes.T * radius
    inward = -(u * x + v * y)
    jacobian = np.array([u * x, u * y, u, v * x, v * y, v, inward * x, inward * y])
    prior, strayed, motion = (NOISE / _LOOSENESS) ** 2, np.zeros(8), guess @ from_unit
    for _ in range(steps):
        found, seen = after.read(project(motion, unit))
        misses = found - wanted
        weights = seen / (1 + misses * misses * (seen.sum() / (seen @ misses**2 + 1e-9)))
        weighted = jacobian * weights
        normal = weighted @ jacobian.T
        step = np.linalg.solve(normal + np.diag(prior), weighted @ misses - prior * strayed)
        strayed += step
        motion = motion @ np.linalg.inv(np.eye(3) + np.append(step, 0).reshape(3, 3))
        if np.abs(step).max() * radius < 0.03 * before.to_frame:
            break
    across, both, down = normal[2, 2], normal[2, 5], normal[5, 5]
    if seen.sum() < MIN_SAMPLES:
        return guess, 0.0, False
    is_round = across * down - both**2 > MIN_ROUNDNESS * (across + down) ** 2
    # Edges all have about one grey, so the test is made on a pixel to either side of each.
    aside = slopes * (before.to_frame / np.hypot(*slopes.T))[:, None]
    sides, motion = np.concatenate([xy + aside, xy - aside]), motion @ np.linalg.inv(from_unit)
    old, new = before.read(sides)[0], after.read(project(motion, sides))[0]
    old, new = (seen * (each[: len(xy)] - each[len(xy) :]) for each in (old, new))
    return motion, float(old @ new / np.sqrt((old @ old) * (new @ new) + 1e-12)), is_round


def flow(before: Snapshot, after: Snapshot, guess: Matrix, likeness: float) -> Matrix | None:
    """The homography from one frame to another, if the same things are plainly in both."""
    if before.size != after.size or min(after.shape) < 8 * CELL:
        return None
    if min(len(before.coarse.cores), len(after.coarse.cores)) < 2:
        return None
    sharpness = after.fine.sharpness / before.fine.sharpness
    if (lesser := min(sharpness, 1 / sharpness)) < BLURRED:
        likeness = max(likeness * lesser**0.5, BLURRED_LIKENESS)
    best, most = None, likeness
    for start in _starts(before.coarse, after.coarse, guess):
        rough, coarse, _ = _refine(before.coarse, after.coarse, start, COARSE_STEPS)
        if coarse < HOPELESS and len(before.coarse.edges[0]) >= 2 * MIN_SAMPLES:
            continue
        motion, fine, is_round = _refine(before.fine, after.fine, rough, FINE_STEPS)
        reached = max(fine, coarse) if sharpness < SMEARED else fine
        if is_round and reached >= most:
            best, most = motion, reached
        if best is not None and most >= (1 + likeness) / 2:
            break
    return best
