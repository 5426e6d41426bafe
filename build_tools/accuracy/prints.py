"""Print that is not prose: picture books, a catalogue, tables, forms and standard letters.

A filled form has the name of its blank. A sibling shares a template with an indexed page, and has
other words or pictures.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from PIL import Image
from reportlab.pdfgen.canvas import Canvas

MM = 72 / 25.4
A4 = (595, 842)
FONTS = ("Helvetica", "Times-Roman")


def phrase(rng: Random, fewest: int, most: int) -> str:
    def word() -> str:
        syllables = range(rng.choice((1, 1, 2, 2, 3, 4)))
        return "".join(rng.choice("bcdfghlmnprstvw") + rng.choice("aeiou") for _ in syllables)

    return " ".join(word() for _ in range(rng.randint(fewest, most))).capitalize()


def write(path: Path, pages: int, draw: Callable[[Canvas, int], None]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    canvas = Canvas(str(path), A4, invariant=True)
    for number in range(pages):
        draw(canvas, number)
        canvas.showPage()
    canvas.save()


def picture_page(canvas: Canvas, picture: Path, height: float) -> None:
    with Image.open(picture) as image:
        width = height * image.width / image.height
    canvas.setPageSize((width, height))
    canvas.drawImage(str(picture), 0, 0, width, height)


def catalogue_page(canvas: Canvas, pictures: list[Path], rng: Random) -> None:
    """Six pictures, whose captions differ only in their figures."""
    canvas.setFont("Helvetica-Bold", 22)
    canvas.drawString(40, 790, "Prints for the home")
    canvas.setFont("Helvetica", 10)
    for slot, picture in enumerate(pictures):
        x, y = 40 + slot % 2 * 270, 570 - slot // 2 * 245
        canvas.drawImage(str(picture), x, y, 245, 190)
        number = rng.randint(100, 999)
        canvas.drawString(x, y - 16, f"Number {number}, on heavy paper, framed in oak")
        canvas.drawString(x, y - 30, f"{rng.randint(10, 99)}.95, with free delivery")


def table_page(canvas: Canvas, style: Random, rng: Random) -> None:
    """A printed spreadsheet, ruled or striped."""
    size, font = style.choice((7, 8, 10)), style.choice(FONTS)
    step, rule = size * style.choice((1.2, 1.5)), style.choice((0, 0.5, 1, 1))
    xs, rows = [36, 100, 164, 300, 400, 450, 560], int(750 / step)
    canvas.setFont(font, size)
    for row in range(rows):
        y = 800 - step * (row + 1)
        if not rule and row % 2:
            canvas.setFillGray(0.82)
            canvas.rect(xs[0], y, xs[-1] - xs[0], step, stroke=0, fill=1)
        canvas.setFillGray(0)
        dates = [f"{rng.randint(1, 28):02}/{rng.randint(1, 12):02}/2031" for _ in range(2)]
        cells = [*dates, phrase(rng, 1, 3), phrase(rng, 1, 2), str(rng.randint(1, 9999))]
        for x, cell in zip(xs, [*cells, rng.choice(("Open", "Closed early", "On hold"))]):
            canvas.drawString(x + 2, y + (step - 0.7 * size) / 2, cell)
    if rule:
        canvas.setLineWidth(rule)
        canvas.grid(xs, [800 - step * row for row in range(rows + 1)])


def scribble(canvas: Canvas, x: float, y: float, length: float, rng: Random) -> None:
    """Joined-up loops, in words."""
    canvas.setStrokeColorRGB(0.05, 0.1, 0.45)
    canvas.setLineWidth(1.1)
    end = x + length
    while x < end:
        path = canvas.beginPath()
        path.moveTo(x, y)
        for _ in range(rng.randint(2, 8)):
            height, width = rng.choice((7, 7, 8, 15, -10)), rng.uniform(5, 9)
            for turn in (2 * math.pi * step / 10 for step in range(1, 11)):
                across = width * turn / (2 * math.pi) + 2.5 * math.sin(turn)
                path.lineTo(x + across, y + height * (1 - math.cos(turn)) / 2)
            x += width
        canvas.drawPath(path)
        x += rng.uniform(7, 14)
    canvas.setStrokeGray(0)


def form_page(canvas: Canvas, rng: Random, hand: Random | None) -> None:
    """A heading, a line or two of advice, and 8 to 14 labelled boxes."""
    font, fields = rng.choice(FONTS), rng.randint(8, 14)
    canvas.setFont(font, 20)
    canvas.drawString(50, 785, phrase(rng, 2, 4))
    canvas.setFont(font, 11)
    for line in range(rng.randint(1, 2)):
        canvas.drawString(50, 758 - 15 * line, phrase(rng, 8, 13))
    for field in range(fields):
        y, width = 705 - field * 660 / fields, rng.choice((240, 495, 495))
        canvas.drawString(50, y, phrase(rng, 1, 6))
        canvas.setLineWidth(0.7)
        canvas.rect(50, y - 32, width, 26)
        if hand:
            scribble(canvas, 58, y - 25, hand.uniform(0.25, 0.75) * width, hand)


def letter_page(canvas: Canvas, template: Random, own: Random) -> None:
    """A standard letter: every third paragraph, and the address, are the recipient's own."""
    canvas.setFont(template.choice(FONTS), 11)
    for line in range(4):
        canvas.drawString(60, 780 - 14 * line, phrase(own, 2, 4))
    for paragraph in range(9):
        for line in range(4):
            text = phrase(own if paragraph % 3 == 1 else template, 10, 14)
            canvas.drawString(60, 690 - 72 * paragraph - 14 * line, text)


def book_page(pictures: list[Path], height: float, canvas: Canvas, number: int) -> None:
    picture_page(canvas, pictures[number], height)


def write_prints(art: Path, out: Path, seed: int) -> None:
    """Write folders to index (art, catalogue, tables, forms), and absent/, which is not indexed.

    Args:
        art: has a folder of pictures for each book; the last four books need 48 between them.
        out: the corpus.
        seed: chooses the words and the catalogue's pictures.
    """

    def rng(*names: object) -> Random:
        return Random(str((seed, *names)))

    books = sorted(path for path in art.iterdir() if path.is_dir())
    books, spare = books[:-4], books[-4:]  # the catalogue's pictures are in no indexed book
    for book in books:
        pages = sorted(book.glob("*.jpg"))
        height = (210 if book.name.startswith("comic") else 150) * MM
        write(out / "art" / f"{book.name}.pdf", len(pages), partial(book_page, pages, height))
    pictures = [path for book in spare for path in sorted(book.glob("*.jpg"))]
    rng("shuffle").shuffle(pictures)
    sixes = [pictures[start : start + 6] for start in range(0, 48, 6)]
    write(
        out / "catalogue/catalogue.pdf", 6, lambda c, n: catalogue_page(c, sixes[n], rng("shop", n))
    )
    write(
        out / "tables/tables.pdf",
        24,
        lambda c, n: table_page(c, rng("style", n // 3), rng("rows", n)),
    )
    write(  # the first eight are in the styles of the indexed ones
        out / "absent/tables/other-tables.pdf",
        12,
        lambda c, n: table_page(c, rng("style", n), rng("other rows", n)),
    )
    write(out / "forms/forms.pdf", 20, lambda c, n: form_page(c, rng("form", n), None))
    write(out / "forms/letters.pdf", 6, lambda c, n: letter_page(c, rng("letter", n), rng("to", n)))
    filled, siblings = out / "absent/filled", out / "absent/siblings"
    write(filled / "forms.pdf", 20, lambda c, n: form_page(c, rng("form", n), rng("hand", n)))
    write(
        siblings / "other-catalogue.pdf",
        2,
        lambda c, n: catalogue_page(c, sixes[6 + n], rng("new", n)),
    )
    write(
        siblings / "other-letters.pdf",
        6,
        lambda c, n: letter_page(c, rng("letter", n), rng("new", n)),
    )
