"""Voting: look a view's rings up in the hash table, and rank the layers by their hits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paragraph_py.features.rings import Rings
from paragraph_py.geometry import Indices, Mask
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import find_runs, index_within_runs

LAYER_HITS = 20  # from one layer: more would not make its pose surer
MIN_LAYERS = 4  # that get a share of the hits, so that a page's own layers cannot hide another
# Minimums for a compact pack, whose few keys would give a quick look-up too few hits.
COMPACT_PERTURBATIONS, COMPACT_CENTRES = 2, 500
LARGE_PACK = 50_000  # pages, among which chance outranks a true hit often enough to check more


@dataclass(frozen=True)
class RetrievalOptions:
    """How much work one look-up of a view may do."""

    among: int  # a ring is any five of this many nearest neighbours
    perturbations: int  # invariants that are tried on both sides of a cut
    max_cost: float  # of a probe; see `Codebook.probes`
    centres: int  # blobs that get rings, at most
    hits: int  # that are checked against the page, at most
    candidates: int = 3  # layers that are aligned, at most
    vote_share: float = 0.1  # of the best layer's votes, for the hits of another to be checked
    only: range | None = None  # the pack's layers that are sought; by default, all

    def seeks(self, layers: Indices) -> Mask | bool:
        """Mark the layers that are sought. On a site, a hit on any other costs a download."""
        return self.only is None or (layers >= self.only.start) & (layers < self.only.stop)

    def suited_to(self, stores: Sequence[Store]) -> RetrievalOptions:
        """Return these options, raised if one of the packs is `compact`."""
        if all(store.detail != "compact" for store in stores):
            return self
        perturbations, centres = (
            max(self.perturbations, COMPACT_PERTURBATIONS),
            max(self.centres, COMPACT_CENTRES),
        )
        return replace(self, perturbations=perturbations, centres=centres)


@dataclass(frozen=True)
class RankedHits:
    """Hits, grouped by layer, with the best layer first."""

    rings: Indices
    points: Indices
    layers: Indices
    totals: Indices  # for each hit, how many its layer had before any were dropped


def vote(store: Store, rings: Rings, options: RetrievalOptions) -> RankedHits:
    """Look the rings up, and keep the hits of the layers that got most."""
    probes = store.codebook.probes(rings.invariants, options.perturbations, options.max_cost)
    hits = store.table.lookup(probes.keys)
    weights = 1 / ((1 + probes.costs(hits.key_indices)) * hits.copies)
    # A point of the pack votes once, with its best hit. Weights lie in (0, 1]. They often tie, and
    # only a stable sort breaks ties alike on every processor and in the browser.
    order = (hits.points - 0.5 * weights).argsort(kind="stable")
    order = order[find_runs(hits.points[order])[0]]
    layers = store.layer_of(hits.points[order])
    # The table holds only a part of each key, so some hits are on keypoints.
    of_blobs = ~store.is_keypoints[layers] & options.seeks(layers)
    order, layers = order[of_blobs], layers[of_blobs]
    starts, lengths = find_runs(layers)
    group = np.arange(len(lengths)).repeat(lengths)
    # Chance gives a layer hits in proportion to its keys, so a hit on a sparse one says more.
    votes = np.bincount(group, weights[order]) * store.layers["keyed"][layers[starts]] ** -0.25
    standing = (-votes).argsort(kind="stable").argsort()
    ranked = (standing[group] - 0.5 * weights[order]).argsort(kind="stable")
    most = min(LAYER_HITS, options.hits // MIN_LAYERS)
    ranked = ranked[index_within_runs(find_runs(layers[ranked])[1]) < most]
    ranked = ranked[votes[group[ranked]] >= options.vote_share * votes.max(initial=0)]
    ranked = ranked[: options.hits * (2 if len(store.pages) > LARGE_PACK else 1)]
    order = order[ranked]
    return RankedHits(
        probes.rings(hits.key_indices[order]),
        hits.points[order],
        layers[ranked],
        lengths[group[ranked]],
    )
