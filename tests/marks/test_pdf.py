"""Marks exported into a PDF, as other PDF engines read and render them."""

import hashlib
import io
import shutil
import subprocess

import numpy as np
import pymupdf
import pytest
from PIL import Image

from paragraph_py import ParagraphError
from paragraph_py.marks import save_pdf, save_svg
from support.marking import bounds, entry, marks, points_with_colour, render_with_mupdf

WORDS = "The old harbour wall was built of granite"
WORDS_BOX = [38, 60, 260, 76]
RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


def write_sample_pdf(path, words=WORDS, pages=1, keys=None, **saving):
    with pymupdf.open() as pdf:
        for _ in range(pages):
            page = pdf.new_page(width=300, height=400)
            if words:
                page.insert_text((40, 72), words)
            for key, value in (keys or {}).items():
                pdf.xref_set_key(page.xref, key, value)
        pdf.save(path, **saving)
    return path


def render_with_poppler(path):
    if not shutil.which("pdftoppm"):
        pytest.skip("needs poppler's pdftoppm")
    command = ["pdftoppm", "-cropbox", "-scale-to", "1600", path]
    return np.asarray(Image.open(io.BytesIO(subprocess.check_output(command))))


def annotations(path, password=None):
    with pymupdf.open(path) as pdf:
        pdf.authenticate(password or "")
        return [(each.type[1], each.info["content"]) for page in pdf for each in page.annots()]


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def original(tmp_path):
    return write_sample_pdf(tmp_path / "guide.pdf")


@pytest.fixture
def copy(tmp_path):
    return tmp_path / "copy.pdf"


PAGE_GEOMETRIES = {
    "plain": ({}, (300, 400)),
    "cropped": ({"CropBox": "[20 50 270 380]"}, (250, 330)),
    "offset": ({"MediaBox": "[-100 200 200 600]", "CropBox": "[-80 200 200 570]"}, (280, 370)),
    "user unit": ({"UserUnit": "2.5", "CropBox": "[10 20 130 180]"}, (300, 400)),
}


@pytest.mark.parametrize("draw", [render_with_mupdf, render_with_poppler])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("sheet", PAGE_GEOMETRIES)
def test_each_kind_is_drawn_in_its_place(tmp_path, copy, sheet, rotation, draw):
    keys, size = PAGE_GEOMETRIES[sheet]
    size = size[::-1] if rotation % 180 else size
    original = write_sample_pdf(tmp_path / "guide.pdf", "", keys=keys | {"Rotate": str(rotation)})
    made = marks(
        entry("ink", size=size),
        entry("highlight", size=size, colour="#ffff00", rects=[[150, 20, 240, 34]]),
        entry("underline", size=size, colour="#0000ff", rects=[[20, 180, 200, 205]]),
        entry("note", size=size, colour="#00ff00", rects=[[180, 100, 220, 112]], text="Here"),
    )
    save_pdf(made, original, copy)
    picture = draw(copy)
    ink, highlight, underline, note = (
        bounds(points_with_colour(picture, colour, size[0]))
        for colour in (RED, YELLOW, BLUE, GREEN)
    )
    assert ink == pytest.approx([29, 39, 126, 151], abs=0.4)
    assert highlight == pytest.approx([150, 20, 240, 34], abs=0.5)
    assert underline == pytest.approx([19, 203, 201, 205], abs=0.4)
    assert note[0] < 180 < note[2] and note[3] == pytest.approx(99, abs=1.5)


def test_annotations_are_standard_and_carry_their_streams(original, copy):
    kinds = {"ink": "Ink", "highlight": "Highlight", "underline": "Underline", "note": "Text"}
    save_pdf(marks(*map(entry, kinds)), original, copy)
    with pymupdf.open(copy) as pdf:
        page = pdf[0]
        found = list(page.annots())
        assert [each.type[1] for each in found] == list(kinds.values())
        assert all(pdf.xref_get_key(each.xref, "AP/N")[0] == "xref" for each in found)
        assert all(each.flags & pymupdf.PDF_ANNOT_IS_PRINT for each in found)
        assert np.allclose(found[0].vertices, [[(30, 40), (120, 45), (125, 150)]])
        assert found[0].border["width"] == 2
        assert np.allclose(found[1].vertices, [(40, 60), (140, 60), (40, 74), (140, 74)])
        assert found[3].info["creationDate"] == "D:20260501093000Z"


def test_print_stays_black_under_a_highlight(original, copy):
    save_pdf(marks(entry("highlight", colour="#ffff00", rects=[WORDS_BOX])), original, copy)
    before, after = (
        len(points_with_colour(render_with_mupdf(path), (0, 0, 0), 300))
        for path in (original, copy)
    )
    assert after == pytest.approx(before, rel=0.02)


def test_a_touch_of_the_pen_is_a_dot(original, copy):
    save_pdf(marks(entry(points=[[200, 300]], width=4)), original, copy)
    assert bounds(points_with_colour(render_with_mupdf(copy), RED, 300)) == pytest.approx(
        [198, 298, 202, 302], abs=0.4
    )


def test_a_notes_text_cannot_inject_pdf_syntax(original, copy):
    text = ") /A << /S /JavaScript >> \\ (\nendobj 港 مرفأ 🖊"
    save_pdf(marks(entry("note", text=text)), original, copy)
    assert annotations(copy) == [("Text", text)]


def test_existing_annotations_links_and_bookmarks_are_kept(tmp_path, original, copy):
    with pymupdf.open(original) as pdf:
        page = pdf[0]
        page.add_text_annot((200, 200), "Theirs")
        bare = page.add_text_annot((200, 300), "Bare")
        pdf.xref_set_key(bare.xref, "AP", "null")
        rect = pdf.xref_get_key(bare.xref, "Rect")
        page.insert_link({"kind": pymupdf.LINK_URI, "from": page.rect, "uri": "https://a.example"})
        pdf.set_toc([[1, "Start", 1]])
        pdf.saveIncr()
    before = original.read_bytes()
    save_pdf(marks(entry(), entry("highlight")), original, copy)
    assert original.read_bytes() == before
    assert annotations(copy) == [
        ("Text", "Theirs"),
        ("Text", "Bare"),
        ("Ink", ""),
        ("Highlight", ""),
    ]
    with pymupdf.open(copy) as pdf:
        page = pdf[0]
        kept = list(page.annots())[1]
        assert pdf.xref_get_key(kept.xref, "Rect") == rect
        assert not kept.flags & pymupdf.PDF_ANNOT_IS_HIDDEN
        assert [link["uri"] for link in page.get_links()] == ["https://a.example"]
        assert pdf.get_toc() == [[1, "Start", 1]] and WORDS in page.get_text()


def test_a_signed_pdf_is_only_appended_to(original, copy):
    with pymupdf.open(original) as pdf:
        field = pymupdf.Widget()
        field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_SIGNATURE, "Signed"
        field.rect = pymupdf.Rect(200, 300, 280, 330)
        pdf[0].add_widget(field)
        pdf.saveIncr()
    save_pdf(marks(entry()), original, copy)
    assert copy.read_bytes().startswith(original.read_bytes())
    assert annotations(copy) == [("Ink", "")]


def test_marks_that_a_copy_has_are_not_added_twice(tmp_path, original):
    first, second = entry(), entry("underline")
    save_pdf(marks(first), original, tmp_path / "guide-marked.pdf")
    save_pdf(marks(first, second), tmp_path / "guide-marked.pdf", tmp_path / "again.pdf")
    assert annotations(tmp_path / "again.pdf") == [("Ink", ""), ("Underline", "")]


def test_the_copy_of_a_locked_pdf_is_locked(tmp_path, copy):
    locking = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": "sesame", "owner_pw": "o"}
    original = write_sample_pdf(tmp_path / "guide.pdf", **locking)
    made = marks(entry("note", text="Private"))
    with pytest.raises(ParagraphError, match="needs a password"):
        save_pdf(made, original, copy)
    save_pdf(made, original, copy, password="sesame")
    assert pymupdf.open(copy).needs_pass
    assert annotations(copy, "sesame") == [("Text", "Private")]


def test_a_password_that_the_pdf_does_not_need_is_ignored(tmp_path, copy):
    locking = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner"}
    original = write_sample_pdf(tmp_path / "guide.pdf", **locking)
    save_pdf(marks(entry()), original, copy, password="for another file")
    assert annotations(copy) == [("Ink", "")]


def test_a_leading_tilde_is_part_of_the_pdfs_name(tmp_path, copy, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample_pdf(tmp_path / "~guide.pdf")
    save_pdf(marks(entry(document="~guide.pdf")), "~guide.pdf", copy)
    assert annotations(copy) == [("Ink", "")]


@pytest.mark.parametrize(
    "way", ["same", "dots", "missing folder", "symlink", "hard", "folder link"]
)
def test_the_original_is_never_overwritten(tmp_path, original, way):
    (tmp_path / "sub").mkdir()
    (tmp_path / "soft.pdf").symlink_to(original)
    (tmp_path / "hard.pdf").hardlink_to(original)
    (tmp_path / "here").symlink_to(tmp_path)
    output = {
        "same": "guide.pdf",
        "dots": "sub/../guide.pdf",
        "missing folder": "none/../guide.pdf",
        "symlink": "soft.pdf",
        "hard": "hard.pdf",
        "folder link": "here/guide.pdf",
    }[way]
    before = original.read_bytes()
    with pytest.raises(ParagraphError, match="would overwrite"):
        save_pdf(marks(entry()), original, tmp_path / output)
    assert original.read_bytes() == before


def test_a_marked_original_is_not_overwritten_when_named_only_as_the_output(original, copy):
    made = marks(entry(sha256=sha256(original)))
    shutil.copy(original, copy)
    with pytest.raises(ParagraphError, match="is a marked original"):
        save_pdf(made, copy, original)
    with pytest.raises(ParagraphError, match="is a marked original"):
        save_svg(made, original)


QUOTING = {"kind": "highlight", "rects": [WORDS_BOX], "quote": WORDS}


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"page": 2}, "it ends at page 1, and page 2 is marked"),
        ({"size": [400, 300]}, "measures 300 × 400, and the marked one 400 × 300"),
        ({"document": "atlas.pdf"}, "it has another name"),
        ({"sha256": "0" * 64}, "it has changed"),
        (QUOTING | {"quote": "Ferries leave on the hour in summer"}, "other words"),
    ],
)
def test_another_pdf_is_refused(original, copy, fields, cause):
    with pytest.raises(ParagraphError, match=cause):
        save_pdf(marks(entry(**fields)), original, copy)
    assert not copy.exists()


def test_a_renamed_or_resaved_pdf_is_still_recognised(tmp_path, original, copy):
    renamed = original.rename(tmp_path / "Guide (2).pdf")
    for fields in (
        {},
        {"document": "atlas.pdf", "sha256": sha256(renamed)},
        QUOTING | {"document": "atlas.pdf", "sha256": "0" * 64},
    ):
        assert len(save_pdf(marks(entry(**fields)), renamed, copy)) == 1
    assert save_pdf(marks(entry(document="atlas.pdf")), renamed, copy, document="atlas.pdf")


def test_only_its_own_marks_go_into_a_pdf(tmp_path, copy):
    (tmp_path / "en").mkdir()
    original = write_sample_pdf(tmp_path / "en/guide.pdf", pages=2)
    own = entry(document="en/guide.pdf", page=2)
    same_name = entry(document="en/guide.pdf", sha256="0" * 64)
    made = marks(entry(document="fr/guide.pdf"), own, same_name, entry(document="atlas.pdf"))
    assert [mark.id for mark in save_pdf(made, original, copy)] == [own["id"]]
    assert len(points_with_colour(render_with_mupdf(copy, 2), RED, 300)) and not len(
        points_with_colour(render_with_mupdf(copy, 1), RED, 300)
    )
    with pytest.raises(ParagraphError, match=r"are on en/guide\.pdf, fr/guide\.pdf; .*--document"):
        save_pdf(made, original.rename(tmp_path / "guide.pdf"), copy)


def test_marks_never_show_on_a_page_that_shares_its_annotations(tmp_path, copy):
    with pymupdf.open(write_sample_pdf(tmp_path / "guide.pdf", pages=3)) as pdf:
        shared = pdf.get_new_xref()
        pdf.update_object(shared, "[]")
        for index in (0, 2):
            pdf.xref_set_key(pdf[index].xref, "Annots", f"{shared} 0 R")
        pdf.saveIncr()
    with pytest.raises(ParagraphError, match="page 3 shares its annotations"):
        save_pdf(marks(entry()), tmp_path / "guide.pdf", copy)
    assert save_pdf(marks(entry(page=2)), tmp_path / "guide.pdf", copy)


def test_exporting_into_an_image_is_refused(tmp_path, copy):
    Image.new("L", (300, 400)).save(tmp_path / "scan.png")
    with pytest.raises(ParagraphError, match=r"is not a PDF; export .* as SVG"):
        save_pdf(marks(entry(document="scan.png")), tmp_path / "scan.png", copy)


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_an_underline_is_below_its_word_on_a_rotated_page(tmp_path, rotate):
    path = write_sample_pdf(tmp_path / "guide.pdf", "I see", keys={"Rotate": str(rotate)})
    with pymupdf.open(path) as pdf:
        upright, turn = pymupdf.Rect(pdf[0].get_text("words")[0][:4]), pdf[0].rotation_matrix
        mark = entry("underline", size=[*pdf[0].rect[2:]], rects=[[*upright * turn]])
    save_pdf(marks(mark), path, tmp_path / "out.pdf")
    with pymupdf.open(tmp_path / "out.pdf") as pdf:
        pdf[0].set_rotation(0)
        page = pdf[0]
        corners = next(page.annots()).vertices
        pdf.save(tmp_path / "upright.pdf")
    assert np.allclose(corners, [upright.tl, upright.tr, upright.bl, upright.br], atol=0.1)
    line = bounds(points_with_colour(render_with_mupdf(tmp_path / "upright.pdf"), RED, 300))
    assert line == pytest.approx([upright.x0, upright.y1 - 1, upright.x1, upright.y1], abs=1)
