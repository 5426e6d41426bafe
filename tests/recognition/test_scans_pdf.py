"""Flat scans as a PDF that other programs read."""

import io

import numpy as np
import pytest

from paragraph_py.flattening.pdf import Scan, scans_to_pdf
from support.pdfs import Image, pdfium

pymupdf = pytest.importorskip("pymupdf")

IDEOGRAPHS = [chr(0x4E00 + 7 * n) for n in range(600)]  # more than one font holds


def scan(colour, words):
    file = io.BytesIO()
    Image.new("RGB", (60, 80), colour).save(file, "JPEG")
    return Scan(file.getvalue(), (60, 80), (600, 800), words)


def line(texts, top, after=" "):
    lefts = 20 + np.cumsum([0, *(8 * len(text) + 4 * len(after) for text in texts)])
    return [(text, (x, top, x + 8 * len(text), top + 12), after) for text, x in zip(texts, lefts)]


def test_pages_come_in_order_with_their_words_in_place_and_unseen():
    latin = line(["Fare", "(four)", "pounds\\", "naïve", "𝔁"], 100)
    chinese = [w for n in range(10) for w in line(IDEOGRAPHS[60 * n :][:60], 200 + 20 * n, "")]
    hebrew = line(["שלום"], 500)
    scans = [scan("red", latin), scan("blue", chinese + hebrew), scan("white", [])]
    data = scans_to_pdf(scans, "Tides (1) >> 潮")

    with pymupdf.open(stream=data) as pdf:
        assert not pdf.is_repaired
        assert pdf.metadata["title"] == "Tides (1) >> 潮"
        found = pdf[0].get_text("words")
        assert [word[4] for word in found] == [word[0] for word in latin]
        np.testing.assert_allclose([w[:4] for w in found], [w[1] for w in latin], atol=4)
    with pdfium.PdfDocument(data) as pdf:
        texts = ["".join(page.get_textpage().get_text_range().split()) for page in pdf]
        assert texts == ["Fare(four)pounds\\naïve𝔁", "".join(IDEOGRAPHS) + "שלום", ""]
        drawn = np.array(pdf[0].render().to_pil())
        assert drawn.shape[:2] == (800, 600)
        assert np.abs(drawn[..., :3].astype(int) - (255, 0, 0)).max() < 5
