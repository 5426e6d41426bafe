"""Candidates: the layers that a view's keys lead to, each with some point pairs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.pairing import MAX_ERROR, KeypointPairing, Pairing, Pairs
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.pack.store import Store
from paragraph_py.retrieval import delaunay
from paragraph_py.retrieval.keypoints import keypoint_seeds, with_code_matches
from paragraph_py.retrieval.seeds import Seeds, largest_consensus
from paragraph_py.retrieval.votes import RetrievalOptions
from paragraph_py.retrieval.words import word_seeds


@dataclass(frozen=True)
class Candidate:
    """A layer of a page that a view may show."""

    layer: PageLayer
    view: BlobSet
    seeds: Seeds

    @property
    def page(self) -> Page:
        """The page that the layer belongs to."""
        return self.layer.page

    @cached_property
    def _pairing(self) -> Pairing:
        return Pairing.of(self.layer.points, self.page.size, self.view)

    @cached_property
    def _start(self) -> tuple[Warp, Pairs]:
        """The best seed's pose, and the pairs of all the seeds that are consistent with it."""
        seeds, slack = self.seeds, MAX_ERROR * self.view.blobs.sigma
        if isinstance(self._pairing, KeypointPairing):
            seeds = with_code_matches(seeds, self._pairing)
        on_page = self.layer.points.xy[seeds.page_rows[:, 0]]
        in_view = self.view.blobs.xy[seeds.view_rows[:, 0]]
        best, agree = largest_consensus(on_page, in_view, seeds.affines, seeds.weights, 2 * slack)
        rows = agree.nonzero()[0]
        if not self.layer.is_keypoints:
            rows = rows[delaunay.filter_crossings(on_page[rows], in_view[rows], slack)]
        pairs = seeds.page_rows[rows].reshape(-1), seeds.view_rows[rows].reshape(-1)
        return Warp(np.vstack([seeds.affines[best].T, (0, 0, 1)])), pairs

    @property
    def pairs(self) -> Pairs:
        """The point pairs of the consistent seeds."""
        return self._start[1]

    @cached_property
    def fit(self) -> Fit:
        """The planar fit that grows from those pairs."""
        return fit_planar(self._pairing, *self._start)


def propose(stores: Sequence[Store], view: BlobSet, options: RetrievalOptions) -> list[Candidate]:
    """Return a view's candidates from every pack, the best supported first."""
    if isinstance(view.blobs, Keypoints):
        found = [keypoint_seeds(store, view.blobs, options) for store in stores]
    else:
        found = word_seeds(stores, view, options)
    candidates = [
        Candidate(PageLayer(store, seeds.layer), view, seeds)
        for store, layers in zip(stores, found, strict=True)
        for seeds in layers
    ]
    return sorted(candidates, key=lambda candidate: -candidate.seeds.support)
