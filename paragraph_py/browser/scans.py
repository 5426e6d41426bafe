"""What the worker calls for "Save as scan": a picture's pages, flat, and a PDF of some scans."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.browser.bridge import JsBytes, returns_json
from paragraph_py.browser.engine import Packs
from paragraph_py.flattening.page import UNITS_PER_INCH, default_dpi
from paragraph_py.flattening.pdf import Scan, scans_to_pdf
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.recognition.match import Match
from paragraph_py.recognition.search import recognise


def _record(match: Match) -> dict[str, Any]:
    """What is kept of a scan besides its picture, with lengths in points."""
    assert match.store
    document = match.store.locate(match.index)[0]
    scale = UNITS_PER_INCH["pt"] / UNITS_PER_INCH[document.unit]
    # A page that cannot be told from another might get the other's words.
    words = [] if match.ambiguous else match.words
    return {
        "document": match.document,
        "title": match.title,
        "page": match.page,
        "label": document.label(match.page),
        "size": [side * scale for side in match.size],
        "words": [(word, word.rect, word.after) for word in words],
    }


class Photograph:
    """One picture. It is searched afresh: tracking goes on through blur that spoils a scan."""

    def __init__(self, packs: Packs, width: int, height: int, rgba: JsBytes) -> None:
        self._packs, self._pixels = packs, np.empty((height, width, 4), np.uint8)
        rgba.assign_to(self._pixels)
        self._matches: list[Match] = []

    @returns_json
    def pages(self) -> list[dict[str, Any]]:
        """Find its pages."""
        stores = [store for store in self._packs.stores if store.method == DEFAULT_METHOD]
        self._matches = self._matches or (recognise(stores, self._pixels).matches if stores else [])
        return [*map(_record, self._matches)]

    def flat(self, place: int) -> NDArray[np.uint8]:
        """(H, W, 4) one of its `pages`, counted from 0."""
        match = self._matches[place]
        page = match.flatten(self._pixels, default_dpi(match.size))
        return np.dstack([page, np.full(page.shape[:2], 255, np.uint8)])


def pdf(title: str, records: str, jpegs: Iterable[JsBytes]) -> bytes:
    """A PDF, from the JSON of some scans' records, each with its `pixels`, and their pictures."""
    scans = (
        Scan(jpeg.to_bytes(), record["pixels"], record["size"], record["words"])
        for record, jpeg in zip(json.loads(records), jpegs, strict=True)
    )
    return scans_to_pdf(scans, title)
