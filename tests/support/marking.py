"""Sample marks, and helpers that find where another PDF engine draws them."""

import itertools
import json

import numpy as np

from paragraph_py.marks.file import parse_marks

_ids = itertools.count()


def entry(kind="ink", **fields):
    """Return one mark as an entry of a marks file."""
    shape = {"rects": [[40, 60, 140, 74]]}
    if kind == "ink":
        shape = {"points": [[30, 40], [120, 45], [125, 150]], "width": 2}
    return {
        "id": f"mark-{next(_ids)}",
        "document": "guide.pdf",
        "page": 1,
        "label": "1",
        "size": [300, 400],
        "kind": kind,
        "colour": "#ff0000",
        "created": "2026-05-01T09:30:00.000Z",
        **shape,
        **fields,
    }


def marks_file(*entries):
    return json.dumps({"format": "paragraph-marks", "version": 1, "marks": entries}).encode()


def marks(*entries):
    return parse_marks(marks_file(*entries), "marks.json")


def render_with_mupdf(path, number=1, zoom=4):
    """Return (H, W, 3) pixels of a PDF's page, or of an SVG."""
    import pymupdf

    with pymupdf.open(path) as document:
        pixels = document[number - 1].get_pixmap(matrix=pymupdf.Matrix(zoom, zoom))
        return np.frombuffer(pixels.samples, np.uint8).reshape(pixels.h, pixels.w, 3).copy()


def points_with_colour(picture, rgb, width):
    """Return the (N, 2) page points at which a picture of a page `width` wide has this colour."""
    rows, columns = (np.abs(picture.astype(int) - rgb).max(axis=2) < 70).nonzero()
    return (np.column_stack([columns, rows]) + 0.5) * width / picture.shape[1]


def bounds(points):
    return np.concatenate([points.min(axis=0), points.max(axis=0)])
