"""Pages drawn with numpy alone, so that they can be made inside Pyodide."""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np

from paragraph_py import Pack
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.extraction.layers import page_layers
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.pack.store import Document
from paragraph_py.sources.pages import PIXELS_PER_MM, WORD_SIGMA_MM, PageImage

MM = 72 / 25.4  # points
A4 = (210 * MM, 297 * MM)
# How often English words have 1, 2, 3... letters.
WORD_LENGTHS = np.array([3, 17, 20, 15, 11, 8, 8, 6, 5, 4, 3]) / 100
LINE, MARGIN, SPACE = 48, 200, 12  # pixels, at twice PIXELS_PER_MM: about 10 on 14 point


@dataclass(frozen=True)
class Sheet:
    """A printed page."""

    grey: np.ndarray
    size: tuple[float, float]  # points


def _glyph(rng):
    """Stems and bars about an x-height, some with an ascender or a descender."""
    width = rng.choice([3, 9, 13, 14, 15, 22])
    glyph = np.zeros((LINE, width + 3), bool)
    top, bottom = [(14, 31), (14, 31), (14, 31), (6, 31), (14, 38)][rng.integers(5)]
    glyph[top:bottom, :3] = True
    if rng.random() < 0.7:
        glyph[14:31, width - 3 : width] = True
    for row in rng.choice([14, 21, 29], rng.integers(1, 3), replace=False):
        glyph[row : row + 2, :width] = True
    return glyph


def stroke_sheet(seed):
    """An A4 page of paragraphs, in an invented alphabet."""
    letters = np.random.default_rng(0)
    alphabet = [_glyph(letters) for _ in range(26)]
    rng = np.random.default_rng(seed)
    width, height = (2 * round(side / MM * PIXELS_PER_MM) for side in A4)
    ink = np.zeros((height, width), bool)
    for y in range(MARGIN, height - MARGIN - LINE, LINE):
        x, end = MARGIN, (width - MARGIN) * (rng.random() if rng.random() < 0.15 else 1)
        for length in rng.choice(len(WORD_LENGTHS), 30, p=WORD_LENGTHS) + 1:
            word = np.hstack([alphabet[i] for i in rng.integers(26, size=length)])
            if x + word.shape[1] > end:
                break
            ink[y : y + LINE, x : x + word.shape[1]] = word
            x += word.shape[1] + SPACE
    return Sheet(np.where(ink, np.uint8(0), np.uint8(255)), A4)


def picture_sheet(seed):
    """An A4 page of overlapping discs and boxes, of every size and shade."""
    rng = np.random.default_rng([1, seed])
    width, height = (round(side / MM * PIXELS_PER_MM) for side in A4)
    grey = np.full((height, width), 180, np.uint8)
    for radius in np.sort(12 / rng.uniform(0.07, 1, 900))[::-1].astype(int):
        left, top = rng.integers((width, height)) - radius
        patch = grey[max(top, 0) : top + 2 * radius, max(left, 0) : left + 2 * radius]
        y, x = np.indices(patch.shape) - radius
        inside = np.hypot(x, y) < radius if rng.random() < 0.6 else np.abs(y) < radius / 2
        patch[inside] = (rng.integers(40, 220) + 30 * (x + y) / (2 * radius))[inside]
    return Sheet(grey.repeat(2, axis=0).repeat(2, axis=1), A4)


def shrunk(grey, factor):
    """Average blocks of pixels, dropping what is left over."""
    height, width = (side // factor * factor for side in grey.shape)
    rows = sum(grey[i:height:factor, :width].astype(np.float32) for i in range(factor))
    return sum(rows[:, i::factor] for i in range(factor)) / factor**2


def stroke_pack(sheets, detail="standard"):
    """Index sheets as `index` would a PDF of them; Pyodide has no PDFium to do it with."""
    pages = []
    for sheet in sheets:
        grey = shrunk(sheet.grey, 2).astype(np.uint8)
        scale = len(grey) / sheet.size[1]
        image = PageImage(grey, sheet.size, scale, WORD_SIGMA_MM * PIXELS_PER_MM)
        pages.append(IndexedPage(*sheet.size, page_layers(image, detail)))
    return Pack(build_from_pages([Document("book.pdf", "Strokes", len(pages))], pages, detail))


def registry_of(*paths):
    """Return a stand-in for the browser's pack registry, with these pack files open."""
    stores = [Pack.open(path).store for path in paths]
    return SimpleNamespace(stores=stores, name_of=lambda store: str(stores.index(store)))
