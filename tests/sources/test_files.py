"""Which files are indexed, under what names, and how their pixels are read."""

import numpy as np
import pytest
from PIL import Image

from paragraph_py import index
from paragraph_py.sources.discovery import collect_files
from paragraph_py.sources.images import source
from paragraph_py.sources.pages import MAX_PIXELS
from paragraph_py.sources.pdf.source import PdfSource
from support import layouts
from support.pdfs import write_pdf

RAMP = np.tile(np.arange(256, dtype=np.uint8), (40, 1))


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return [folder / name for name in names]


def test_names_include_just_enough_folders_to_be_unique(tmp_path):
    paths = touch(tmp_path, "a/x/p.pdf", "b/x/p.pdf", "b/y/p.pdf", "b/y/é (1) [2].pdf")
    assert list(collect_files(paths)) == ["a/x/p.pdf", "b/x/p.pdf", "y/p.pdf", "é (1) [2].pdf"]


def test_a_folder_gives_its_pages_in_natural_order_and_nothing_else(tmp_path):
    touch(tmp_path, "p10.PNG", "p2.jpg", "sub.pdf/a.Pdf", "notes.txt", "._p2.jpg", ".git/b.pdf")
    assert list(collect_files([tmp_path])) == ["p2.jpg", "p10.PNG", "a.Pdf"]


def test_a_file_named_twice_is_indexed_once(tmp_path):
    (path,) = touch(tmp_path, "a.pdf")
    (tmp_path / "link.pdf").symlink_to(path)
    assert collect_files([path, tmp_path, str(path)]) == {"a.pdf": path}


@pytest.mark.parametrize("other", ["É.pdf", "e\u0301.pdf"])
def test_a_file_named_in_two_cases_or_unicode_forms_is_indexed_once(tmp_path, other):
    (path,) = touch(tmp_path, "é.pdf")
    if not (tmp_path / other).exists():  # imitate macOS, where it is the same file
        (tmp_path / other).hardlink_to(path)
    (tmp_path / "b.pdf").hardlink_to(path)
    assert list(collect_files([path, tmp_path / other, tmp_path / "b.pdf"])) == ["é.pdf", "b.pdf"]


def test_a_files_format_is_detected_from_its_content(tmp_path):
    write_pdf(tmp_path / "a.png", [layouts.blank] * 2, title="Tide tables")
    Image.fromarray(RAMP).save(tmp_path / "b.pdf", "PNG")
    Image.fromarray(RAMP).save(tmp_path / "c.jpg", comment="made from a %PDF-1.4 file")
    found = [(d.title, d.pages) for d in index([tmp_path]).documents]
    assert found == [("Tide tables", 2), ("b", 1), ("c", 1)]


def test_a_pdf_may_begin_with_a_few_stray_bytes(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [layouts.blank])
    path.write_bytes(b"HTTP/1.1 200 OK\r\n\r\n" + path.read_bytes())
    assert len(index([path])) == 1


def test_printed_page_labels_are_read(tmp_path):
    def preface(pen):
        pen.pdf.addPageLabel(0, "ROMAN_LOWER", start=9)
        pen.pdf.addPageLabel(2, "ARABIC", start=1)

    path = write_pdf(tmp_path / "a.pdf", [preface, layouts.blank, layouts.blank])
    (document,) = index([path]).documents
    assert [document.label(page) for page in (1, 2, 3)] == ["ix", "x", "1"]


def test_extra_frames_are_pages_only_in_a_tiff(tmp_path):
    first, *others = (Image.fromarray(np.roll(RAMP, 50 * i)) for i in range(3))
    for name in ("a.tif", "b.gif"):
        first.save(tmp_path / name, save_all=True, append_images=others)
    assert [document.pages for document in index([tmp_path]).documents] == [3, 1]


@pytest.mark.parametrize("size", [(3, 3), (14400, 14400), (14400, 3)])
def test_a_page_of_any_size_takes_a_bounded_number_of_pixels(tmp_path, size):
    path = write_pdf(tmp_path / "a.pdf", [layouts.blank], size)
    assert PdfSource(path).page(0).grey.size < 1.01 * MAX_PIXELS
    assert len(index([path])) == 1


@pytest.mark.parametrize("size", [(1, 1), (1, 3000), (3000, 2)])
def test_an_image_of_any_shape_is_a_page(tmp_path, size):
    Image.new("L", size, 255).save(tmp_path / "a.png")
    assert len(index([tmp_path])) == 1


@pytest.mark.parametrize("kind", ["RGB", "P", "CMYK", "16 bits", "transparent"])
def test_every_pixel_format_is_decoded_as_a_viewer_shows_it(tmp_path, kind):
    if kind == "16 bits":
        image = Image.fromarray(RAMP * np.uint16(257))
    elif kind == "transparent":
        image = Image.fromarray(np.dstack([0 * RAMP, 255 - RAMP]))
    else:
        image = Image.fromarray(RAMP).convert(kind)
    image.save(tmp_path / "a.tif")
    pixels = np.atleast_3d(source.read_photo(tmp_path / "a.tif"))
    assert pixels.dtype == np.uint8
    assert np.abs(pixels.astype(int) - RAMP[..., None]).max() <= 1
