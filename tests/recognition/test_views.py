"""Ordinary pages, seen in hard ways."""

import numpy as np
import pytest

from support.camera import Shot, curl, folds
from support.sheets import MM, Sheet
from support.verdicts import BENT_MM, FLAT_MM, assert_found

VIEWS = {
    "part": {},
    "whole page": {"frame": (1080, 1920), "span": 230},
    "whole page at 720p": {"frame": (720, 1280), "span": 230},
    "corner": {"aim": (0.3, 0.2), "span": 150},
    "sideways": {"turn": 97},
    "upside down": {"turn": 185},
    "curl": {"across": curl(55), "tilt": 20},
    "folds": {"down": folds(18, 3), "across": folds(10, 2), "frame": (1080, 1440), "span": 240},
    "shadow": {"shadow": 0.65},
    "candle light": {"tint": (1, 0.55, 0.2)},
    "blue light": {"tint": (0.2, 0.35, 1)},
    "dim": {"light": 0.16, "noise": 4},
    "shaken": {"shake": 11, "turn": 40},
    "dim and shaken": {"light": 0.3, "noise": 4, "shake": 9, "turn": 70},
    "fingers": {"fingers": 3, "shadow": 0.3},
    "60 degrees back": {"tilt": 60, "towards": 0},
    "60 degrees aside": {"tilt": 60, "towards": 90, "span": 230},
    "60 degrees askew": {"tilt": 60, "towards": 40},
}


@pytest.fixture(scope="module", params=["strokes", "type"])
def book(request, tmp_path_factory):
    """A pack of five pages, and those pages followed by a stranger."""
    if request.param == "strokes":
        return request.getfixturevalue("pack"), request.getfixturevalue("sheets")
    from support.layouts import prose
    from support.pdfs import Publication, printed, write_pdf

    folder, pages = tmp_path_factory.mktemp("book"), [prose(seed) for seed in range(6)]
    path = write_pdf(folder / "all.pdf", pages)
    return Publication.of(folder, pages[:5]).pack, [printed(path, n + 1) for n in range(6)]


@pytest.mark.parametrize("view", VIEWS)
def test_the_page_is_found_in_place(book, view):
    pack, sheets = book
    place = list(VIEWS).index(view) % 5
    shot = Shot(sheets[place], **VIEWS[view])
    assert_found(pack, shot, place + 1, BENT_MM if shot.across else FLAT_MM)


@pytest.mark.parametrize("view", ["part", "whole page at 720p", "curl", "60 degrees askew"])
def test_a_stranger_is_not_found(book, view):
    pack, sheets = book
    assert pack.find(Shot(sheets[5], **VIEWS[view]).image()) == []


def test_a_mirror_image_is_named_as_one(book):
    pack, sheets = book
    result = pack.search(Shot(sheets[0]).image()[:, ::-1])
    assert result.matches == []
    assert "mirrored" in result.reason


def test_both_pages_of_an_open_book_are_found(book):
    pack, sheets = book
    width, height = sheets[0].size
    spread = Sheet(np.hstack([sheets[1].grey, sheets[2].grey]), (2 * width, height))
    shot = Shot(spread, span=400, frame=(1920, 1080), across=folds(8, 2))
    matches = pack.find(shot.image())
    assert sorted(match.page for match in matches) == [2, 3]
    assert matches[0].inliers >= matches[1].inliers
    for match in matches:
        middle = shot.to_frame([((match.page - 1.5) * width, height / 2)])
        assert match.to_page(middle)[0] == pytest.approx((width / 2, height / 2), abs=BENT_MM * MM)


@pytest.mark.parametrize(
    ("page", "view", "reason"),
    [
        (0, {"light": 0.02, "noise": 5}, "Too dark"),
        (0, {"blur": 16}, "Too blurred"),
        (0, {"shake": 61, "turn": 80}, "Too blurred"),
        (0, {"aim": (0.5, 0.96), "span": 25, "turn": 0}, "Too little print"),
        (0, {"aim": (0.1, 0.07), "span": 50}, "Too little print"),
        (5, {}, "not recognised"),
        (5, {"light": 0.5, "shadow": 0.4}, "not recognised"),
    ],
    ids=["night", "out of focus", "swept", "bare paper", "a few words", "stranger", "in shade"],
)
def test_each_kind_of_bad_frame_gets_its_reason(book, page, view, reason):
    pack, sheets = book
    result = pack.search(Shot(sheets[page], **view).image())
    assert result.matches == []
    assert reason in result.reason
