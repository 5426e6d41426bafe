"""What a pack holds: documents, pages, layers of points, and the table over them."""

from __future__ import annotations

import os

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
# Look-alikes share a family; adding (dx, dy) takes a place on the family's first page to this one.
NEAR_DUPLICATE = np.dtype([("group", "<u4"), ("dx", "<f4"), ("dy", "<f4")])
DOCUMENTS, KEYS, SIZES, NEAR_DUPLICATES, LAYERS, POINTS = (
    f"recognition.{name}" for name in ("documents", "keys", "pages", "kin", "layers", "points")
)
SECTIONS = (
    *(DOCUMENTS, KEYS, SIZES, NEAR_DUPLICATES, LAYERS, POINTS, STARTS, ENTRIES, TAGS),
    *(f"{role}.{name}" for role in PAGE_ROLES for name in ("starts", "pages")),
)
ROLES = ("recognition", "text", "hotspots", "media")  # the first word of a section's name


def _method(name: object) -> Method:
    for method in METHODS:
        if name == method:
            return method
    raise UnsupportedError(f"made by the method {name!r:.40}, which this pARagraph does not know")


class Store:
    """Arrays over a pack's sections, which stay where they are: in memory, or mapped."""

    def __init__(self, sections: Parts) -> None:
        """Reads the records of the pages, and a small table. Raises `PackError`."""
        self.sections = Sections(sections)
        with as_pack_error(self.sections.name):
            self._load(self.sections)

    def _load(self, sections: Sections) -> None:
        keys = unpack_json(sections[KEYS])
        self.method, self.detail = _method(keys["method"]), str(keys["detail"])
        self.documents = [Document.parse(d) for d in unpack_json(sections[DOCUMENTS])]
        self.pages = np.frombuffer(sections[SIZES], PAGE_SIZE)
        self.near_duplicates = np.frombuffer(sections[NEAR_DUPLICATES], NEAR_DUPLICATE)
        self.layers = np.frombuffer(sections[LAYERS], LAYER)
        self.point_bytes = sections.parts[POINTS]
        self.points = np.frombuffer(self.point_bytes.data, "<u4")  # `point_bytes.need` them first
        self.has_media = any(name.startswith("media.") for name in sections)
        self.table = Table(sections, len(self.points))
        self.cuts = [[float(cut) for cut in row] for row in keys["cuts"]]
        self.first_pages = np.cumsum([0, *(document.pages for document in self.documents)])
        self.first_points = np.zeros(len(self.layers) + 1, np.int64)
        self.layers["points"].cumsum(dtype=np.int64, out=self.first_points[1:])
        self.is_keypoints = self.layers["ink"] == Ink.KEYPOINTS  # by layer
        self.has_keypoints = bool(self.is_keypoints.any())
        self.may_have_picture_blobs = any(
            document.reading == 0 for document in self.documents
        )  # of format 2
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
        """Checksums catch accidents; these catch a file that was written wrongly."""
        count, owners = len(self.pages), self.layers["page"]
        require(
            self.first_pages[-1] == count == len(self.near_duplicates), "its pages are miscounted"
        )
        require(self.first_points[-1] == len(self.points), "its points are miscounted")
        require((owners < count).all() and (owners[1:] >= owners[:-1]).all(), "a layer is astray")
        require((self.layers["ink"] <= max(Ink)).all(), "a layer's ink is unknown")
        require((self.layers["keyed"] <= self.layers["points"]).all(), "its keys are miscounted")
        words, keyed = (self.layers[field][self.is_keypoints] for field in ("points", "keyed"))
        require((words == KEYPOINT_WORDS * keyed).all(), "its keypoints are miscounted")
        require((self.near_duplicates["group"] < count).all(), "a look-alike is astray")
        for lengths in (self.pages["width"], self.pages["height"], self.layers["sigma"]):
            require(((lengths > 1e-4) & (lengths < 1e9)).all(), "a length is impossible")
        for shifts in (self.near_duplicates["dx"], self.near_duplicates["dy"]):
            require(np.isfinite(shifts).all(), "a length is impossible")
        for role in PAGE_ROLES:
            starts, pages = (self.sections.parts.get(f"{role}.{n}") for n in ("starts", "pages"))
            whole = starts is not None and pages is not None and len(starts) == 8 * (count + 1)
            require(whole or starts is pages, f"its pages of {role} are miscounted")
        for row in self.cuts:
            require(len(row) < BINS and row == sorted(row), "its keys' cuts are out of order")

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Store:
        """Map a pack file."""
        return cls(container.read(path))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview, name: str = "pack") -> Store:
        """Use a pack file that is in memory; `name` is for error messages."""
        return cls(container.parse(data, name))

    def sizes(self) -> dict[str, int]:
        """Bytes by role."""
        parts = self.sections.parts.items()
        return {role: sum(len(p) for name, p in parts if name.startswith(role)) for role in ROLES}

    def contents(self, role: str, first: int, stop: int) -> list[bytes]:
        """What each of a run of pages has of `text` or `hotspots`, still packed."""
        return split_content(self.sections, role, first, stop)

    def content(self, role: str, page: int) -> bytes:
        """What one page has of `text` or `hotspots`, still packed; empty if it has none."""
        return self.contents(role, page, page + 1)[0]

    def media(self, name: str) -> memoryview:
        """A file that hotspots show."""
        return self.sections[f"media.{name}"]

    def locate(self, page: int) -> tuple[Document, int]:
        """The document that holds one of the pack's pages, and the page's number there."""
        place = int(self.first_pages.searchsorted(page, "right")) - 1
        document = self.documents[place]
        return document, document.skipped + page - int(self.first_pages[place]) + 1

    def layers_of(self, page: int) -> range:
        """A page's layers; the first holds its words, or the blobs of its picture."""
        return range(*self.layer_pages.searchsorted([page, page + 1]))

    def layer_of(self, points: Indices) -> Indices:
        """The layer that holds each point."""
        return self.first_points.searchsorted(points, "right") - 1

    def blobs(self, layer: int) -> Blobs:
        """A layer's points, in its page's unit."""
        page, _, _, sigma, ink = self.layers[layer].item()
        start, stop = self.first_points[layer : layer + 2].tolist()
        self.point_bytes.need(4 * start, 4 * stop)
        return decode_points(self.points[start:stop], self.extents[page], sigma, Ink(ink))
