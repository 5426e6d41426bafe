"""The sample booklet suits the engine, and faults in its source stop the build."""

import ctypes
import re
import shutil
from collections import Counter

import pypdfium2 as pdfium
import pytest
from reportlab.lib.units import mm

from build_tools.booklet import TITLE, BookletError, build_booklet, font_licences
from build_tools.booklet.document import SOURCE


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("booklet") / "guide.pdf"
    build_booklet(path)
    return path


@pytest.fixture(scope="module")
def pdf(path):
    with pdfium.PdfDocument(path) as pdf:
        yield pdf


def words(page, *box):
    return page.get_textpage().get_text_bounded(*box).split()


def test_the_pdf_has_its_title_and_page_labels(pdf):
    assert pdf.get_metadata_value("Title") == TITLE
    labels = [pdf.get_page_label(number) for number in range(len(pdf))]
    assert labels == ["Cover", *map(str, range(1, 13))]
    assert "invented" in words(pdf[0])


def test_the_last_page_is_a_picture_with_no_words_and_detail_everywhere(pdf):
    page = pdf[len(pdf) - 1]
    assert words(page) == []
    # At one pixel a millimetre, and within the margins.
    grey = page.render(1 / mm, grayscale=True).to_numpy()[24:264, 20:188].reshape(6, 40, 4, 42)
    assert grey.std(axis=(1, 3)).min() > 15


def test_every_hand_sized_part_of_the_other_pages_has_words(pdf):
    for number, page in enumerate(list(pdf)[:-1]):
        assert len(words(page)) >= (250 if number else 130)
        for x in range(10, 101, 15):
            for y in range(10, 151, 10):
                part = words(page, x * mm, y * mm, (x + 100) * mm, (y + 140) * mm)
                assert len(part) >= 15, (number, x, y)


def test_no_passage_is_repeated(pdf):
    texts = [words(page) for page in pdf]
    runs = Counter(tuple(text[i : i + 8]) for text in texts for i in range(len(text) - 7))
    assert [run for run, count in runs.items() if count > 1] == []


def test_contents_link_to_their_pages(pdf):
    page, position, link, targets = pdf[1], ctypes.c_int(), pdfium.raw.FPDF_LINK(), []
    while pdfium.raw.FPDFLink_Enumerate(page, position, ctypes.byref(link)):
        destination = pdfium.raw.FPDFLink_GetDest(pdf, link)
        targets.append(pdfium.raw.FPDFDest_GetDestPageIndex(pdf, destination))
    assert targets == list(range(2, 12))


def test_web_links_lead_only_to_example_org(path):
    assert set(re.findall(rb"/URI \(https://([^/]+)", path.read_bytes())) == {b"example.org"}


def test_fonts_are_embedded_and_licensed(path):
    fonts = re.findall(rb"/BaseFont /(\S+)", path.read_bytes())
    assert fonts
    assert all(re.match(rb"[A-Z]{6}\+Source", font) for font in fonts), fonts
    for licence in font_licences().values():
        assert "SIL Open Font License" in licence.read_text(encoding="utf-8")


def test_pictures_include_the_shapes_of_parts_svg(pdf):
    shapes = list(pdf[0].get_objects([pdfium.raw.FPDF_PAGEOBJ_PATH]))
    assert len(shapes) > 200  # the cover's landscape alone is about a dozen


def test_builds_are_identical(path, tmp_path):
    build_booklet(tmp_path / "again.pdf")
    assert (tmp_path / "again.pdf").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("pages/00-cover.xml", "</col>", f"<p>{'more ' * 200}</p></col>", "overflows by"),
        ("pages/00-cover.xml", "</col>", "stray words</col>", "text directly in <col>"),
        ("pages/00-cover.xml", "</col>", "<poem/></col>", "<poem> is unknown"),
        ("pages/00-cover.xml", "</col>", "", "mismatched tag"),
        ("pictures/cover.svg", "#cloud", "#dragon", "uses #dragon"),
    ],
    ids=["overflow", "loose text", "unknown element", "bad XML", "unknown shape"],
)
def test_a_mistake_in_the_source_stops_the_build(tmp_path, file, old, new, message):
    source = shutil.copytree(SOURCE, tmp_path / "source")
    text = (source / file).read_text(encoding="utf-8")
    (source / file).write_text(text.replace(old, new, 1), encoding="utf-8")
    with pytest.raises(BookletError, match=f"00-cover.xml: .*{message}"):
        build_booklet(tmp_path / "guide.pdf", source)
    assert not (tmp_path / "guide.pdf").exists()
