"""Recognising words that have split or merged, as they do with the light and the focus."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from paragraph_py.features.text_lines import LINE_TOLERANCE
from paragraph_py.geometry import Floats, Mask, Points, squared_lengths

WORD_HEIGHT = 5.0  # sigmas
MAX_CENTROID_ERROR = 2.0  # sigmas between a word and the centroid of its pieces
MAX_END_ERROR = 2.6  # sigmas, in where a word ends: its area only suggests its length
MIN_MISSING_SHARE = 0.1  # of a word is missing from a piece of it


class Words(NamedTuple):
    """Blobs on an upright page, in sigmas."""

    xy: Points
    areas: Floats

    @classmethod
    def in_sigmas(cls, xy: Points, areas: Floats, sigma: float) -> Words:
        """Scale blobs, and lay them out so that comparing all with all is quick."""
        return cls((xy / sigma).astype(np.float32, "F"), (areas / sigma**2).astype(np.float32))


def are_pieces(parts: Words, wholes: Words) -> Mask:
    """Mark the blobs of one side that lie within a longer word of the other side's."""
    spare = wholes.areas - parts.areas[:, None]
    dx, dy = (np.abs(parts.xy[:, axis, None] - wholes.xy[:, axis]) for axis in (0, 1))
    within = (dx < spare / (2 * WORD_HEIGHT) + MAX_END_ERROR) & (dy < LINE_TOLERANCE)
    return np.asarray((within & (spare > MIN_MISSING_SHARE * wholes.areas)).any(axis=1))


def find_splits(smaller: Words, larger: Words) -> tuple[Mask, Mask]:
    """Mark the small blobs that add up to a large one of the other side, and those large ones."""
    (parts, sizes), (wholes, areas) = smaller, larger
    reach = areas / (2 * WORD_HEIGHT) + 1
    dx, dy = parts[:, :1] - wholes[:, 0], parts[:, 1:] - wholes[:, 1]
    apart = np.maximum(np.abs(dx) / reach, np.abs(dy) * (2 / WORD_HEIGHT))
    owners, inside = apart.argmin(axis=1), apart.min(axis=1) < 1
    sizes = sizes * inside
    ink, x, y = (np.bincount(owners, each, len(areas)) for each in (sizes, *(parts.T * sizes)))
    errors = squared_lengths(np.stack([x, y], axis=1) - wholes * ink[:, None])
    whole = (errors < (MAX_CENTROID_ERROR * ink) ** 2) & (2 * ink > areas) & (ink < 1.5 * areas)
    whole &= np.bincount(owners, inside, len(areas)) > 1
    return inside & whole[owners], whole
