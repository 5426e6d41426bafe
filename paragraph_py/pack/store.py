"""What a pack holds: documents, pages, layers of points, and the table over them."""

from __future__ import annotations

import os
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paragraph_py.errors import PackError
from paragraph_py.extraction.blobs import Blobs, Ink
from paragraph_py.geometry import Indices
from paragraph_py.keys.codebook import BINS, Codebook
from paragraph_py.options import DEFAULT_METHOD, METHODS, Method
from paragraph_py.pack import container
from paragraph_py.pack.container import DamageError, require, unpack_json
from paragraph_py.pack.points import LAYER, decode
from paragraph_py.pack.table import Table

PAGE = np.dtype([("width", "<f4"), ("height", "<f4")])
# Look-alikes share a family; adding (dx, dy) takes a place on the family's first page to this one.
KIN = np.dtype([("family", "<u4"), ("dx", "<f4"), ("dy", "<f4")])
ROLES = ("recognition", "text", "hotspots", "media")  # the first word of a section's name


@dataclass(frozen=True)
class Document:
    """One indexed file."""

    name: str
    title: str
    pages: int
    labels: tuple[str, ...] = ()  # printed page labels; none where they are just the numbers
    sha256: str = ""
    unit: str = "pt"  # of places on its pages: "pt" for a PDF, "px" for an image

    def label(self, page: int) -> str:
        """The printed label of a page, counted from 1."""
        return self.labels[page - 1] if self.labels else str(page)


def _document(entry: Mapping[str, object]) -> Document:
    name, title, pages, labels = entry["name"], entry["title"], entry["pages"], entry["labels"]
    if not (isinstance(pages, int) and isinstance(labels, list) and len(labels) in (0, pages)):
        raise DamageError("a document's pages are miscounted")
    require(pages > 0, "a document has no pages")
    return Document(
        str(name),
        str(title),
        pages,
        tuple(map(str, labels)),
        str(entry["sha256"]),
        str(entry["unit"]),
    )


class _UnknownMethodError(ValueError):
    """The pack is whole, but its keys were made in a way that this version does not know."""


def _method(name: object) -> Method:
    for method in METHODS:
        if name == method:
            return method
    raise _UnknownMethodError(name)


class Store:
    """Arrays over a pack's sections, which stay where they are: in memory, or mapped."""

    def __init__(self, sections: Mapping[str, memoryview]) -> None:
        self.sections = dict(sections)
        keys = unpack_json(sections["recognition.keys"])
        self.method, self.detail = _method(keys["method"]), str(keys["detail"])
        self.documents = [_document(d) for d in unpack_json(sections["recognition.documents"])]
        self.pages = np.frombuffer(sections["recognition.pages"], PAGE)
        self.kin = np.frombuffer(sections["recognition.kin"], KIN)
        self.layers = np.frombuffer(sections["recognition.layers"], LAYER)
        self.points = np.frombuffer(sections["recognition.points"], "<u4")
        self.table = Table(
            sections["recognition.table.pages"],
            sections["recognition.table.entries"],
            len(self.points),
        )
        self.cuts = [[float(cut) for cut in row] for row in keys["cuts"]]
        self.first_pages = np.cumsum([0, *(document.pages for document in self.documents)])
        self.first_points = np.append(0, self.layers["points"].cumsum(dtype=np.int64))
        self._check()
        if self.method == DEFAULT_METHOD:
            self.codebook = Codebook([[int(cut) for cut in row] for row in self.cuts])
        else:  # one row of thresholds serves all of a key's invariants
            require(len(self.cuts) == 1, "its keys' cuts are miscounted")
        self.layer_pages = self.layers["page"].astype(np.intp)
        self.families: dict[int, list[int]] = {}
        for page in (self.kin["family"] != np.arange(len(self.kin))).nonzero()[0].tolist():
            first = int(self.kin["family"][page])
            self.families.setdefault(first, [first]).append(page)
        self.extents = np.maximum(self.pages["width"], self.pages["height"]).astype(np.float64)

    def _check(self) -> None:
        """Checksums catch accidents; these catch a file that was written wrongly."""
        count, owners = len(self.pages), self.layers["page"]
        require(self.first_pages[-1] == count == len(self.kin), "its pages are miscounted")
        require(self.first_points[-1] == len(self.points), "its points are miscounted")
        require((owners < count).all() and (owners[1:] >= owners[:-1]).all(), "a layer is astray")
        require((self.layers["ink"] <= max(Ink)).all(), "a layer's ink is unknown")
        require((self.layers["keyed"] <= self.layers["points"]).all(), "its keys are miscounted")
        require((self.kin["family"] < count).all(), "a look-alike is astray")
        for lengths in (self.pages["width"], self.pages["height"], self.layers["sigma"]):
            require(((lengths > 1e-4) & (lengths < 1e9)).all(), "a length is impossible")
        for shifts in (self.kin["dx"], self.kin["dy"]):
            require(np.isfinite(shifts).all(), "a length is impossible")
        for row in self.cuts:
            require(len(row) < BINS and row == sorted(row), "its keys' cuts are out of order")

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Store:
        """Map and check a pack file."""
        try:
            return cls(container.read(path))
        except _UnknownMethodError as error:
            raise PackError(
                f"{path}: made by the method {error.args[0]!r:.40}, which this pARagraph does not "
                "know; upgrade pARagraph, or index again."
            ) from error
        except (
            ValueError,
            KeyError,
            TypeError,
            OverflowError,
            RecursionError,
            zlib.error,
        ) as error:
            fault = error if isinstance(error, DamageError) else "it breaks the format"
            raise PackError(
                f"{path}: the pack is damaged ({fault}); copy it afresh or index again."
            ) from error

    def sizes(self) -> dict[str, int]:
        """Bytes by role."""
        return {
            role: sum(len(data) for name, data in self.sections.items() if name.startswith(role))
            for role in ROLES
        }

    def content(self, role: str, page: int) -> bytes:
        """What one page has of `text` or `hotspots`, still packed; empty if it has none."""
        if f"{role}.starts" not in self.sections:
            return b""
        start, stop = np.frombuffer(self.sections[f"{role}.starts"], "<u8")[page : page + 2]
        return bytes(self.sections[f"{role}.pages"][start:stop])

    def media(self, name: str) -> memoryview:
        """A file that hotspots show."""
        return self.sections[f"media.{name}"]

    def locate(self, page: int) -> tuple[Document, int]:
        """The document that holds one of the pack's pages, and the page's number there."""
        place = int(self.first_pages.searchsorted(page, "right")) - 1
        return self.documents[place], page - int(self.first_pages[place]) + 1

    def layers_of(self, page: int) -> range:
        """A page's layers; the first holds its words."""
        return range(*self.layer_pages.searchsorted([page, page + 1]))

    def layer_of(self, points: Indices) -> Indices:
        """The layer that holds each point."""
        return self.first_points.searchsorted(points, "right") - 1

    def blobs(self, layer: int) -> Blobs:
        """A layer's points, in its page's unit."""
        page, _, _, sigma, ink = self.layers[layer].item()
        codes = self.points[self.first_points[layer] : self.first_points[layer + 1]]
        return decode(codes, self.extents[page], sigma, Ink(ink))
