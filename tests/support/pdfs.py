"""PDFs in a real font. Importing this skips the test where there is no PDFium, as in Pyodide.

A page is a function that draws on a `Pen`. Lengths are in points, from the top left.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from paragraph_py import Pack, index
from support.sheets import A4, MM, WORD_LENGTHS, Sheet

pdfium = pytest.importorskip("pypdfium2")
canvas = pytest.importorskip("reportlab.pdfgen.canvas")
metrics = pytest.importorskip("reportlab.pdfbase.pdfmetrics")
fonts = pytest.importorskip("reportlab.pdfbase.ttfonts")
images = pytest.importorskip("reportlab.lib.utils")
Image = pytest.importorskip("PIL.Image")

FONT = "Vera"  # comes with reportlab, and is embedded, so every machine draws it alike
LETTERS = list("eeeeeettttaaaaoooiiinnnssshhhrrrddllccuummwwffggyyppbvk")
metrics.registerFont(fonts.TTFont(FONT, "Vera.ttf"))


def words(seed):
    """Endless invented words, of English lengths."""
    rng = np.random.default_rng(seed)
    while True:
        letters = "".join(rng.choice(LETTERS, 1100))
        for i, length in enumerate(rng.choice(len(WORD_LENGTHS), 100, p=WORD_LENGTHS) + 1):
            yield letters[11 * i : 11 * i + length]


def phrase(source, count):
    return " ".join(next(source) for _ in range(count)).capitalize()


class Pen:
    def __init__(self, pdf, size):
        self.pdf, (self.width, self.height) = pdf, size

    def text(self, x, y, text, size=9.5, grey=0):
        """Print a line, and return the x at which it ends."""
        self.pdf.setFont(FONT, size)
        self.pdf.setFillGray(grey)
        self.pdf.drawString(x, self.height - y, text)
        return x + metrics.stringWidth(text, FONT, size)

    def box(self, left, top, right, bottom, grey=0):
        self.pdf.setFillGray(grey)
        self.pdf.rect(left, self.height - bottom, right - left, bottom - top, stroke=0, fill=1)

    def picture(self, left, top, right, bottom, pixels):
        reader = images.ImageReader(Image.fromarray(pixels))
        self.pdf.drawImage(reader, left, self.height - bottom, right - left, bottom - top)

    def prose(self, seed, box=None, size=9.5, grey=0):
        """Fill a box, by default all within the margins, with paragraphs."""
        left, top, right, bottom = box or np.array([0.1, 0.1, 0.9, 0.9]) * (
            (self.width, self.height) * 2
        )
        source, rng = words(seed), np.random.default_rng(seed)
        for y in np.arange(top + size, bottom, 1.35 * size):
            room = (right - left) * (rng.uniform(0.3, 1) if rng.random() < 0.15 else 1)
            line = next(source)
            while metrics.stringWidth(longer := f"{line} {next(source)}", FONT, size) < room:
                line = longer
            self.text(left, y, line, size, grey)


def write_pdf(path, pages, size=A4, title="A title", **options):
    pdf = canvas.Canvas(str(path), pagesize=size, invariant=True, **options)
    pdf.setTitle(title)
    for page in pages:
        page(Pen(pdf, size))
        pdf.showPage()
    pdf.save()
    return path


def printed(path, number, pixels_per_mm=10):
    """Render a page, counted from 1, as a `Sheet` for the simulated camera."""
    with pdfium.PdfDocument(path) as pdf:
        page = pdf[number - 1]
        bitmap = page.render(scale=pixels_per_mm / MM, grayscale=True)
        return Sheet(np.array(bitmap.to_pil()), page.get_size())


@dataclass(frozen=True)
class Publication:
    """A PDF and its pack."""

    path: Path
    pack: Pack

    @classmethod
    def of(cls, folder, pages, size=A4, detail="standard"):
        path = write_pdf(folder / "book.pdf", pages, size)
        return cls(path, index([path], detail=detail))

    def sheet(self, number, pixels_per_mm=10):
        return printed(self.path, number, pixels_per_mm)
