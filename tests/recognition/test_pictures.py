"""Pictures are pages like any other."""

from dataclasses import replace

import numpy as np
import pytest

from paragraph_py import Tracker
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import lattice, within
from paragraph_py.recognition.competitors import count_print
from support.camera import Shot, curl
from support.sheets import A4, Sheet, picture_sheet, stroke_pack
from support.verdicts import assert_found

WHOLE = {"frame": (720, 1280), "span": 230}
VIEWS = {
    "whole": WHOLE,
    "part": {"span": 130, "turn": 130},
    "far": WHOLE | {"span": 450},
    "tilted": WHOLE | {"tilt": 45, "towards": 60},
    "steep": WHOLE | {"tilt": 57, "towards": 45},
    "dim": WHOLE | {"light": 0.25, "noise": 3},
    "fingers": WHOLE | {"fingers": 3, "shadow": 0.4},
    "curled": WHOLE | {"across": curl(45)},
}
PICTURE_MM = 1.0  # keypoints place a page less finely than words do


@pytest.fixture(scope="module")
def pictures():
    return [picture_sheet(seed) for seed in range(7)]


@pytest.fixture(scope="module")
def album(pictures, sheets):
    """Six pictures, and then a page of prose."""
    return stroke_pack([*pictures[:6], sheets[0]])


def captioned(picture, prose):
    return Sheet(np.vstack([picture.grey[:1700], prose.grey[1700:]]), A4)


@pytest.mark.parametrize("view", VIEWS)
def test_a_picture_is_found_in_place(album, pictures, view):
    place = list(VIEWS).index(view) % 6
    match = assert_found(album, Shot(pictures[place], **VIEWS[view]), place + 1, PICTURE_MM)
    assert 0.9 <= match.confidence <= 1


def test_only_pictures_get_keypoints(album):
    store = album.store
    assert store.layer_pages[store.is_keypoints].tolist() == list(range(6))
    assert store.sizes()["recognition"] < 6 * 12_000 + 4_500


def test_a_strange_picture_gets_a_hint_that_suits_it(album, pictures):
    result = album.search(Shot(pictures[6], **WHOLE).image())
    assert (result.matches, result.similar) == ([], [])
    assert "text" not in result.reason
    assert "pack" not in result.reason


def test_a_mirrored_picture_is_named_as_one(album, pictures):
    assert "mirrored" in album.search(Shot(pictures[1], **WHOLE).image()[:, ::-1]).reason


def test_a_mirrored_photo_is_not_taken_for_a_page_that_flips_its_picture(pictures):
    part = pictures[2].grey.copy()
    part[-len(part) // 3 :] = 255
    sheets = [Sheet(part, A4), Sheet(pictures[2].grey[:, ::-1].copy(), A4)]
    pack = stroke_pack(sheets)
    result = pack.search(Shot(sheets[0], **WHOLE).image()[:, ::-1])
    assert result.matches == []
    assert "mirrored" in result.reason
    for page, sheet in enumerate(sheets, 1):
        assert_found(pack, Shot(sheet, **WHOLE), page, PICTURE_MM)


def test_six_cards_are_all_found(album, pictures):
    cards = [np.pad(each.grey[::3, ::3], 30, constant_values=90) for each in pictures[:6]]
    table = np.vstack([np.hstack(cards[:3]), np.hstack(cards[3:])])
    sheet = Sheet(table, tuple(0.3 * side for side in table.shape[::-1]))
    matches = album.find(Shot(sheet, span=270, frame=(1440, 1280), turn=3).image())
    assert sorted(match.page for match in matches) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize(("fading", "is_print"), [(1, True), (6, False)], ids=["card", "desk"])
def test_a_faint_grain_beside_a_page_is_not_print(pictures, fading, is_print):
    page = pictures[0].grey[:1280, :360]
    frame = Frame(np.hstack([page, page // fading]))
    places = lattice(0.1, 0.9, 10) * (360, 1280)
    assert (count_print(frame, places + np.array([360, 0]), places) > 50) is is_print


def test_a_handout_of_four_pages_is_all_found(pack, sheets):
    pages = [each.grey[::2, ::2] for each in sheets[:4]]
    sheet = Sheet(np.vstack([np.hstack(pages[:2]), np.hstack(pages[2:])]), A4)
    matches = pack.find(Shot(sheet, span=230, frame=(1440, 1920)).image())
    assert sorted(match.page for match in matches) == [1, 2, 3, 4]


@pytest.mark.parametrize(("picture", "prose"), [(1, 0), (0, 1)], ids=["picture", "words"])
def test_a_page_with_another_picture_or_other_words_is_only_similar(
    pictures, sheets, picture, prose
):
    page = captioned(pictures[0], sheets[0])
    pack = stroke_pack([page])
    assert_found(pack, Shot(page, **WHOLE), 1, PICTURE_MM)
    result = pack.search(Shot(captioned(pictures[picture], sheets[prose]), **WHOLE).image())
    assert result.matches == []
    assert result.as_json()["similar"] == [{"document": "book.pdf", "page": 1, "label": "1"}]
    assert result.reason == "Looks like another version of page 1."


def test_a_picture_with_a_third_replaced_is_only_similar(album, pictures):
    grey = pictures[0].grey.copy()
    band = slice(len(grey) // 3, 2 * len(grey) // 3)
    grey[band] = pictures[6].grey[band]
    result = album.search(Shot(Sheet(grey, A4), **WHOLE).image())
    assert (result.matches, [each.page for each in result.similar]) == ([], [1])


def test_glare_on_a_third_of_a_picture_is_not_against_it(album, pictures):
    image = Shot(pictures[0], **WHOLE).image().copy()
    image[490:790] = 255
    assert [match.page for match in album.find(image)] == [1]


def test_one_caption_under_two_pictures_names_the_right_one(pictures, sheets):
    pages = [captioned(picture, sheets[0]) for picture in pictures[:3]]
    assert_found(stroke_pack(pages), Shot(pages[2], **WHOLE), 3, PICTURE_MM)


def test_a_picture_printed_twice_is_ambiguous(pictures):
    pack = stroke_pack([pictures[0], pictures[1], pictures[0]])
    (match,) = pack.find(Shot(pictures[0], **WHOLE).image())
    assert sorted([match.page, *(other.page for other in match.alternatives)]) == [1, 3]


def test_a_picture_is_tracked_without_drift(album, pictures):
    tracker, start = Tracker(album), Shot(pictures[2], frame=(720, 960), span=230)
    pixels = np.array([[200, 250], [520, 250], [360, 700]])
    for number in range(14):
        shot = replace(start, turn=7 + number, aim=(0.5 + 0.006 * number, 0.5), seed=number)
        (match,) = tracker.update(shot.image(), time=number / 30)
        assert match.page == 3
        assert tracker.tracked or not number
        assert np.abs(match.to_frame(shot.to_page(pixels)) - pixels).max() < 2


def test_a_tracked_page_is_dropped_when_its_picture_changes(pictures, sheets):
    page, other = (captioned(picture, sheets[0]) for picture in pictures[:2])
    tracker = Tracker(stroke_pack([page]))
    frames = [Shot(page, **WHOLE).image()] * 3 + [Shot(other, **WHOLE).image()] * 8
    shown = [len(tracker.update(frame, time=n / 30)) for n, frame in enumerate(frames)]
    assert shown[:3] == [1, 1, 1]
    assert shown[-3:] == [0, 0, 0]


def test_a_picture_that_a_stranger_prints_in_another_place_does_not_name_its_page(pictures):
    def catalogue(*chosen):
        cells = [
            np.pad(pictures[n].grey[120:-120:2, 120:-120:2], 60, constant_values=255)
            for n in chosen
        ]
        return Sheet(np.vstack([np.hstack(cells[:2]), np.hstack(cells[2:])]), A4)

    page = catalogue(0, 1, 2, 3)
    pack = stroke_pack([page])
    assert_found(pack, Shot(page, aim=(0.75, 0.75), span=130), 1, PICTURE_MM)
    # From its last corner to the first, so that the rest of the page would lie on the desk.
    assert pack.find(Shot(catalogue(3, 4, 5, 6), span=240, frame=(900, 1280)).image()) == []


def test_a_corner_of_a_picture_is_found_on_a_grained_desk(album, pictures):
    shot, rng = Shot(pictures[1], aim=(0, 0), span=230), np.random.default_rng(0)
    pixels = np.stack(np.meshgrid(*map(np.arange, shot.frame)), axis=-1).reshape(-1, 2)
    on_desk = ~within(shot.to_page(pixels), A4).reshape(shot.frame[::-1])
    grain = np.kron(rng.integers(0, 24, (36, 64), np.uint8), np.ones((20, 20), np.uint8))
    assert [match.page for match in album.find(shot.image() + grain * on_desk)] == [2]
