"""Generate the documents, models and marks that a workload is made of."""

import math
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from bench.simulators import layouts, models, pdfs

QUOTE = "old harbour"  # printed on every page of prose, for hotspots to be placed by


def _draw_prose(seed: int, footer: str, pen: Any) -> None:
    pen.prose(seed)
    pen.text(60, 50, f"The {QUOTE}, at https://example.org/harbour")
    if footer:
        pen.text(60, 800, footer)


def _draw_links(count: int, pen: Any) -> None:
    columns = math.isqrt(count) // 3
    for number in range(count):
        row, column = divmod(number, columns)
        x, y = 40 + 520 * column / columns, 40 + 760 * row * columns / count
        right = pen.text(x, y, f"Entry {number}", size=6)
        box = x, pen.height - y - 1, right, pen.height - y + 5
        pen.pdf.linkURL(f"https://example.org/{number}", box)


def write_prose(path: Path, seeds: Iterable[int], footer: str = "") -> Path:
    """Write a PDF with a page of invented words for each seed."""
    return pdfs.write_pdf(path, [partial(_draw_prose, seed, footer) for seed in seeds])


def write_pictures(path: Path, pages: int) -> Path:
    """Write a PDF whose pages have two pictures each, and next to no words."""
    return pdfs.write_pdf(path, [layouts.pictures(seed) for seed in range(pages)])


def write_forms(path: Path, pages: int) -> Path:
    """Write a PDF of near-duplicates: one form, filled in differently on each page."""
    return pdfs.write_pdf(path, [layouts.form(seed) for seed in range(pages)])


def write_links(path: Path, count: int) -> Path:
    """Write a PDF of one page that is full of links, like a book's index."""
    return pdfs.write_pdf(path, [partial(_draw_links, count)])


def make_model(triangles: int) -> bytes:
    """Return a glTF binary with one mesh of unconnected triangles."""
    positions = np.random.default_rng(0).random((3 * triangles, 3), np.float32)
    accessor = {"bufferView": 0, "componentType": 5126, "count": len(positions), "type": "VEC3"}
    accessor |= {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
    tree = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": positions.nbytes}],
        "buffers": [{"byteLength": positions.nbytes}],
    }
    return models.glb(tree, positions.tobytes())
