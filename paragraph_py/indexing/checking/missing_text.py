"""Pages that have lines of print, but hardly a word: scans with no OCR, and fonts that map to junk.

This is told from the pack alone, by the print that no word lies on.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from paragraph_py.content.pages import page_words
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.text_lines import has_line_spacing, in_lines, in_rows
from paragraph_py.geometry import Points
from paragraph_py.pack.page import Page
from paragraph_py.pack.points import blob_counts
from paragraph_py.pack.store import Store
from paragraph_py.sources.problems import no_text_message

MIN_PRINT = 15  # blobs in lines: a sentence. A picture may have fewer by chance
LINED_SHARE = 0.6  # of a layer's blobs are in lines, at least, if it is print
READ_SHARE = 0.2  # of a page's print: a scan may have a page number or a stamp in real text
# Words take about seven bytes each. A page with more than this for each blob is not unpacked.
BYTES_A_BLOB, SPARE_BYTES = 2, 200


def _print(blobs: Blobs) -> Points:
    """The places of a layer's blobs that are in lines, whether those are level or sideways."""
    for way in (blobs, replace(blobs, xy=blobs.xy[:, ::-1])):
        lined = in_lines(way) | in_rows(way)
        if (
            lined.mean() >= LINED_SHARE
            and (lined := lined & has_line_spacing(way)).sum() >= MIN_PRINT
        ):
            return blobs.xy[lined]
    return np.zeros((0, 2))


def _is_unread(store: Store, page: int) -> bool:
    places = _print(Page(store, page).layers[0].points)[:, None]
    boxes = np.reshape([word.rect for word in page_words(store, page)], (-1, 4))
    is_read = np.all((places >= boxes[:, :2]) & (places <= boxes[:, 2:]), axis=2).any(axis=1)
    return bool(is_read.sum() < READ_SHARE * len(places))


def unread_pages(store: Store) -> Iterator[int]:
    """The pages of PDFs whose words were asked for, and that have no usable text."""
    blobs = np.zeros(len(store.pages), np.intp)
    np.maximum.at(blobs, store.layer_pages, blob_counts(store.layers))
    for document, first in zip(store.documents, store.first_pages.tolist()):
        if document.unit == "pt" and document.text and not document.earlier:
            for page, words in enumerate(
                store.contents("text", first, first + document.pages), first
            ):
                is_short = len(words) < BYTES_A_BLOB * blobs[page] + SPARE_BYTES
                if is_short and blobs[page] >= MIN_PRINT and _is_unread(store, page):
                    yield page


def missing_text_notices(store: Store) -> Iterator[str]:
    """A line for each document that has such pages."""
    located = map(store.locate, unread_pages(store))
    for document, pages in groupby(located, lambda each: each[0]):
        yield no_text_message(document.name, [number for _, number in pages])
