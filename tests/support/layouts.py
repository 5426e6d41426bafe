"""Page layouts for `support.pdfs.write_pdf`. The seed chooses a page's own words."""

import numpy as np

from support.pdfs import Image, phrase, words
from support.sheets import MM

SLIDE = (254 * MM, 143 * MM)
SHARED = 9000  # the seed of whatever all pages of a kind have in common


def blank(pen):
    pass


def prose(seed, size=9.5):
    return lambda pen: pen.prose(seed, size=size)


def title_page(pen):
    pen.text(200, 300, "Part Two", 14)


def newspaper(seed, size=5.5, columns=5):
    def draw(pen):
        pen.text(30, 60, phrase(words(seed), 4), 30)
        step = (pen.width - 50) / columns
        for column in range(columns):
            left = 30 + column * step
            pen.prose(100 * seed + column, (left, 80, left + step - 10, pen.height - 30), size)

    return draw


def light_on_dark(seed):
    def draw(pen):
        pen.box(0, 0, pen.width, pen.height, 0.1)
        pen.prose(seed, grey=1)

    return draw


def table(seed):
    def draw(pen):
        source, rng = words(seed), np.random.default_rng(seed)
        for x in (60, 220, 300, 380, 460, 540):
            pen.box(x, 80, x + 0.4, 752)
        for y in range(80, 753, 16):
            pen.box(60, y, 540, y + 0.4)
        for y in range(91, 752, 16):
            pen.text(63, y, phrase(source, rng.integers(1, 4)), 9)
            for x in (223, 303, 383, 463):
                pen.text(x, y, str(rng.integers(10 ** rng.integers(1, 7))), 9)

    return draw


def contents(seed):
    def draw(pen):
        source, rng = words(seed), np.random.default_rng(seed)
        for row, y in enumerate(range(90, 760, 15)):
            pen.text(60, y, f"{row // 9 + 1}.{row % 9 + 1}")
            end = pen.text(90, y, phrase(source, rng.integers(2, 6)))
            for x in range(505, int(end) + 4, -7):
                pen.text(x, y, ".")
            pen.text(520, y, str(100 + 3 * row + rng.integers(3)))

    return draw


def pictures(seed):
    """Two pictures with detail at every scale, and their captions."""

    def draw(pen):
        rng = np.random.default_rng(seed)
        for top in (60, 430):
            octaves = (rng.normal(size=(2 * n, 3 * n)) / n**0.5 for n in (2, 5, 12, 30, 70))
            field = sum(np.array(Image.fromarray(o).resize((480, 320))) for o in octaves)
            pen.picture(58, top, 538, top + 320, (130 + 50 * field).clip(0, 255).astype(np.uint8))
            pen.text(58, top + 338, phrase(words(seed + top), 6))

    return draw


def with_boilerplate(seed):
    """A running head and a long notice, the same on every page, around text of its own."""

    def draw(pen):
        pen.text(60, 50, phrase(words(SHARED), 12))
        pen.box(60, 56, 535, 56.5)
        pen.prose(seed, (60, 70, 535, 520))
        pen.prose(SHARED, (60, 540, 535, 790))

    return draw


def form(seed):
    """One template, filled in differently."""

    def draw(pen):
        labels, answers, rng = words(SHARED), words(seed), np.random.default_rng(seed)
        pen.text(60, 80, phrase(labels, 3), 20)
        pen.prose(SHARED + 1, (60, 100, 535, 190))
        for y in range(230, 620, 32):
            pen.text(60, y, phrase(labels, 4) + ":")
            pen.box(260, y + 5, 535, y + 5.4)
            pen.text(265, y, phrase(answers, rng.integers(1, 5)))
        pen.prose(SHARED + 2, (60, 660, 535, 770))

    return draw


def slide(seed, bullets=5):
    """Slides of one seed and more bullets are one slide's build steps."""

    def draw(pen):
        source = words(seed)
        pen.box(0, 0, pen.width, 70, 0.2)
        pen.text(40, 46, phrase(source, 5), 26, grey=1)
        for bullet in range(bullets):
            pen.text(50, 115 + 54 * bullet, "• " + phrase(source, 9), 17)
            pen.text(66, 137 + 54 * bullet, phrase(source, 6).lower(), 17)
        pen.text(40, 392, phrase(words(SHARED), 8), 9)

    return draw


def lattice(pen):
    """The same word over and over, in rows and columns."""
    for y in range(80, 760, 16):
        for x in range(60, 520, 40):
            pen.text(x, y, "none")
