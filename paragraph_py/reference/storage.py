"""The dissertation's storage: one layer of words a page, and a table in which no key collides."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from paragraph_py.indexing.assemble import IndexedPage, point_sections, stored
from paragraph_py.indexing.build import Progress, read_pages
from paragraph_py.options import Method
from paragraph_py.pack.points import Layer, decode, encode
from paragraph_py.pack.store import KIN, Document, Store
from paragraph_py.pack.table import Table, runs
from paragraph_py.reference.extractor import words
from paragraph_py.reference.keys import CONFIGURATIONS
from paragraph_py.sources.pages import PageImage

LEARNING_POINTS = 20_000  # about; they give millions of values, and all would not fit in memory


def page_layers(page: PageImage, method: Method) -> list[Layer]:
    """A page's words, if there are enough for a key."""
    blobs = words(page.grey).scaled(1 / page.scale)
    if len(blobs) <= CONFIGURATIONS[method].n:
        return []
    return [Layer(encode(blobs, max(page.size)), blobs.sigma, blobs.ink, len(blobs))]


def assemble(documents: Sequence[Document], pages: Sequence[IndexedPage], method: Method) -> Store:
    """Learn the thresholds, key every point, and drop each key that occurs twice."""
    configuration = CONFIGURATIONS[method]
    sizes, records, points = point_sections(pages)
    layers = [
        decode(layer.codes, max(page.width, page.height), layer.sigma, layer.ink)
        for page in pages
        for layer in page.layers
    ]
    cuts = configuration.cuts(layers[:: len(points) // LEARNING_POINTS + 1])

    owner_parts, key_parts, first = [np.empty(0, np.intp)], [np.empty(0, np.uint64)], 0
    for blobs in layers:
        owners, keys = configuration.keys(blobs, cuts)
        owner_parts.append(owners + first)
        key_parts.append(keys)
        first += len(blobs)
    owners, keys = np.concatenate(owner_parts), np.concatenate(key_parts)
    order = keys.argsort()
    starts, copies = runs(keys[order])
    alone = order[starts[copies == 1]]
    table = Table.build(keys[alone], owners[alone], len(points))

    kin = np.zeros(len(pages), KIN)
    kin["family"] = np.arange(len(pages))  # the dissertation knows of no look-alikes
    settings = {"method": method, "detail": "standard", "cuts": [cuts]}
    return stored(documents, sizes, kin, records, settings, table, points)


def build(
    inputs: Iterable[str | os.PathLike[str]], method: Method, jobs: int, progress: Progress | None
) -> Store:
    """Index PDFs, images and folders of them."""
    documents, pages = read_pages(inputs, partial(page_layers, method=method), jobs, progress)
    return assemble(documents, pages, method)
