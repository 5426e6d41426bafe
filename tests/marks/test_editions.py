"""Exporting marks into another edition of their PDF."""

import json
from pathlib import Path

import pymupdf
import pytest

from paragraph_py import ParagraphError, index
from paragraph_py.cli.main import main
from paragraph_py.content.pages import page_words
from paragraph_py.content.text_search import WordIndex
from paragraph_py.content.words import line_rects
from paragraph_py.editions.mark_placer import MarkPlacer
from paragraph_py.marks import MarksWarning, read_marks, save_marks, save_pdf, save_svg
from support.layouts import prose
from support.marking import entry, marks, marks_file
from support.pdfs import write_pdf

SIZE = (300, 400)
INSET = (0, 3, 0, -3)  # clear of the lines above and below
FARE, TIDE = "The ferry fare is four pounds each way", "High tide covers the causeway by noon"


def page(*lines):
    def draw(pen):
        pen.prose(1, (30, 200, 270, 370))
        for row, line in enumerate(lines):
            pen.text(30, 40 + 30 * row, line)

    return draw


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """Return a function that marks the first edition as the app does: a `quote`, or else ink."""
    monkeypatch.chdir(tmp_path)

    def mark(quote=None, text=True, anchored=True):
        store = index(write_pdf(Path("first.pdf"), [page(FARE, TIDE)], SIZE), text=text).store
        made = entry(points=[[100, 250], [130, 262]], sha256=store.documents[0].sha256)
        if quote:
            [words] = WordIndex(page_words(store, 0)).find(quote)
            rects = [*map(list, line_rects(words))]
            made = entry("highlight", rects=rects, quote=quote, sha256=made["sha256"])
        return made | (
            {"anchor": MarkPlacer().anchors(store, 0, [made])[made["id"]]} if anchored else {}
        )

    return mark


def highlighted(path):
    with pymupdf.open(path) as pdf:
        return [
            (each.number + 1, each.get_textbox(annotation.rect + INSET).strip())
            for each in pdf
            for annotation in each.annots()
        ]


@pytest.mark.parametrize("name", ["guide.pdf", "renamed.pdf"])
def test_marks_follow_their_words_and_lost_ones_are_reported(mark, capfd, name):
    Path("m.json").write_bytes(marks_file(mark("fare is four pounds"), mark("covers the causeway")))
    write_pdf(Path(name), [prose(5), page("A new line", FARE.replace("four", "six"))], SIZE)
    assert main(["export", "m.json", "--pdf", name, "-o", "copy.pdf"]) == 0
    assert highlighted("copy.pdf") == [(2, "fare is six pounds")]
    assert "no place for the highlight “covers the causeway” on page 1" in capfd.readouterr().err
    with pytest.warns(MarksWarning, match="covers the causeway"):
        [moved] = save_pdf(read_marks("m.json"), name, "copy.pdf", document="guide.pdf")
    assert moved.corrected == "fare is six pounds"
    save_pdf([moved], "first.pdf", "copy.pdf")
    assert highlighted("copy.pdf") == [(1, "fare is four pounds")]


def test_without_anchors_a_quote_follows_its_words_and_ink_is_left_out(mark):
    made = marks(mark("tide covers the causeway", anchored=False), mark(anchored=False))
    write_pdf(Path("guide.pdf"), [page(TIDE, FARE)], SIZE)
    with pytest.warns(MarksWarning, match="the ink on page 1"):
        save_pdf(made, "guide.pdf", "copy.pdf")
    assert highlighted("copy.pdf") == [(1, "tide covers the causeway")]


@pytest.mark.parametrize("text", [True, False])
def test_ink_follows_its_page(mark, text):
    made = marks(mark(text=text))
    write_pdf(Path("guide.pdf"), [prose(5), page(FARE, TIDE)], SIZE)
    [moved] = save_pdf(made, "guide.pdf", "copy.pdf")
    assert moved.page == 2 and moved.points == pytest.approx(made[0].points, abs=0.2)


@pytest.mark.parametrize("details", [None, "", "[", '{"twins": 3}', "[" * 50_000], ids=range(5))
def test_an_anchor_with_missing_or_corrupt_details_still_works(mark, details):
    made = mark("fare is four pounds")
    old = {key: made["anchor"][key].replace("\n", " ").strip() for key in ("before", "after")}
    made["anchor"] |= old | {"details": details}
    write_pdf(Path("guide.pdf"), [prose(5), page(TIDE, FARE.replace("four", "six"))], SIZE)
    save_pdf(marks(made), "guide.pdf", "copy.pdf")
    assert highlighted("copy.pdf") == [(2, "fare is six pounds")]


def test_naming_the_document_does_not_put_marks_on_other_words(mark):
    write_pdf(Path("guide.pdf"), [prose(5)], SIZE)
    with pytest.raises(ParagraphError, match="no place for the highlight"):
        save_pdf(marks(mark("ferry fare")), "guide.pdf", "copy.pdf", document="guide.pdf")


def test_saving_marks_keeps_every_field(mark):
    made = mark("ferry fare") | {"edited": "2026-06-01T10:00:00.000+00:00", "unplaced": "ab"}
    save_marks(marks(made), "m.json")
    [saved] = json.loads(Path("m.json").read_bytes())["marks"]
    assert saved == made | {"created": saved["created"]}


def test_an_export_replaces_only_an_export(mark):
    made = marks(mark("ferry fare"))
    savers = {
        "json": save_marks,
        "svg": save_svg,
        "pdf": lambda m, to: save_pdf(m, "first.pdf", to),
    }
    write_pdf(Path("other.pdf"), [prose(5)], SIZE)
    Path("other.json").write_text('{"hotspots": []}')
    Path("other.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><g/></svg>')
    for suffix, save in savers.items():
        save(made, f"ours.{suffix}")
        save(made, f"ours.{suffix}")
        before = Path(f"other.{suffix}").read_bytes()
        with pytest.raises(ParagraphError, match="would be lost"):
            save(made, f"other.{suffix}")
        assert Path(f"other.{suffix}").read_bytes() == before


def test_marks_on_a_shared_footer_keep_to_their_own_pages(tmp_path):
    def catalogue(*seeds):
        pages = [lambda pen, s=s: (prose(s)(pen), pen.text(30, 385, FARE)) for s in seeds]
        return index(write_pdf(tmp_path / "guide.pdf", pages, SIZE)).store

    old, new, marking, made = catalogue(1, 2, 3), catalogue(8, 9, 1, 3), MarkPlacer(), []
    for number in range(3):
        [words] = WordIndex(page_words(old, number)).find(FARE)
        own = entry("highlight", page=number + 1, rects=line_rects(words), quote=FARE)
        made.append(own | {"anchor": marking.anchors(old, number, [own])[own["id"]]})
    assert [place and place["page"] for place in marking.places(new, 0, made)] == [3, None, 4]


def test_the_app_matches_a_file_name_in_any_case_or_unicode_form(tmp_path):
    store = index(write_pdf(tmp_path / "café.pdf", [prose(1)], SIZE)).store
    names = ["old/Cafe\u0301.PDF", "cafe.pdf", "café (1).pdf"]
    files = [[entry(document=name)] for name in names]
    assert MarkPlacer().related(store, 0, files) == [True, False, False]
