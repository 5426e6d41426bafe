"""Pages that no pack has, but which quote a passage of an indexed page, as a new edition does."""

from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image

PAGES = 60
SCALE = 4  # pixels a point
TYPE_AREA = (0.12, 0.9)  # of a page's height: between its running head and its foot
QUOTED = (0.15, 0.5)  # of a page's height
MIN_LETTERS = 1500  # on a page, so that there is something to quote, and to replace


def _full_page(paths: list[Path], rng: np.random.Generator) -> np.ndarray:
    while True:
        pdf = pdfium.PdfDocument(paths[rng.integers(len(paths))])
        page = pdf[int(rng.integers(len(pdf)))]
        if page.get_textpage().count_chars() >= MIN_LETTERS:
            return page.render(scale=SCALE, grayscale=True).to_numpy().squeeze().copy()


def _gap_near(image: np.ndarray, row: float) -> int:
    """The nearest row that lies between two lines of print."""
    blank = np.flatnonzero(image.min(axis=1) > 200)
    return int(blank[np.abs(blank - row).argmin()])


def write_quotations(corpus: Path, seed: int) -> None:
    """Write absent/quoting: pages of the absent manuals, each with a passage of an indexed one."""
    quoted, quoting = (sorted((corpus / each).glob("*.pdf")) for each in ("latin", "absent"))
    rng, pages = np.random.default_rng(seed), []
    for _ in range(PAGES):
        source, page = _full_page(quoted, rng), _full_page(quoting, rng)
        share = rng.uniform(*QUOTED)
        there, here = rng.uniform(TYPE_AREA[0], TYPE_AREA[1] - share, 2)
        top, bottom = (_gap_near(source, len(source) * each) for each in (there, there + share))
        start = _gap_near(page, len(page) * here)
        passage = source[top:bottom, : page.shape[1]][: len(page) - start]
        page[start : _gap_near(page, start + len(passage))] = 255
        page[start : start + len(passage), : passage.shape[1]] = passage
        pages.append(Image.fromarray(page))
    out = corpus / "absent/quoting/quoting.pdf"
    out.parent.mkdir(exist_ok=True)
    pages[0].save(out, save_all=True, append_images=pages[1:], resolution=72 * SCALE)
