"""Sheets of any size, with print of any size."""

import numpy as np
import pytest

from paragraph_py import index
from support.camera import Shot
from support.pdfs import phrase, printed, words, write_pdf
from support.raw_pdfs import write_scaled_copy, write_scan
from support.sheets import A4, MM
from support.verdicts import FLAT_MM, assert_found


@pytest.mark.parametrize("times", [0.35, 2.83, 4, 17], ids=["A7", "A1", "A0", "five metres"])
def test_a_page_is_found_whatever_size_the_pdf_gives_it(clean, tmp_path, times):
    match = clean.assert_found_in(
        index([write_scaled_copy(clean.pdf, tmp_path / "a.pdf", 1 / times)])
    )
    assert match.size == pytest.approx(np.multiply(A4, times), abs=0.01)


def test_small_print_on_a_poster_is_found_from_close_by(tmp_path):
    def poster(pen):
        pen.text(100, 250, phrase(words(1), 4), 130)
        pen.prose(2, (100, 400, 2280, 1500), 40)
        pen.prose(3, (100, 1700, 1100, 3200), 24)
        pen.prose(4, (1400, 2000, 2000, 2700), 11)

    size = (841 * MM, 1189 * MM)
    path = write_pdf(tmp_path / "a.pdf", [poster], size)
    pack, sheet = index([path]), printed(path, 1, 5)
    for span, aim in ((900, (0.5, 0.3)), (400, (0.25, 0.7)), (200, (0.71, 0.7))):
        assert_found(pack, Shot(sheet, span, aim), 1, FLAT_MM * max(span / 190, 1))


def test_a_scan_with_one_point_per_pixel_is_found(clean, tmp_path):
    grey = clean.shot.sheet.grey
    clean.assert_found_in(index([write_scan(tmp_path / "a.pdf", grey, grey.shape[::-1], "Flate")]))
