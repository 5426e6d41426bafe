"""Candidates: the layers that a view's keys lead to, each with some point pairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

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

MAX_PLACES = 4  # on one layer, that are aligned with a view
MIN_WEIGHT_LEFT = 0.2  # of a layer's seeds, for those that disagree to be given a place too
MIN_REPEATED = 20  # pairs: fewer are chance, and not a passage that the page repeats
MOSTLY_PAIRED = 0.7  # of a view's blobs: no other place could do much better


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

    def _starts(self, pairing: Pairing) -> Iterator[tuple[Warp, Pairs]]:
        """Yield the pose and the pairs of each group of consistent seeds, the largest first."""
        seeds, slack = self.seeds, MAX_ERROR * self.view.blobs.sigma
        if isinstance(pairing, KeypointPairing):
            seeds = with_code_matches(seeds, pairing)
        on_page = self.layer.points.xy[seeds.page_rows[:, 0]]
        in_view = self.view.blobs.xy[seeds.view_rows[:, 0]]
        weights = seeds.weights
        while weights.sum() > MIN_WEIGHT_LEFT * seeds.weights.sum():
            best, agree = largest_consensus(on_page, in_view, seeds.affines, weights, 2 * slack)
            rows, weights = agree.nonzero()[0], weights * ~agree
            if not self.layer.is_keypoints:
                rows = rows[delaunay.filter_crossings(on_page[rows], in_view[rows], slack)]
            pairs = seeds.page_rows[rows].reshape(-1), seeds.view_rows[rows].reshape(-1)
            yield Warp(np.vstack([seeds.affines[best].T, (0, 0, 1)])), pairs

    @cached_property
    def _best(self) -> tuple[Fit, Pairs]:
        """The best fit, and the pairs that it grew from.

        A page that repeats a few lines fits in several places, and a wrong one may get most seeds.
        """
        pairing = Pairing.of(self.layer.points, self.page.size, self.view)
        fits = []
        for warp, pairs in islice(self._starts(pairing), MAX_PLACES):
            fits.append((fit_planar(pairing, warp, pairs), pairs))
            most = max(len(fit) for fit, _ in fits)
            if self.layer.is_keypoints or not MIN_REPEATED <= most < MOSTLY_PAIRED * len(self.view):
                break
        return max(fits, key=lambda each: len(each[0]))

    @property
    def fit(self) -> Fit:
        """The planar fit that pairs most."""
        return self._best[0]

    @property
    def pairs(self) -> Pairs:
        """The point pairs of the consistent seeds that it grew from."""
        return self._best[1]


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
