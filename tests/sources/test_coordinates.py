"""Pages and frames are measured as a viewer shows them."""

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import ExifTags, Image

from paragraph_py import index
from support import layouts
from support.camera import Shot
from support.pdfs import printed, write_pdf
from support.sheets import A4, MM, Sheet
from support.verdicts import FLAT_MM, assert_found

# By Exif orientation: how a camera transposes upright pixels to store them.
STORED_TRANSPOSE = {2: "FLIP_LEFT_RIGHT", 3: "ROTATE_180", 6: "ROTATE_90", 8: "ROTATE_270"}


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    return write_pdf(tmp_path_factory.mktemp("plain") / "plain.pdf", [layouts.prose(1)])


def save_with_orientation(grey, path, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(grey).transpose(Image.Transpose[STORED_TRANSPOSE[orientation]]).save(
        path, exif=exif
    )
    return path


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("box", [None, "set_cropbox", "set_mediabox"])
def test_a_rotated_or_cropped_pdf_is_measured_as_it_is_shown(pdf, tmp_path, rotation, box):
    left, top, right, bottom = (50, 150, 500, 780) if box else (0, 0, *A4)
    with pdfium.PdfDocument(pdf) as document:
        document[0].set_rotation(rotation)
        if box:
            getattr(document[0], box)(left, A4[1] - bottom, right, A4[1] - top)
        document.save(tmp_path / "changed.pdf")
    # The truth comes from cutting and turning the plain page's pixels, at three to a point.
    grey = printed(pdf, 1, 3 * MM).grey[3 * top : round(3 * bottom), 3 * left : round(3 * right)]
    grey = np.rot90(grey, -rotation // 90)
    sheet = Sheet(grey, (grey.shape[1] / 3, grey.shape[0] / 3))
    match = assert_found(index([tmp_path / "changed.pdf"]), Shot(sheet), 1)
    assert match.size == pytest.approx(sheet.size, abs=0.2)


@pytest.mark.parametrize("orientation", STORED_TRANSPOSE)
@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_a_page_image_is_measured_in_its_upright_pixels(pdf, tmp_path, orientation, suffix):
    scan = printed(pdf, 1, 6).grey
    pack = index([save_with_orientation(scan, tmp_path / f"scan.{suffix}", orientation)])
    match = assert_found(pack, Shot(printed(pdf, 1)), 1, unit=A4[1] / len(scan))
    assert match.size == scan.shape[::-1]


@pytest.mark.parametrize("orientation", STORED_TRANSPOSE)
def test_a_photo_is_measured_in_its_upright_pixels(pdf, tmp_path, orientation):
    shot = Shot(printed(pdf, 1))
    (match,) = index([pdf]).find(
        save_with_orientation(shot.image(), tmp_path / "photo.jpg", orientation)
    )
    assert shot.error(match) < FLAT_MM
