"""`Store`: a pack's documents, pages, layers of points and hash table, as numpy arrays."""

from __future__ import annotations

import os
from collections.abc import Sequence

import numpy as np

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.codebook import BINS, Codebook
from paragraph_py.geometry import Indices
from paragraph_py.options import DEFAULT_METHOD, METHODS, Method
from paragraph_py.pack import container
from paragraph_py.pack.container import unpack_json
from paragraph_py.pack.content import PAGE_ROLES, split_content
from paragraph_py.pack.damage import UnsupportedError, as_pack_error, require
from paragraph_py.pack.documents import Document as Document
from paragraph_py.pack.points import KEYPOINT_WORDS, LAYER, decode_points
from paragraph_py.pack.sections import Parts, Sections
from paragraph_py.pack.table import ENTRIES, STARTS, TAGS, Table

PAGE_SIZE = np.dtype([("width", "<f4"), ("height", "<f4")])
# A page's near-duplicate group, named by the group's first page. Adding (dx, dy) takes a position
# on that first page to the same print on this one.
NEAR_DUPLICATE = np.dtype([("group", "<u4"), ("dx", "<f4"), ("dy", "<f4")])
DOCUMENTS, KEYS, SIZES, NEAR_DUPLICATES, LAYERS, POINTS = (
    f"recognition.{name}" for name in ("documents", "keys", "pages", "kin", "layers", "points")
)
SECTIONS = (
    *(DOCUMENTS, KEYS, SIZES, NEAR_DUPLICATES, LAYERS, POINTS, STARTS, ENTRIES, TAGS),
    *(f"{role}.{name}" for role in PAGE_ROLES for name in ("starts", "pages")),
)
ROLES = ("recognition", "text", "hotspots", "media")  # the first word of a section's name


def _parse_method(name: object) -> Method:
    for method in METHODS:
        if name == method:
            return method
    raise UnsupportedError(f"made by the method {name!r:.40}, which this pARagraph does not know")


class Store:
    """Array views of a pack's sections, which are not copied: they stay in memory or mapped.

    Pages, layers and points are each indexed through the whole pack, from 0.

    Attributes:
        documents: a record for each file, and for each range of pages kept from an earlier edition.
        pages: a `PAGE_SIZE` record for each page.
        extents: each page's longer side, in its unit.
        layers: a `LAYER` record for each layer, sorted by page.
        layer_pages: each layer's page.
        points: all the packed points. Call `point_bytes.need` on a range before using it.
        first_pages: each document's first page, and then the number of pages.
        first_points: each layer's first point, and then the number of points.
        near_duplicates: a `NEAR_DUPLICATE` record for each page.
        near_duplicate_groups: the pages of each group of two or more, by the group's first page.
        table: the hash table from keys to points.
        cuts: the thresholds that quantise each invariant of a key.
    """

    def __init__(self, sections: Parts) -> None:
        """Read and check the records, and the table if it is small. Raises `PackError`."""
        self.sections = Sections(sections)
        with as_pack_error(self.sections.name):
            self._load(self.sections)

    def _load(self, sections: Sections) -> None:
        settings = unpack_json(sections[KEYS])
        self.method, self.detail = _parse_method(settings["method"]), str(settings["detail"])
        self.documents = [Document.parse(d) for d in unpack_json(sections[DOCUMENTS])]
        self.pages = np.frombuffer(sections[SIZES], PAGE_SIZE)
        self.near_duplicates = np.frombuffer(sections[NEAR_DUPLICATES], NEAR_DUPLICATE)
        self.layers = np.frombuffer(sections[LAYERS], LAYER)
        self.point_bytes = sections.parts[POINTS]
        self.points = np.frombuffer(self.point_bytes.data, "<u4")
        self.has_media = any(name.startswith("media.") for name in sections)
        self.table = Table(sections, len(self.points))
        self.cuts = [[float(cut) for cut in row] for row in settings["cuts"]]
        self.first_pages = np.cumsum([0, *(document.pages for document in self.documents)])
        self.first_points = np.zeros(len(self.layers) + 1, np.int64)
        self.layers["points"].cumsum(dtype=np.int64, out=self.first_points[1:])
        self.is_keypoints = self.layers["ink"] == Ink.KEYPOINTS  # by layer
        self.has_keypoints = bool(self.is_keypoints.any())
        # Which pages of format 2 have pictures shows only in their points, which are read lazily.
        self.may_have_picture_blobs = any(document.reading == 0 for document in self.documents)
        self._check()
        if self.method == DEFAULT_METHOD:
            self.codebook = Codebook([[int(cut) for cut in row] for row in self.cuts])
        else:  # one row of thresholds serves all of a key's invariants
            require(len(self.cuts) == 1, "its keys' cuts are miscounted")
        self.layer_pages = self.layers["page"].astype(np.intp)
        self.near_duplicate_groups: dict[int, list[int]] = {}
        for page in (
            (self.near_duplicates["group"] != np.arange(len(self.near_duplicates)))
            .nonzero()[0]
            .tolist()
        ):
            first = int(self.near_duplicates["group"][page])
            self.near_duplicate_groups.setdefault(first, [first]).append(page)
        self.extents = np.maximum(self.pages["width"], self.pages["height"]).astype(np.float64)

    def _check(self) -> None:
        """Check the format's rules. Checksums do not catch a file that was written wrongly."""
        count, layer_pages = len(self.pages), self.layers["page"]
        require(
            self.first_pages[-1] == count == len(self.near_duplicates), "its pages are miscounted"
        )
        require(self.first_points[-1] == len(self.points), "its points are miscounted")
        require(
            (layer_pages < count).all() and (layer_pages[1:] >= layer_pages[:-1]).all(),
            "a layer's page is wrong",
        )
        require((self.layers["ink"] <= max(Ink)).all(), "a layer's ink is unknown")
        require((self.layers["keyed"] <= self.layers["points"]).all(), "its keys are miscounted")
        words, keyed = (self.layers[field][self.is_keypoints] for field in ("points", "keyed"))
        require((words == KEYPOINT_WORDS * keyed).all(), "its keypoints are miscounted")
        require(
            (self.near_duplicates["group"] < count).all(), "a page's near-duplicate group is wrong"
        )
        for lengths in (self.pages["width"], self.pages["height"], self.layers["sigma"]):
            require(((lengths > 1e-4) & (lengths < 1e9)).all(), "a length is impossible")
        for shifts in (self.near_duplicates["dx"], self.near_duplicates["dy"]):
            require(np.isfinite(shifts).all(), "a length is impossible")
        for role in PAGE_ROLES:
            starts, pages = (self.sections.parts.get(f"{role}.{n}") for n in ("starts", "pages"))
            is_complete = (
                starts is not None and pages is not None and len(starts) == 8 * (count + 1)
            )
            require(is_complete or starts is pages, f"its pages of {role} are miscounted")
        for row in self.cuts:
            require(len(row) < BINS and row == sorted(row), "its keys' cuts are out of order")

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Store:
        """Memory-map a pack file. Raises `PackError`."""
        return cls(container.read(path))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview, name: str = "pack") -> Store:
        """Open a pack file that is in memory. `name` is what error messages call it."""
        return cls(container.parse(data, name))

    def sizes(self) -> dict[str, int]:
        """Return how many bytes the sections of each role take."""
        parts = self.sections.parts.items()
        return {role: sum(len(p) for name, p in parts if name.startswith(role)) for role in ROLES}

    def contents(self, role: str, first: int, stop: int) -> list[bytes]:
        """Return the packed `text` or `hotspots` of each page from `first` up to `stop`."""
        return split_content(self.sections, role, first, stop)

    def content(self, role: str, page: int) -> bytes:
        """Return one page's packed `text` or `hotspots`; empty if it has none."""
        return self.contents(role, page, page + 1)[0]

    def media(self, name: str) -> memoryview:
        """Return the bytes of a media file that hotspots show."""
        return self.sections[f"media.{name}"]

    def page_range(self, document_index: int) -> range:
        """Return the indices of a document's pages."""
        return range(*self.first_pages[document_index : document_index + 2].tolist())

    def document_index(self, page: int) -> int:
        """Return the index in `documents` of the record that covers a page."""
        return int(self.first_pages.searchsorted(page, "right")) - 1

    def locate(self, page: int) -> tuple[Document, int]:
        """Return a page's document, and the page's number in that file, from 1."""
        index = self.document_index(page)
        document = self.documents[index]
        return document, document.skipped + page - int(self.first_pages[index]) + 1

    def near_duplicate_group(self, page: int) -> Sequence[int]:
        """Return the pages of a page's near-duplicate group, with itself; none if it is alone."""
        return self.near_duplicate_groups.get(int(self.near_duplicates["group"][page]), ())

    def layers_of(self, page: int) -> range:
        """Return a page's layers. The first has its words, or the blobs of its picture."""
        return range(*self.layer_pages.searchsorted([page, page + 1]))

    def layer_of(self, points: Indices) -> Indices:
        """Return the layer that holds each of some points."""
        return self.first_points.searchsorted(points, "right") - 1

    def blobs(self, layer: int) -> Blobs:
        """Decode a layer's points, in its page's unit."""
        page, _, _, sigma, ink = self.layers[layer].item()
        start, stop = self.first_points[layer : layer + 2].tolist()
        self.point_bytes.need(4 * start, 4 * stop)
        return decode_points(self.points[start:stop], self.extents[page], sigma, Ink(ink))
