"""Views of one page of a pack, and of its layers, as recognition uses them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.text_lines import in_lines, in_rows
from paragraph_py.geometry import Floats, Mask
from paragraph_py.pack.store import Document, Store

MIN_IN_LINE_SHARE = 0.7  # of a page's blobs lie in lines, unless the page has pictures


@dataclass(frozen=True)
class PageName:
    """How a page is named to users."""

    document: str
    page: int  # from 1
    label: str  # as printed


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

    @cached_property
    def document(self) -> Document:
        """The record of the file that the page came from."""
        return self.store.locate(self.index)[0]

    @property
    def name(self) -> PageName:
        """The page's document, number and printed label."""
        document, number = self.store.locate(self.index)
        return PageName(document.name, number, document.label(number))

    @cached_property
    def layers(self) -> list[PageLayer]:
        """The layers that have keys: the words first, if any, and the keypoints last."""
        keyed = self.store.layers["keyed"]
        return [PageLayer(self.store, n) for n in self.store.layers_of(self.index) if keyed[n]]

    @property
    def is_picture_file(self) -> bool:
        """Whether the page was indexed from an image file and has keypoints."""
        return self.document.unit == "px" and self.layers[-1].is_keypoints

    def is_copy_of(self, other: Page) -> bool:
        """Return whether two pages have the same points at the same positions."""
        return len(self.layers) == len(other.layers) and all(
            np.array_equal(ours.points.xy, theirs.points.xy)
            for ours, theirs in zip(self.layers, other.layers, strict=True)
        )

    def near_duplicates(self) -> list[tuple[Page, Floats]]:
        """Return the other pages of this page's near-duplicate group.

        Each comes with the (2,) shift that takes a position on it to the same print on this page.
        """
        records = self.store.near_duplicates
        _, dx, dy = records[self.index].item()
        return [
            (Page(self.store, n), np.array([dx - records["dx"][n], dy - records["dy"][n]]))
            for n in self.store.near_duplicate_group(self.index)
            if n != self.index
        ]


@dataclass(frozen=True)
class PageLayer:
    """One layer of a page. Its points are read when they are first needed."""

    store: Store
    index: int  # among all the pack's layers, from 0

    @cached_property
    def page(self) -> Page:
        """The page that the layer belongs to."""
        return Page(self.store, int(self.store.layer_pages[self.index]))

    @property
    def is_keypoints(self) -> bool:
        """Whether the layer holds keypoints rather than blobs."""
        return bool(self.store.is_keypoints[self.index])

    @cached_property
    def points(self) -> Blobs:
        """The layer's blobs or keypoints, in the page's unit."""
        return self.store.blobs(self.index)

    @cached_property
    def lined(self) -> Mask:
        """(N,) whether each blob lies in a line or a row, as words do."""
        return in_lines(self.points) | in_rows(self.points)

    @cached_property
    def is_picture_blobs(self) -> bool:
        """Whether it is a picture stored as blobs: format 2 had no keypoints."""
        page = self.page
        return page.document.reading == 0 and bool(page.layers[0].lined.mean() < MIN_IN_LINE_SHARE)

    @property
    def is_picture(self) -> bool:
        """Whether the layer describes pictures rather than words."""
        return self.is_keypoints or self.is_picture_blobs
