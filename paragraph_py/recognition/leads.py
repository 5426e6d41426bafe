"""A view to its leads: the layers that its keys point to, and that its points bear out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.rings import describe
from paragraph_py.pack.store import Store
from paragraph_py.recognition.growth import Fit, agreeing, grow_flat, unbend
from paragraph_py.recognition.seeds import Seeds, find_seeds
from paragraph_py.recognition.target import Page, Target
from paragraph_py.recognition.view import NEIGHBOURS, View
from paragraph_py.recognition.votes import Effort, vote

MIN_SUPPORT = 4  # see `Seeds.support`


@dataclass(frozen=True)
class Lead:
    """Seeds on one layer, and what they grow to."""

    store: Store
    view: View
    seeds: Seeds

    @cached_property
    def page(self) -> Page:
        """The page that the layer belongs to."""
        return Page(self.store, int(self.store.layer_pages[self.seeds.layer]))

    @cached_property
    def _grown(self) -> tuple[Fit, Seeds]:
        target = Target.load(self.store, self.seeds.layer)
        seeds = agreeing(target.blobs, self.view, self.seeds)
        return grow_flat(target, self.view, *seeds.pairs), seeds

    @property
    def flat(self) -> Fit:
        """The fit under one homography."""
        return self._grown[0]

    @cached_property
    def fit(self) -> Fit:
        """The fit, bent if that explains more."""
        return unbend(self.flat, *self._grown[1].pairs)


def find_leads(stores: Sequence[Store], view: View, effort: Effort) -> list[Lead]:
    """List a view's leads in every pack, the best supported first."""
    if len(view) <= NEIGHBOURS:
        return []
    effort = effort.suited_to(stores)
    centres = np.arange(0, len(view), -(-len(view) // effort.centres))
    rings = describe(view.blobs, centres, view.neighbours[centres, : effort.among])
    leads = [
        Lead(store, view, seeds)
        for store in stores
        for seeds in find_seeds(store, view, rings, vote(store, rings, effort))
        if seeds.support >= MIN_SUPPORT
    ]
    return sorted(leads, key=lambda lead: -lead.seeds.support)
