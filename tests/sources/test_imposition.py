"""Trimmed press PDFs and spreads, a JPEG without its end, and documents without fixed pages."""

import numpy as np
import pymupdf
import pytest
from PIL import Image

from paragraph_py import Pack, index, merge
from paragraph_py.errors import SourceError
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.pack.store import Store
from paragraph_py.sources.images.source import read_photo
from paragraph_py.sources.problems import SkippedFilesWarning
from support import layouts
from support.camera import Shot
from support.pdfs import printed, write_pdf

HALF, SPREAD = (420, 595), (840, 595)
TRIM = (30, 40, 560, 800)


def edited(path, edit):
    with pymupdf.open(path) as pdf:
        edit(pdf)
        pdf.saveIncr()
    return path


@pytest.mark.parametrize(("turn", "trim"), [(0, TRIM), (90, (41.89, 30, 801.89, 560))])
def test_a_press_page_is_outlined_by_its_trim_and_keeps_its_coordinates(tmp_path, turn, trim):
    def for_the_press(pdf):
        pdf[1].set_trimbox(TRIM)
        pdf[1].set_rotation(turn)

    path = edited(write_pdf(tmp_path / "a.pdf", map(layouts.prose, range(2))), for_the_press)
    pack, sheet = merge([index([path])]), printed(path, 2)
    shot = Shot(sheet)
    for each in (pack, Pack(Store.from_bytes(build_excerpt(pack.store, [1])))):
        (match,) = each.find(shot.image())
        np.testing.assert_allclose(match.size, sheet.size)
        np.testing.assert_allclose(match.as_json()["trim"], trim, atol=0.02)
        np.testing.assert_allclose(match.to_page(match.outline()[::2]).ravel(), trim, atol=0.1)
    (uncut,) = pack.find(Shot(printed(path, 1)).image())
    np.testing.assert_allclose(uncut.trim, (0, 0, *uncut.size), atol=0.01)


def spread(seed, folios=()):
    def draw(pen):
        pen.prose(2 * seed, (40, 60, 390, 520))
        pen.prose(2 * seed + 1, (450, 60, 800, 520))
        for x, folio in zip((40, 790), folios):
            pen.text(x, 570, str(folio))

    return draw


def cover(pen):
    pen.pdf.setPageSize(HALF)
    pen.text(100, 200, "Tides", 30)


def inside(seed):
    return lambda pen: (pen.pdf.setPageSize(SPREAD), spread(seed)(pen))


def labelled(*labels):
    rules = [{"startpage": n, "prefix": label} for n, label in enumerate(labels)]
    return lambda pdf: pdf.set_page_labels(rules)


@pytest.mark.parametrize(
    ("pages", "edit", "labels"),
    [
        ([spread(0, (6, 7)), spread(1), spread(2, (10, 11))], None, "6–7 8–9 10–11"),
        ([cover, inside(0), inside(1), cover], None, "1 2–3 4–5 6"),
        ([spread(0), spread(1)], labelled("12", "14"), "12–13 14–15"),
        ([spread(0), spread(1)], labelled("2-3", "8-9"), "2–3 8–9"),
        ([spread(0), spread(1), spread(2)], None, "1 2 3"),
        ([spread(0), spread(1), spread(2)], labelled("1-1", "1-2", "2-1"), "1-1 1-2 2-1"),
        ([spread(0, (1, 3)), spread(1, (2, 3)), spread(2, (3, 3))], None, "1 2 3"),
    ],
    ids=["folios", "cover", "left labels", "both labels", "slides", "chapters", "slide 2 of 3"],
)
def test_spreads_are_labelled_by_their_printed_pages(tmp_path, pages, edit, labels):
    path = write_pdf(tmp_path / "a.pdf", pages, SPREAD)
    (document,) = index([edited(path, edit) if edit else path]).documents
    assert [document.label(n + 1) for n in range(len(pages))] == labels.split()
    assert document.spreads == ("–" in labels)


def test_a_match_on_a_spread_is_labelled_with_the_page_in_view(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [spread(0, (6, 7)), spread(1, (8, 9))], SPREAD)
    pack, sheet = index([path]), printed(path, 2)
    for across, span, label in [(0.27, 150, "8"), (0.72, 150, "9"), (0.5, 300, "8–9")]:
        (match,) = pack.find(Shot(sheet, aim=(across, 0.5), span=span).image())
        assert (match.page, match.label) == (2, label)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_end_marker_but_no_more(tmp_path, rng, progressive):
    path = tmp_path / "photo.jpg"
    Image.fromarray(rng.integers(0, 256, (90, 120, 3), np.uint8)).save(
        path, progressive=progressive
    )
    whole, data = read_photo(path), path.read_bytes()
    path.write_bytes(data[:-2])
    np.testing.assert_array_equal(read_photo(path), whole)
    for lost in (40, len(data) // 2):
        path.write_bytes(data[:-lost])
        with pytest.raises(SourceError, match="damaged or cut short"):
            read_photo(path)


def test_documents_without_fixed_pages_are_counted(tmp_path):
    for name in ("a.docx", "b.DOC", "~$a.docx", "c.pptx", "d.epub", "notes.txt"):
        (tmp_path / name).write_bytes(b"PK")
    notice = "skipped 2 Word files, 1 PowerPoint file and 1 EPUB file; export them as PDF"
    with pytest.raises(SourceError, match=notice):
        index([tmp_path])
    write_pdf(tmp_path / "e.pdf", [layouts.prose(1)])
    with pytest.warns(SkippedFilesWarning, match=notice):
        assert len(index([tmp_path])) == 1
