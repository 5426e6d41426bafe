"""A page that another build of PDFium has rendered has the same words, but not the same blobs."""

from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from paragraph_py import index
from paragraph_py.editions import mapping
from paragraph_py.editions.edition import Edition, stored_pages
from paragraph_py.editions.mapping import EditionMap, Placement
from support.pdfs import write_pdf

SIZE = (300, 400)
PICTURE = (30.0, 220.0, 270.0, 380.0)
ON_WORDS = ((30.0, 60.0, 200.0, 90.0),)


@pytest.fixture
def edition(tmp_path):
    def make(shift=0, noise=0.0):
        """Return a page of prose above a picture that `shift` moves. Lengths are in points."""
        rng = np.random.default_rng(1)

        def draw(pen):
            pen.prose(1, (30, 30, 270, 190))
            for x, y in rng.uniform(PICTURE[:2], np.subtract(PICTURE[2:], 5), (80, 2)):
                pen.box(x + shift, y, x + shift + 5, y + 5)

        [page] = stored_pages(index(write_pdf(tmp_path / "a.pdf", [draw], SIZE)).store, 0)
        layers = [xy + rng.normal(0, noise, xy.shape) for xy in page.read_layers()]
        return Edition([replace(page, read_layers=lambda: layers)])

    return make


def test_a_place_on_unchanged_words_stays_without_a_search(edition, monkeypatch):
    monkeypatch.setattr(mapping, "locate_anchor", Mock(side_effect=AssertionError))
    assert EditionMap(edition(), edition(noise=0.05)).move(0, ON_WORDS) == Placement(0, ON_WORDS)


def test_a_place_on_a_picture_follows_it_although_the_words_are_unchanged(edition):
    placement = EditionMap(edition(), edition(shift=15, noise=0.05)).move(0, [PICTURE])
    assert placement.rects[0] == pytest.approx(np.add(PICTURE, (15, 0, 15, 0)), abs=0.5)
