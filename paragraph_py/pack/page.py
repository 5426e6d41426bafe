"""A page of a pack, as a thing to recognise."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.text_lines import in_lines, in_rows
from paragraph_py.geometry import Floats, Mask
from paragraph_py.pack.store import Document, Store

LINED_SHARE = 0.7  # of a page's blobs are in lines, at least, unless it has pictures


@dataclass(frozen=True)
class PageName:
    """A page of a pack."""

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
        """The file that it came from."""
        return self.store.locate(self.index)[0]

    @property
    def name(self) -> PageName:
        """What to call it."""
        document, number = self.store.locate(self.index)
        return PageName(document.name, number, document.label(number))

    @cached_property
    def layers(self) -> list[PageLayer]:
        """Those that it is recognised by: its words first, if any, and its keypoints last."""
        keyed = self.store.layers["keyed"]
        return [PageLayer(self.store, n) for n in self.store.layers_of(self.index) if keyed[n]]

    @property
    def is_picture_file(self) -> bool:
        """Whether it was indexed from an image, and is not all words."""
        return self.document.unit == "px" and self.layers[-1].is_keypoints

    def is_copy_of(self, other: Page) -> bool:
        """Whether two pages have the same print in the same places."""
        return len(self.layers) == len(other.layers) and all(
            np.array_equal(ours.points.xy, theirs.points.xy)
            for ours, theirs in zip(self.layers, other.layers, strict=True)
        )

    def near_duplicates(self) -> list[tuple[Page, Floats]]:
        """The rest of its family, each with what to add to a place there to be on this page."""
        kin = self.store.near_duplicates
        family, dx, dy = kin[self.index].item()
        return [
            (Page(self.store, other), np.array([dx - kin["dx"][other], dy - kin["dy"][other]]))
            for other in self.store.near_duplicate_groups.get(family, ())
            if other != self.index
        ]


@dataclass(frozen=True)
class PageLayer:
    """One layer of a page. Its points are read when they are first needed."""

    store: Store
    index: int  # among all the pack's layers, from 0

    @cached_property
    def page(self) -> Page:
        """The page that it belongs to."""
        return Page(self.store, int(self.store.layer_pages[self.index]))

    @property
    def is_keypoints(self) -> bool:
        """Whether it holds keypoints, rather than blobs."""
        return bool(self.store.is_keypoints[self.index])

    @cached_property
    def points(self) -> Blobs:
        """In the page's unit."""
        return self.store.blobs(self.index)

    @cached_property
    def lined(self) -> Mask:
        """Mark its blobs that stand in lines or rows, as words do."""
        return in_lines(self.points) | in_rows(self.points)

    @cached_property
    def is_picture_blobs(self) -> bool:
        """Whether it is a picture held as blobs, as format 2 did for want of keypoints."""
        page = self.page
        return page.document.reading == 0 and bool(page.layers[0].lined.mean() < LINED_SHARE)

    @property
    def is_picture(self) -> bool:
        """Whether it stands for pictures, rather than for words."""
        return self.is_keypoints or self.is_picture_blobs
