"""Documents whose every word has an identity, so that a test knows where each one went."""

from dataclasses import dataclass, field
from itertools import count, islice

import numpy as np

from support.pdfs import FONT, metrics, words, write_pdf

SIZE = (400, 420)
TYPE, LEADING, MARGIN = 9, 12, 40
FOOTER = "Order online at the harbour shop"
_serials = count()


@dataclass(frozen=True)
class Word:
    text: str
    serial: int = field(default_factory=lambda: next(_serials))  # which a correction inherits


class Author:
    """Generates realistic text: a few words are common, and sentences recur with changes."""

    def __init__(self, rng):
        self.rng, self.sentences = rng, []
        self.vocabulary = list(dict.fromkeys(islice(words(1), 1500)))
        weights = 1 / np.arange(2, len(self.vocabulary) + 2)
        self.weights = weights / weights.sum()

    def word(self):
        return self.vocabulary[self.rng.choice(len(self.weights), p=self.weights)]

    def sentence(self):
        new = [self.word() for _ in range(self.rng.integers(6, 18))]
        if self.sentences and self.rng.random() < 0.25:
            start = self.sentences[self.rng.integers(len(self.sentences))][:8]
            new = start + new[:6]
        self.sentences.append(new)
        return new

    def paragraph(self):
        return [Word(text) for _ in range(self.rng.integers(1, 6)) for text in self.sentence()]


@dataclass
class Manuscript:
    """Paragraphs, and the width of their lines. An empty paragraph starts a new page."""

    paragraphs: list
    width: float = 320

    def typeset(self):
        """Return each word's page, from 1, and its left, baseline and right."""
        places, page, y = {}, 1, MARGIN
        for paragraph in self.paragraphs:
            if not paragraph and y > MARGIN:
                page, y = page + 1, MARGIN
            x = MARGIN
            for word in paragraph:
                length = metrics.stringWidth(word.text, FONT, TYPE)
                if x + length > MARGIN + self.width:
                    x, y = MARGIN, y + LEADING
                if y > SIZE[1] - MARGIN:
                    page, y = page + 1, MARGIN
                places[word] = page, x, y, x + length
                x += length + 0.4 * TYPE
            y += 1.7 * LEADING * bool(paragraph)
        return places

    def write(self, path):
        """Write the PDF, and return what `typeset` does."""
        places = self.typeset()

        def drawn(number):
            def draw(pen):
                for word, (page, x, y, _) in places.items():
                    if page == number:
                        pen.text(x, y, word.text, TYPE)
                pen.text(MARGIN, SIZE[1] - 15, f"{FOOTER} {number}", 7)

            return draw

        last = max(page for page, *_ in places.values())
        write_pdf(path, [drawn(number) for number in range(1, last + 1)], SIZE)
        return places


def rects_of(run, places):
    """Return one rectangle for each line, around those of the words that are on it."""
    lines = {}
    for _, left, y, right in map(places.get, run):
        lines.setdefault(y, [left, y - 0.8 * TYPE, right, y + 0.2 * TYPE])[2] = right
    return list(lines.values())


def serials_under(rects, number, places):
    """Return the serials of a page's words whose centres are in a rectangle, or vice versa."""
    return {
        word.serial
        for word, (page, left, y, right) in places.items()
        if page == number
        for a, b, c, d in rects
        if b <= y - 0.3 * TYPE <= d and (a <= (left + right) / 2 <= c or left < (a + c) / 2 < right)
    }
