"""Present a PDF as an `Edition`, in which marks can be found. Pages are read on demand."""

from __future__ import annotations

from functools import partial

import numpy as np

from paragraph_py.content.hotspots import Size
from paragraph_py.editions.edition import Edition, EditionPage
from paragraph_py.features.blobs import Ink
from paragraph_py.geometry import Points, project
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.indexing.extraction.layers import page_layers
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.sources.pdf.source import PdfSource


def pdf_page_size(source: PdfSource, index: int) -> Size:
    """Return the width and height of a page, counted from 0, in points."""
    page = source.load_page(index)
    corners = project(source.user_to_page(page), np.reshape(page.get_bbox(), (2, 2)))
    width, height = np.abs(corners[1] - corners[0]).tolist()
    return width, height


def _read_words(source: PdfSource, index: int) -> bytes:
    return page_content(source, index, text=True).get("text", b"")


def _read_layers(source: PdfSource, index: int) -> list[Points]:
    image = source.page(index, 1)
    layers = (layer for layer in page_layers(image, "standard") if layer.ink != Ink.KEYPOINTS)
    return [decode_positions(layer.points) * (max(image.size) / POSITION_STEPS) for layer in layers]


def pdf_edition(source: PdfSource) -> Edition:
    """Return an open PDF as an `Edition`."""
    labels = source.labels()
    return Edition(
        [
            EditionPage(
                index + 1,
                labels[index] if labels else str(index + 1),
                pdf_page_size(source, index),
                partial(_read_words, source, index),
                partial(_read_layers, source, index),
            )
            for index in range(len(source))
        ]
    )
