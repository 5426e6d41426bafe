"""What pages share names none of them; what differs in view decides."""

from dataclasses import replace

import numpy as np
import pytest

from paragraph_py.features.frame import Frame
from paragraph_py.recognition.competitors import find_competitors
from paragraph_py.recognition.search import Search
from support import layouts
from support.camera import Shot, curl, folds
from support.pdfs import Publication, printed, write_pdf
from support.verdicts import BENT_MM, assert_found

WHOLE = {"frame": (1080, 1440), "span": 240}
NOTICE = {"aim": (0.5, 0.83), "turn": 0, "span": 180}  # nothing but the boilerplate


def candidates(match):
    return sorted([match.page, *(other.page for other in match.alternatives)])


def stranger(folder, page):
    return printed(write_pdf(folder / "stranger.pdf", [page]), 1)


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    return Publication.of(tmp_path_factory.mktemp("a"), map(layouts.with_boilerplate, range(4)))


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    return Publication.of(tmp_path_factory.mktemp("b"), map(layouts.form, range(30)))


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    pages = [layouts.slide(7, bullets) for bullets in (2, 3, 4, 5)]
    return Publication.of(tmp_path_factory.mktemp("c"), pages, layouts.SLIDE)


SOME_BOILERPLATE = pytest.mark.parametrize(
    "view",
    [WHOLE, {"aim": (0.5, 0.15)}, {"aim": (0.5, 0.72)}],
    ids=["whole", "running head", "mostly the notice"],
)


@SOME_BOILERPLATE
def test_boilerplate_does_not_hide_the_page(letters, view):
    assert_found(letters.pack, Shot(letters.sheet(3), **view), 3)


@SOME_BOILERPLATE
def test_boilerplate_does_not_admit_a_stranger(letters, tmp_path, view):
    shot = Shot(stranger(tmp_path, layouts.with_boilerplate(9)), **view)
    assert letters.pack.find(shot.image()) == []


@SOME_BOILERPLATE
def test_boilerplate_on_only_one_page_does_not_admit_a_stranger(tmp_path, view):
    book = Publication.of(tmp_path, [layouts.with_boilerplate(0), layouts.prose(1)])
    shot = Shot(stranger(tmp_path, layouts.with_boilerplate(9)), **view)
    assert book.pack.find(shot.image()) == []


def test_boilerplate_alone_is_ambiguous(letters):
    (match,) = letters.pack.find(Shot(letters.sheet(3), **NOTICE).image())
    assert candidates(match) == [1, 2, 3, 4]


def test_pages_stay_tied_when_a_later_frame_proposes_only_one(letters, monkeypatch):
    frame = Frame(Shot(letters.sheet(3), **NOTICE).image())
    first, later = (Search([letters.pack.store], frame) for _ in range(2))
    first.finish()
    later.ties = [{page: warp.page_to_frame for page, warp in first.compared.items()}]
    monkeypatch.setattr("paragraph_py.recognition.search.find_competitors", lambda *_: {})
    assert candidates(later.finish().matches[0]) == [1, 2, 3, 4]


@pytest.mark.parametrize("page", [1, 8, 19, 30])
@pytest.mark.parametrize("view", [WHOLE, {"aim": (0.5, 0.3)}], ids=["whole", "top"])
def test_a_form_is_told_from_29_others(forms, page, view):
    assert_found(forms.pack, Shot(forms.sheet(page), **view), page)


@pytest.mark.parametrize("page", [3, 5, 6, 10, 14, 23])
def test_a_folded_form_is_told_from_29_others(forms, page):
    assert_found(forms.pack, Shot(forms.sheet(page), down=folds(15, 3), **WHOLE), page, BENT_MM)


@pytest.mark.parametrize("seed", range(4))
def test_a_form_folded_in_four_is_not_taken_for_one_with_other_answers(forms, tmp_path, seed):
    sheet, rng = stranger(tmp_path, layouts.form(100 + seed)), np.random.default_rng(seed)
    down, across = (folds(degrees, 2) for degrees in rng.uniform(6, 13, 2))
    assert forms.pack.find(Shot(sheet, down=down, across=across, **WHOLE).image()) == []


@pytest.mark.parametrize("seed", [40, 41, 42])
def test_a_form_filled_in_by_a_stranger_is_not_found(forms, tmp_path, seed):
    assert forms.pack.find(Shot(stranger(tmp_path, layouts.form(seed)), **WHOLE).image()) == []


@pytest.mark.parametrize("page", [1, 2, 3, 4])
def test_a_build_step_is_told_from_the_others(steps, page):
    assert_found(steps.pack, Shot(steps.sheet(page), span=290), page)


def test_a_blank_card_over_part_of_a_page_does_not_make_it_a_shorter_page(tmp_path):
    def up_to(bottom):
        return lambda pen: pen.prose(1, (60, 60, 540, bottom))

    book = Publication.of(tmp_path, [up_to(330), up_to(780)])
    sheet = book.sheet(2)
    grey = sheet.grey.copy()
    grey[int(len(grey) * 0.48) :] = 255
    matches = book.pack.find(Shot(replace(sheet, grey=grey), **WHOLE).image())
    assert [candidates(match) for match in matches] == [[2]]


def test_build_steps_that_differ_out_of_view_are_ambiguous(steps):
    # The frame ends below the third bullet, which the first step lacks.
    shot = Shot(steps.sheet(3), span=260, aim=(0.5, 0.28), turn=0, tilt=0, frame=(1280, 496))
    (match,) = steps.pack.find(shot.image())
    assert candidates(match) == [2, 3, 4]


def test_a_page_printed_twice_is_ambiguous(tmp_path):
    book = Publication.of(tmp_path, map(layouts.prose, (1, 2, 3, 2)))
    (match,) = book.pack.find(Shot(book.sheet(4)).image())
    assert match.ambiguous
    assert candidates(match) == [2, 4]
    other = 6 - match.page
    assert match.as_json()["alternatives"] == [
        {"document": "book.pdf", "page": other, "label": str(other)}
    ]
    assert_found(book.pack, Shot(book.sheet(3)), 3)


@pytest.mark.parametrize("span", [45, 60, 90])
def test_a_column_of_page_numbers_names_no_page(tmp_path, span):
    book = Publication.of(tmp_path, map(layouts.contents, range(4)))
    shot = Shot(stranger(tmp_path, layouts.contents(9)), aim=(0.85, 0.5), span=span, turn=90)
    assert book.pack.find(shot.image()) == []


def test_a_letter_with_another_paragraph_is_only_similar(tmp_path):
    def letter(seed):
        def draw(pen):
            for part, top in ((1, 60), (seed, 380), (2, 450)):
                pen.prose(part, (60, top, 540, top + (55 if part == seed else 300)))

        return draw

    book = Publication.of(tmp_path, [letter(10)])
    assert_found(book.pack, Shot(book.sheet(1), **WHOLE), 1)
    for bend in ({}, {"across": curl(40)}):
        result = book.pack.search(Shot(stranger(tmp_path, letter(11)), **WHOLE, **bend).image())
        assert (result.matches, [name.page for name in result.similar]) == ([], [1])


@pytest.mark.parametrize("view", [{}, {"tilt": 30}], ids=["square-on", "tilted"])
@pytest.mark.parametrize("height", [120, 45], ids=["a paragraph", "three lines"])
def test_a_page_that_quotes_a_passage_is_not_the_page_that_it_came_from(tmp_path, view, height):
    def page(top, other):
        def draw(pen):
            pen.prose(1, (60, top, 540, top + 300))
            pen.prose(*other)

        return draw

    # Laid one on the other, each page has its other paragraph where the other is blank.
    book = Publication.of(tmp_path, [page(250, (2, (60, 570, 540, 570 + height)))])
    assert_found(book.pack, Shot(book.sheet(1), **WHOLE, **view), 1)
    quoting = stranger(tmp_path, page(270, (3, (60, 250 - height, 540, 250))))
    result = book.pack.search(Shot(quoting, **WHOLE, **view).image())
    assert (result.matches, [name.page for name in result.similar]) == ([], [1])


def test_a_page_with_the_same_words_competes_though_the_frame_did_not_propose_it(tmp_path):
    def quoting(seed, top):
        def draw(pen):
            pen.prose(1, (60, top, 540, top + 50))
            pen.prose(seed, (60, top + 70, 540, top + 700))

        return draw

    book = Publication.of(tmp_path, [quoting(2, 60), quoting(3, 100), layouts.prose(4)])
    stores = [book.pack.store]
    shot = Shot(book.sheet(1), aim=(0.5, 0.07), turn=0, span=180, frame=(1280, 400))
    search = Search(stores, Frame(shot.image()))
    search.finish()
    hypothesis = search.detections[0].hypothesis
    assert not hypothesis.page.near_duplicates()
    assert [page.name.page for page in find_competitors(stores, hypothesis, [])] == [2]


def test_every_page_that_has_a_notice_competes(tmp_path):
    def chapter(number):
        def draw(pen):
            top = 60 + 10 * number
            pen.prose(1, (60, top, 540, top + 50))
            pen.prose(10 + number, (60, top + 70, 540, top + 600))

        return draw

    book = Publication.of(tmp_path, map(chapter, range(10)))
    stores = [book.pack.store]
    shot = Shot(book.sheet(1), aim=(0.5, 0.07), turn=0, span=180, frame=(1280, 400))
    search = Search(stores, Frame(shot.image()))
    search.finish()
    hypothesis = search.detections[0].hypothesis
    pages = [hypothesis.page, *find_competitors(stores, hypothesis, [])]
    assert sorted(page.name.page for page in pages) == [*range(1, 11)]
