import numpy as np
import pytest

from paragraph_py import Pack, index
from paragraph_py.features.blobs import Ink
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.checking.report import MAX_LISTED, check_pages
from paragraph_py.indexing.near_duplicates import overlap
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.pack import container
from paragraph_py.pack.points import Layer, encode_points
from paragraph_py.pack.store import Document
from support import layouts
from support.camera import Shot
from support.pdfs import Publication, write_pdf
from support.planes import random_blobs
from support.sheets import A4


def problems_by_page(findings):
    return {finding.name.page: finding.problem for finding in findings}


def overlaps_by_page(report):
    return {f.name.page: {o.name.page: o.share for o in f.like} for f in report.look_alikes}


@pytest.mark.parametrize("detail", ["compact", "standard", "fine"])
def test_only_weak_pages_are_flagged_and_they_really_are_weak(tmp_path, detail):
    good = [layouts.prose(1), layouts.table(2), layouts.contents(3), layouts.pictures(4)]
    weak = [layouts.blank, layouts.title_page, layouts.lattice]
    book = Publication.of(tmp_path, weak + good, detail=detail)
    report = check_pages(book.pack.store)
    assert problems_by_page(report.weak) == {1: "blank", 2: "few_words", 3: "regular"}
    assert (report.pages, report.look_alikes) == (7, [])
    assert book.pack.find(Shot(book.sheet(2)).image()) == []


def test_copies_are_identical_and_a_page_with_one_more_line_is_not(tmp_path):
    def amended(pen):
        layouts.prose(2)(pen)
        pen.text(60, 790, "and one more line at the foot of it")

    pages = [*map(layouts.prose, (1, 2, 3, 2)), amended, layouts.blank, layouts.blank]
    report = check_pages(Publication.of(tmp_path, pages).pack.store)
    assert problems_by_page(report.look_alikes) == {2: "identical", 4: "identical", 5: "look_alike"}
    assert overlaps_by_page(report)[2] == {4: 1}
    assert 0.95 < overlaps_by_page(report)[5][2] < 1
    assert [finding.like[0].identical for finding in report.look_alikes] == [True, True, False]


def test_every_form_of_a_template_is_a_look_alike_and_none_is_weak(tmp_path):
    report = check_pages(Publication.of(tmp_path, map(layouts.form, range(12))).pack.store)
    assert report.weak == []
    assert list(overlaps_by_page(report)) == list(range(1, 13))
    assert all(
        0.8 < share < 0.98 for like in overlaps_by_page(report).values() for share in like.values()
    )


def test_a_slide_overlaps_its_next_build_step_more_than_the_reverse(tmp_path):
    pages = [layouts.slide(7, 3), layouts.slide(7, 5), layouts.slide(8)]
    found = overlaps_by_page(check_pages(Publication.of(tmp_path, pages, layouts.SLIDE).pack.store))
    assert list(found) == [1, 2]
    assert found[1][2] > 0.95
    assert 0.55 < found[2][1] < 0.8


def test_a_running_head_and_a_notice_do_not_make_look_alikes(tmp_path):
    book = Publication.of(tmp_path, map(layouts.with_boilerplate, range(3)))
    assert check_pages(book.pack.store).look_alikes == []


def test_a_copy_on_its_side_is_a_look_alike(tmp_path):
    upright = write_pdf(tmp_path / "a.pdf", [layouts.prose(1), layouts.prose(2)])

    def turned(pen):
        pen.pdf.transform(0, 1, -1, 0, A4[1], 0)
        pen.width, pen.height = A4
        pen.prose(2)

    report = check_pages(index([upright, write_pdf(tmp_path / "b.pdf", [turned], A4[::-1])]).store)
    pairs = [(f.name.document, f.like[0].name.document) for f in report.look_alikes]
    assert pairs == [("a.pdf", "b.pdf"), ("b.pdf", "a.pdf")]


def test_many_copies_cost_a_few_comparisons_each(monkeypatch):
    layer = Layer(encode_points(random_blobs(np.random.default_rng(0), 80), 600), 1.0, Ink.DARK, 80)
    store = build_from_pages(
        [Document("a", "A", 200)], [IndexedPage(600, 600, [layer])] * 200, "standard"
    )
    compared, real = [], overlap._overlap
    monkeypatch.setattr(overlap, "_overlap", lambda *args: compared.append(args) or real(*args))
    report = check_pages(store)
    assert 0 < len(compared) < 200 * 2 * overlap.MAX_COMPARISONS
    assert [len(finding.like) for finding in report.look_alikes] == [MAX_LISTED] * 200
    assert "200 identical" in report.look_alikes[-1].reason


def test_every_page_is_weak_if_the_table_is_nonsense(pack, tmp_path):
    name = "recognition.table.entries"
    nonsense = memoryview(b"\xff" * len(pack.store.sections[name]))
    container.write(tmp_path / "a.pack", pack.store.sections | {name: nonsense})
    assert len(check_pages(Pack.open(tmp_path / "a.pack").store).weak) == len(pack)


def test_a_pack_of_a_dissertation_method_is_checked_too(tmp_path):
    pages = [*map(layouts.prose, (1, 2, 2)), layouts.blank]
    report = check_pages(index([write_pdf(tmp_path / "a.pdf", pages)], method="area-7-6").store)
    assert problems_by_page(report.weak) == {4: "blank"}
    assert problems_by_page(report.look_alikes) == {2: "identical", 3: "identical"}
