"""Finding pages that have lines of print but hardly any words: scans without OCR, and bad fonts.

The pack alone shows this, since no word's rectangle covers the print's blobs.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from paragraph_py.content.pages import page_words
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.neighbours import nearest
from paragraph_py.features.text_lines import LINE_STRETCH, has_line_spacing, in_lines, in_rows
from paragraph_py.geometry import Points
from paragraph_py.pack.page import Page
from paragraph_py.pack.points import blob_counts
from paragraph_py.pack.store import Store
from paragraph_py.sources.problems import no_text_message

MIN_BLOBS_IN_LINES = 15  # about a sentence; a picture may have fewer by chance
MIN_IN_LINE_SHARE = 0.6  # of a layer's blobs lie in lines, if the layer is print
MIN_VARIETY = 0.4  # the median log ratio of neighbours' areas; prose has about 0.6
# Of a page's print lies under words, if it has text. A scan may have a stamp in real text.
MIN_COVERED_SHARE = 0.2
# A packed word takes about seven bytes. A page that has more bytes than these for each blob, and a
# few to spare, surely has text, so its words are not unpacked.
BYTES_PER_BLOB, SPARE_BYTES = 2, 200


def _vary_like_words(blobs: Blobs) -> bool:
    """Whether blobs differ in size from their neighbours. A picture's rows of windows do not."""
    neighbours = nearest(blobs.xy * (1, LINE_STRETCH), 1)[:, 0]
    return bool(np.median(np.abs(np.log(blobs.areas / blobs.areas[neighbours]))) > MIN_VARIETY)


def _printed_positions(blobs: Blobs) -> Points:
    """Return the (N, 2) blobs that lie in lines, whether across the page or down it."""
    for oriented in (blobs, replace(blobs, xy=blobs.xy[:, ::-1])):
        lined = in_lines(oriented) | in_rows(oriented)
        if lined.mean() >= MIN_IN_LINE_SHARE:
            printed = lined & has_line_spacing(oriented)
            if printed.sum() >= MIN_BLOBS_IN_LINES and _vary_like_words(oriented.subset(printed)):
                return blobs.xy[printed]
    return np.zeros((0, 2))


def _lacks_text(store: Store, page: int) -> bool:
    positions = _printed_positions(Page(store, page).layers[0].points)[:, None]
    boxes = np.reshape([word.rect for word in page_words(store, page)], (-1, 4))
    is_covered = np.all((positions >= boxes[:, :2]) & (positions <= boxes[:, 2:]), axis=2).any(
        axis=1
    )
    return bool(is_covered.sum() < MIN_COVERED_SHARE * len(positions))


def pages_without_text(store: Store) -> Iterator[int]:
    """Yield the PDF pages whose words were to be stored, but that have no usable text."""
    blobs = np.zeros(len(store.pages), np.intp)
    np.maximum.at(blobs, store.layer_pages, blob_counts(store.layers))
    for document, first in zip(store.documents, store.first_pages.tolist()):
        if document.unit == "pt" and document.text and not document.earlier:
            for page, words in enumerate(
                store.contents("text", first, first + document.pages), first
            ):
                is_short = len(words) < BYTES_PER_BLOB * blobs[page] + SPARE_BYTES
                if is_short and blobs[page] >= MIN_BLOBS_IN_LINES and _lacks_text(store, page):
                    yield page


def missing_text_notices(store: Store) -> Iterator[str]:
    """Yield a line for the user about each document that has such pages."""
    located = map(store.locate, pages_without_text(store))
    for document, pages in groupby(located, lambda each: each[0]):
        yield no_text_message(document.name, [number for _, number in pages])
