"""Which of a pack's pages will be hard to recognise or to tell apart, before any is printed."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.pages import page_hotspots, page_words, read_media
from paragraph_py.geometry import Indices
from paragraph_py.indexing.building.key_budget import keyed_counts
from paragraph_py.indexing.checking.missing_text import unread_pages
from paragraph_py.indexing.near_duplicates.overlap import Survey, shares
from paragraph_py.indexing.pages import read_batches
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.atomic import explain_write_errors
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.page import PageName
from paragraph_py.pack.points import blob_counts
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import find_runs

Problem = Literal["blank", "few_words", "regular", "identical", "look_alike", "no_text"]

MIN_MARKS = 60  # blobs in a page's fullest layer; with fewer, most simulated photographs failed
MIN_DISTINCT_SHARE = 0.35  # of a page's keys occur only once on it; prose has about 0.9
MIN_LIKENESS = 0.5  # of a page's print: with this much in common, a view may show nothing else
MAX_LISTED = 3  # pages, so that a thousand copies do not make a report of a million names
IN_MEMORY_BYTES = 32 << 20  # of shared keys; more go to a temporary file

REMEDIES: dict[Problem, str] = {
    "blank": "If readers should scan it, print a paragraph or a picture on it.",
    "few_words": "Add a few lines of text or a detailed picture, or have readers show all of it.",
    "regular": "Add a heading, a caption or a paragraph that breaks the pattern.",
    "identical": "A scan names all the copies. Index only one, or give each some text of its own.",
    "look_alike": "A scan is ambiguous unless it shows what differs. Add text of its own.",
    "no_text": "To let readers copy, hear and search it, run the PDF through OCRmyPDF "
    "(`ocrmypdf --force-ocr IN.pdf OUT.pdf`), and index that.",
}
NO_TEXT = "It has no usable text: it is a scan with no OCR, or its fonts do not name their letters."


@dataclass(frozen=True)
class Likeness:
    """Another page with much of a page's print."""

    name: PageName
    share: float  # of the page's print lies in the same arrangement on the other
    identical: bool  # in all that the pack holds of them


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with one page."""

    name: PageName
    problem: Problem
    reason: str
    like: tuple[Likeness, ...] = ()  # the likest few, the likest first

    @property
    def remedy(self) -> str:
        """What the publisher can do about it."""
        return REMEDIES[self.problem]


@dataclass(frozen=True)
class Report:
    """The findings, in the order of the pages. A page can be in several lists."""

    pages: int
    weak: list[Finding]
    look_alikes: list[Finding]
    no_text: list[Finding]  # these scan as well as any


def _name(store: Store, page: int) -> PageName:
    document, number = store.locate(page)
    return PageName(document.name, number, document.label(number))


def _copies(store: Store) -> dict[int, list[int]]:
    """For each page whose very points another has too, all the pages that have them."""
    prints = (
        each for pages in read_batches(store, 0, len(store.pages), ()) for each in pages.prints()
    )
    digests = np.fromiter(
        (hashlib.sha256(each).digest() if each else b"" for each in prints), "S16", len(store.pages)
    )
    order = digests.argsort(kind="stable")
    starts, lengths = find_runs(digests[order])
    several = (lengths > 1) & (digests[order[starts]] != b"")
    groups = (order[a : a + n].tolist() for a, n in zip(starts[several], lengths[several]))
    return {page: group for group in groups for page in group}


def _look_alike(
    store: Store, page: int, copies: list[int], shared: dict[int, float]
) -> Finding | None:
    if len(copies) > 1:
        others = [other for other in copies[: MAX_LISTED + 1] if other != page][:MAX_LISTED]
        like = tuple(Likeness(_name(store, other), 1.0, True) for other in others)
        reason = f"It is one of {len(copies):,} identical pages."
        return Finding(_name(store, page), "identical", reason, like)
    like = tuple(
        Likeness(_name(store, other), shared[other], False)
        for other in sorted(shared, key=lambda other: (-shared[other], other))[:MAX_LISTED]
        if shared[other] >= MIN_LIKENESS
    )
    if not like:
        return None
    reason = f"Another page has {like[0].share:.0%} of its print, in the same arrangement."
    return Finding(_name(store, page), "look_alike", reason, like)


def _marks(layers: NDArray[Any]) -> Indices:
    """For each of some `LAYER` records, the blobs or keypoints that it can be recognised by."""
    return np.maximum(blob_counts(layers), layers["keyed"])


def _weakness(store: Store, page: int, distinct: int, keyed: int, has_kin: bool) -> Finding | None:
    name = _name(store, page)
    marks = int(_marks(store.layers[store.layers_of(page)]).max(initial=0))
    if not marks:
        return Finding(name, "blank", "It is blank, or nearly so, and cannot be recognised.")
    if marks < MIN_MARKS:
        reason = f"It has too little print: {marks} marks, where a sure match takes {MIN_MARKS}."
        return Finding(name, "few_words", reason)
    # The table also leaves out keys that many pages share, which is no fault of the print.
    if distinct < MIN_DISTINCT_SHARE * keyed and not has_kin:
        # The dissertation's table keeps no trace of shared keys, so there the two look the same.
        cause = "too regular" if store.method == DEFAULT_METHOD else "regular, or on other pages"
        reason = f"Its print is {cause}: only {distinct / keyed:.0%} of it names one place."
        return Finding(name, "regular", reason)
    return None


def _suspects(store: Store, distinct: NDArray[np.int32], keyed: NDArray[Any]) -> list[int]:
    """The pages that `_weakness` may find fault with."""
    count = len(store.pages)
    full = np.bincount(store.layer_pages, _marks(store.layers) >= MIN_MARKS, count)
    return ((full == 0) | (distinct < MIN_DISTINCT_SHARE * keyed)).nonzero()[0].tolist()


def verify_pack(store: Store) -> None:
    """Check every byte, and that the words, hotspots and media unpack. Raises `PackError`."""
    for name, part in store.sections.parts.items():
        part.verify()
        if name.startswith("media."):
            read_media(store, name.removeprefix("media."))
    for role, unpack in (("text", page_words), ("hotspots", page_hotspots)):
        for page in range(len(store.pages) if f"{role}.starts" in store.sections else 0):
            unpack(store, page)


def check_pages(store: Store) -> Report:
    """Judge every page. Each is compared with a few others, so the work grows as the pack does."""
    with (
        as_pack_error(store.sections.name),
        explain_write_errors(gettempdir()),
        SpooledTemporaryFile(IN_MEMORY_BYTES) as scratch,
    ):
        survey = Survey(store, lambda: scratch)
        shared, copies = shares(store, survey), _copies(store)
    alike = {
        page: finding
        for page in sorted(shared.keys() | copies.keys())
        if (finding := _look_alike(store, page, copies.get(page, []), shared.get(page, {})))
    }
    keyed = np.bincount(store.layer_pages, keyed_counts(store), len(store.pages))
    weak = (
        _weakness(store, page, int(survey.distinct[page]), int(keyed[page]), has_kin=page in alike)
        for page in _suspects(store, survey.distinct, keyed)
    )
    unread = [Finding(_name(store, page), "no_text", NO_TEXT) for page in unread_pages(store)]
    return Report(len(store.pages), [*filter(None, weak)], [*alike.values()], unread)
