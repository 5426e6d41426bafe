"""The dissertation's storage: one layer of words a page, and a table in which no key collides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.codebook import Keys
from paragraph_py.geometry import Indices, Mask
from paragraph_py.indexing.building.keys import Cuts
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.options import Method
from paragraph_py.pack.points import Layer, decode_points, encode_points
from paragraph_py.pack.table import find_runs
from paragraph_py.reference.extractor import extract_words
from paragraph_py.reference.keys import CONFIGURATIONS
from paragraph_py.sources.pages import PageImage

LEARNING_POINTS = 20_000  # about; they give millions of values, and all would not fit in memory


def page_layers(page: PageImage, method: Method) -> list[Layer]:
    """A page's words, if there are enough for a key."""
    blobs = extract_words(page.grey).scaled(1 / page.scale)
    if len(blobs) <= CONFIGURATIONS[method].n:
        return []
    return [Layer(encode_points(blobs, max(page.size)), blobs.sigma, blobs.ink, len(blobs))]


def _blobs(pages: PageBatch) -> Iterator[Blobs]:
    first = 0
    for page, count, _, sigma, ink in pages.layers.tolist():
        yield decode_points(
            pages.points[first : first + count], max(pages.sizes[page].item()), sigma, Ink(ink)
        )
        first += count


class DissertationScheme:
    """Learns the thresholds, keys every point, and drops each key that occurs twice."""

    sample_size = LEARNING_POINTS
    groups_near_duplicates = False

    def __init__(self, method: Method) -> None:
        self.method, self._configuration = method, CONFIGURATIONS[method]
        self._cuts: list[float] = []

    def learn_cuts(self, sample: Sequence[PageBatch], keyed: int) -> Cuts:
        self._cuts = self._configuration.cuts([b for pages in sample for b in _blobs(pages)])
        return [self._cuts]

    def compute_keys(self, pages: PageBatch) -> tuple[Indices, Keys]:
        owner_parts, key_parts, first = [], [], 0
        for blobs in _blobs(pages):
            owners, keys = self._configuration.keys(blobs, self._cuts)
            owner_parts.append(owners + first)
            key_parts.append(keys)
            first += len(blobs)
        return np.concatenate(owner_parts), np.concatenate(key_parts)

    def select_entries(self, keys: Keys, pages: NDArray[Any]) -> Mask:
        copies = find_runs(keys)[1]
        return (copies == 1).repeat(copies)


def recipe(method: Method) -> Recipe:
    """How a pack of one of the dissertation's methods is made."""
    return Recipe("standard", DissertationScheme(method), partial(page_layers, method=method))
