"""Editing the points of a page, so that a frame of it shows another version of that page.

Every frame, even a real photograph of crumpled paper, then has siblings. Otherwise the verifier
would learn that only clean views are ever of another page.
"""

from dataclasses import replace

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.nonrigid import fit_nonrigid
from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.geometry import Mask, project, squared_distances, within

FEWEST_CHANGED = 12  # words or whole letters, and three times as many of the letters' cores
LEAST_CHANGED = (0.05, 0.25)  # of the pairs of words, and of keypoints
# Of a page's width and height, to each side of a block's middle. Whole letters are seen so near
# that one line of them tells.
BLOCKS = (((0.15, 0.015), (1, 0.6)), ((0.05, 0.004), (0.3, 0.03)))
MOST_ADDED, MOST_UNQUOTED = 0.6, 0.95  # of the pairs
APART = 12.0  # sigmas from every blob, at which a point lies where the frame is blank
MAX_MOVE = 0.25  # of a page's height, between the places of a passage on two pages


def _is_enough(fit: Fit, changed: int) -> bool:
    least = LEAST_CHANGED[isinstance(fit.points, Keypoints)] * len(fit)
    return changed >= max(FEWEST_CHANGED * (1 + 2 * (fit.points.ink is Ink.GLYPHS)), least)


def _block(fit: Fit, rng: np.random.Generator) -> Mask:
    """Mark the points in a band or a block of the page, about one of the pairs."""
    least, most = BLOCKS[fit.points.ink is Ink.LETTERS]
    reach = np.exp(rng.uniform(np.log(least), np.log(most))) * fit.pairing.size
    return (np.abs(fit.points.xy - fit.on_page[rng.integers(len(fit))]) < reach).all(axis=1)


def _refitted(fit: Fit, points: Blobs, rows: np.ndarray, move: float = 0) -> Fit:
    """Fit an edited page to the same view.

    Args:
        fit: of the page as it was.
        points: of the edited page.
        rows: the row among those that each earlier point now has, or -1.
        move: by how much they all then move down the page.
    """
    shift = np.array([0, move])
    pairing = Pairing.of(replace(points, xy=points.xy + shift), fit.pairing.size, fit.view)
    flat = Warp(np.linalg.inv(fit.view.to_frame) @ fit.warp.page_to_frame).shifted(-shift)
    again, kept = fit_planar(pairing, flat), rows[fit.page_rows] >= 0
    pairs = rows[fit.page_rows[kept]], fit.view_rows[kept]
    return fit_nonrigid(again, pairs) if fit.nonrigid or fit.bend else again


def _rows_after(kept: Mask) -> np.ndarray:
    return np.where(kept, kept.cumsum() - 1, -1)


def reworded(fit: Fit, rng: np.random.Generator) -> Fit | None:
    """Move the points of a block along their lines, as other words on those lines would lie."""
    xy, inside = fit.points.xy.copy(), _block(fit, rng)
    if not _is_enough(fit, inside[fit.page_rows].sum()):
        return None
    left, span = xy[inside, 0].min(), np.ptp(xy[inside, 0]) + 1e-6
    xy[inside, 0] = left + (rng.uniform(0.2, 0.8) * span - xy[inside, 0] + left) % span
    return _refitted(fit, replace(fit.points, xy=xy), np.where(inside, -1, np.arange(len(xy))))


def blanked(fit: Fit, rng: np.random.Generator) -> Fit | None:
    """Remove a block, so that the frame shows the page with print added, as on a typed form."""
    kept = ~_block(fit, rng)
    if (~kept[fit.page_rows]).mean() > MOST_ADDED:
        return None
    return _refitted(fit, fit.points.subset(kept), _rows_after(kept))


def quoting(fit: Fit, other: Blobs, apart: bool, rng: np.random.Generator) -> Fit | None:
    """Keep a passage of the page, and set it amid another's points: all, or only those `apart`."""
    own, size = fit.points, fit.pairing.size
    removed, above = MOST_UNQUOTED * rng.random(), rng.choice([0, 1, rng.random()])
    shares = removed * above, 1 - removed * (1 - above)
    top, bottom = np.quantile(fit.on_page[:, 1], shares) + 4 * own.sigma * np.array([-1, 1])
    move = rng.uniform(-1, 1) * MAX_MOVE * size[1]
    kept = (own.xy[:, 1] > top) & (own.xy[:, 1] < bottom)
    other = other.scaled(own.sigma / other.sigma)
    other = replace(other, xy=other.xy - (0, move)).subset(within(other.xy, size))
    other = other.subset(np.abs(other.xy[:, 1] - (top + bottom) / 2) > (bottom - top) / 2)
    if apart:
        distances = squared_distances(other.xy, fit.back_to_page(fit.view.blobs.xy))
        other = other.subset(distances.min(axis=1) > (APART * own.sigma) ** 2)
    in_view = fit.view.contains(project(fit.page_to_view, other.xy))
    if not (
        _is_enough(fit, min((~kept[fit.page_rows]).sum(), in_view.sum()))
        and 0 < top + move < bottom + move < size[1]
    ):
        return None
    xy, areas = np.vstack([own.xy[kept], other.xy]), np.append(own.areas[kept], other.areas)
    return _refitted(fit, replace(own, xy=xy, areas=areas), _rows_after(kept), move)
