"""A page of a pack, and one of its layers, as things to recognise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import Floats, Mask, Matrix, Points, project
from paragraph_py.pack.store import Document, Store
from paragraph_py.recognition.match import PageName


@dataclass(frozen=True)
class Page:
    """One page of one pack."""

    store: Store
    index: int  # among all the pack's pages, from 0

    @property
    def size(self) -> tuple[float, float]:
        """Width and height, in the page's unit."""
        width, height = self.store.pages[self.index].item()
        return width, height

    @property
    def document(self) -> Document:
        """The file that it came from."""
        return self.store.locate(self.index)[0]

    @property
    def name(self) -> PageName:
        """What to call it."""
        document, number = self.store.locate(self.index)
        return PageName(document.name, number, document.label(number))

    def covers(self, page_to_picture: Matrix, xy: Points, margin: float = 0.0) -> Mask:
        """Mark the (N, 2) places of a picture that lie on the page, less a share at each edge."""
        x, y = np.abs(project(np.linalg.inv(page_to_picture), xy) / self.size - 0.5).T
        return np.maximum(x, y) < 0.5 - margin

    def layers(self) -> list[Target]:
        """Its layers, the words first."""
        return [Target.load(self.store, layer) for layer in self.store.layers_of(self.index)]

    def is_copy_of(self, other: Page) -> bool:
        """Whether two pages have the same words in the same places."""
        ours, theirs = (page.layers()[0].blobs.xy for page in (self, other))
        return np.array_equal(ours, theirs)

    def family(self) -> list[tuple[Page, Floats]]:
        """Its look-alikes, each with what to add to a place on that page to be on this one."""
        kin = self.store.kin
        family, dx, dy = kin[self.index].item()
        return [
            (Page(self.store, other), np.array([dx - kin["dx"][other], dy - kin["dy"][other]]))
            for other in self.store.families.get(family, ())
            if other != self.index
        ]


@dataclass(frozen=True)
class Target:
    """One layer of a page."""

    page: Page
    blobs: Blobs

    @classmethod
    def load(cls, store: Store, layer: int) -> Target:
        """Unpack a layer."""
        return cls(Page(store, int(store.layer_pages[layer])), store.blobs(layer))
