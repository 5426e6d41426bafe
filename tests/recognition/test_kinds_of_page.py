"""Pages that are not book text on A4, and originals that are not PDFs."""

import pytest

from paragraph_py import index
from support import layouts
from support.camera import Shot
from support.pdfs import Image, Publication, printed, write_pdf
from support.sheets import A4, MM
from support.verdicts import assert_found

A6, A2 = (105 * MM, 148 * MM), (420 * MM, 594 * MM)
WHOLE = {"frame": (1080, 1440), "span": 240}
# The layout, the paper, and views of it.
KINDS = {
    "tiny print": (layouts.newspaper, A4, [{"span": 110}, {"frame": (1536, 2048), "span": 230}]),
    "ruled table": (layouts.table, A4, [{}, WHOLE]),
    "dot leaders": (layouts.contents, A4, [{}, WHOLE]),
    "pictures": (layouts.pictures, A4, [{"aim": (0.5, 0.3)}, WHOLE]),
    "light on dark": (layouts.light_on_dark, A4, [{}, WHOLE]),
    "A6": (lambda seed: layouts.prose(seed, 8), A6, [{"span": 110}, WHOLE | {"span": 130}]),
    "A2": (lambda seed: layouts.newspaper(seed, 9), A2, [{}, {"frame": (1536, 2048), "span": 450}]),
    "A2 poster": (lambda seed: layouts.prose(seed, 28), A2, [{"span": 400}, WHOLE | {"span": 480}]),
    "slides": (layouts.slide, layouts.SLIDE, [{"span": 290}, {"span": 400, "tilt": 30}]),
}


@pytest.fixture(scope="module", params=KINDS)
def kind(request, tmp_path_factory):
    """Three pages of one kind, a fourth that is not in their pack, and views."""
    layout, size, views = KINDS[request.param]
    folder = tmp_path_factory.mktemp("kind")
    book = Publication.of(folder, [layout(seed) for seed in (1, 2, 3)], size)
    return book, printed(write_pdf(folder / "stranger.pdf", [layout(4)], size), 1), views


@pytest.mark.parametrize("view", [0, 1], ids=["near", "far"])
def test_the_page_is_found(kind, view):
    book, _, views = kind
    assert_found(book.pack, Shot(book.sheet(view + 2), **views[view]), view + 2)


def test_a_stranger_of_the_same_kind_is_not_found(kind):
    book, stranger, views = kind
    assert book.pack.find(Shot(stranger, **views[0]).image()) == []


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return Publication.of(tmp_path_factory.mktemp("book"), map(layouts.prose, range(4)))


def test_a_photo_of_twelve_megapixels_is_found(book):
    assert_found(book.pack, Shot(book.sheet(2, 14), frame=(3000, 4000), span=240, blur=1.5), 2)


@pytest.mark.parametrize("dpi", [60, 100])
def test_a_page_indexed_from_a_low_resolution_scan_is_found(book, tmp_path, dpi):
    size = [round(side / 72 * dpi) for side in A4]
    for number in (1, 2):
        scan = Image.fromarray(book.sheet(number).grey).resize(size, Image.Resampling.LANCZOS)
        scan.point(lambda grey: 30 + 0.8 * grey).save(tmp_path / f"{number}.jpg", quality=60)
    shot = Shot(book.sheet(2))
    match = assert_found(index([tmp_path]), shot, 1, unit=A4[1] / size[1])
    assert (match.document, match.size) == ("2.jpg", tuple(size))


@pytest.mark.parametrize("view", [{}, WHOLE], ids=["part", "whole"])
def test_a_page_is_found_in_a_compact_pack(book, view):
    assert_found(index([book.path], detail="compact"), Shot(book.sheet(3), **view), 3)


@pytest.mark.parametrize(
    "view",
    [
        {"span": 32, "frame": (640, 480), "blur": 1.5},
        {"span": 32, "frame": (640, 480), "blur": 1.5, "aim": (0.3, 0.7), "tilt": 30, "turn": 50},
        {"span": 76, "frame": (600, 400)},
    ],
    ids=["five lines", "five lines askew", "two by three inches"],
)
def test_fine_detail_finds_a_fragment(book, view):
    assert_found(index([book.path], detail="fine"), Shot(book.sheet(3, 20), **view), 3)
