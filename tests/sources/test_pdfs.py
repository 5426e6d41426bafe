"""PDFs as real programs write them give the same page and position as a plain one."""

import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pymupdf
import pypdfium2 as pdfium
import pytest

from paragraph_py import Pack, index
from paragraph_py.sources import file_access
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.pdf import user_unit
from paragraph_py.sources.problems import PasswordError
from support import layouts
from support.camera import Shot
from support.pdfs import phrase, printed, words, write_pdf
from support.raw_pdfs import stream, write_objects, write_page, write_scaled_copy, write_scan
from support.sheets import A4, Sheet
from support.verdicts import FLAT_MM, assert_found

AES = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner", "permissions": 0}


def render_page(path, number=1, password=None):
    with closing(open_source(path, password)) as source:
        return source.page(number - 1)


@pytest.mark.parametrize("options", [{}, {"use_objstms": 1}, {"use_objstms": 1} | AES])
@pytest.mark.parametrize("unit", [0.5, 10])
def test_a_user_unit_gives_real_points(clean, tmp_path, unit, options):
    pack = index(
        [write_scaled_copy(clean.pdf, tmp_path / "a.pdf", unit, unit, deflate=True, **options)]
    )
    assert clean.assert_found_in(pack).size == pytest.approx(A4, abs=0.01)


@pytest.mark.parametrize(
    ("entry", "unit"),
    [("5 0 R", 2.5), ("1.0", 1), ("1.5", 1.5), (".25", 0.25), ("0", 1), ("-2", 1), ("(two)", 1)],
)
def test_a_user_unit_is_parsed_in_any_form_and_ignored_if_invalid(tmp_path, entry, unit):
    path = write_page(tmp_path / "a.pdf", more=["2.5"], page=f"/UserUnit {entry}")
    assert render_page(path).size == (595 * unit, 842 * unit)


@pytest.mark.parametrize("options", [{}, {"use_objstms": 1}])
def test_a_user_unit_is_detected_across_block_boundaries(clean, tmp_path, monkeypatch, options):
    for module in (file_access, user_unit):
        monkeypatch.setattr(module, "BLOCK_BYTES", 5)
    monkeypatch.setattr(user_unit, "INFLATE_STEP", 3)
    path = write_scaled_copy(clean.pdf, tmp_path / "a.pdf", 2, 2, deflate=True, **options)
    assert user_unit.may_have_user_units(path)


def test_an_ordinary_pdf_is_not_copied_to_learn_its_unit(clean, tmp_path):
    packed = write_scaled_copy(clean.pdf, tmp_path / "a.pdf", 1, 1, use_objstms=1, deflate=True)
    assert b"/ObjStm" in packed.read_bytes()
    assert not any(map(user_unit.may_have_user_units, (clean.pdf, packed)))


@pytest.mark.parametrize("seed", range(24))
def test_rendering_matches_the_transform_and_mupdf_for_any_page_boxes(tmp_path, seed):
    rng = np.random.default_rng(seed)
    origin, unit = rng.integers(-500, 500, 2), rng.choice([1, 1, 2.5])
    media = np.array([origin, np.add(origin, (400, 600))])
    crop = media + rng.integers(-30, 90, (2, 2)) * [[1], [-1]]  # it may overhang
    corners = [" ".join(map(str, box[:: rng.choice([1, -1])].flat)) for box in (media, crop)]
    entries = [f"/MediaBox[{corners[0]}]", f"/CropBox[{corners[1]}]"]
    entries.append(f"/Rotate {90 * (seed % 6 - 1)}")
    inherited = rng.random(3) < 0.5
    of_tree, of_page = ("".join(np.extract(inherited == side, entries)) for side in (True, False))
    x, y = origin + rng.integers(110, 290, 2)
    path = write_objects(
        tmp_path / "a.pdf",
        [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[3 0 R]/Count 1{of_tree}>>",
            f"<</Type/Page/Parent 2 0 R/Contents 4 0 R/UserUnit {unit}{of_page}>>",
            stream(b"%d %d 10 10 re f" % (x - 5, y - 5)),
        ],
    )
    with closing(open_source(path)) as source, pymupdf.open(path) as other:
        page, place = source.page(0), (source.user_to_page(source.pdf[0]) @ (x, y, 1))[:2]
        assert page.size == pytest.approx(other[0].rect[2:], abs=0.01)
        theirs = other[0].get_pixmap(colorspace="gray")
    theirs = np.frombuffer(theirs.samples, np.uint8).reshape(theirs.height, -1)
    for grey, scale in ((page.grey, page.scale), (theirs, 1)):
        ink = (np.argwhere(grey < 128).mean(axis=0)[::-1] + 0.5) / scale
        assert ink == pytest.approx(place, abs=0.75)


def test_mixed_sizes_and_blank_pages_keep_their_numbers(clean, tmp_path):
    card = write_pdf(tmp_path / "card.pdf", [layouts.prose(2, 7), layouts.blank], (420, 298))
    with pdfium.PdfDocument(card) as mixed, pdfium.PdfDocument(clean.pdf) as plain:
        mixed.import_pages(plain)
        mixed.new_page(1200, 100)
        mixed.save(tmp_path / "mixed.pdf")
    pack = index([tmp_path / "mixed.pdf"])
    assert len(pack) == 4
    assert clean.assert_found_in(pack, 3).size == pytest.approx(A4, abs=0.01)
    assert assert_found(pack, Shot(printed(card, 1), span=150), 1).size == (420, 298)


@pytest.mark.parametrize("coding", ["JBIG2", "CCITTFax", "JPX", "DCT"])
def test_a_scanned_page_is_found_in_every_image_coding(clean, tmp_path, coding):
    grey = clean.shot.sheet.grey if coding in ("JBIG2", "CCITTFax") else clean.scan
    clean.assert_found_in(index([write_scan(tmp_path / "a.pdf", grey, A4, coding)]))


@pytest.mark.parametrize("coding", ["JBIG2", "CCITTFax", "JPX", "DCT"])
def test_a_scan_of_a_blank_page_is_not_damage(tmp_path, coding):
    white = np.full((600, 400), 255, np.uint8)
    assert render_page(write_scan(tmp_path / "a.pdf", white, A4, coding)).grey.min() == 255


@pytest.mark.parametrize("appearances", [True, False])
def test_a_form_is_indexed_with_its_answers(tmp_path, appearances):
    source = words(5)
    with pymupdf.open() as form:
        page = form.new_page()
        for row in range(40):
            field = pymupdf.Widget()
            field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_TEXT, f"answer {row}"
            field.field_value, field.text_fontsize = phrase(source, 14), 10
            field.rect = pymupdf.Rect(60, 80 + 17 * row, 540, 96 + 17 * row)
            page.add_widget(field)
        shown = page.get_pixmap(dpi=216, colorspace="gray")
        if not appearances:  # as scripts fill forms: the viewer is left to draw the answers
            for field in page.widgets():
                form.xref_set_key(field.xref, "AP", "null")
            form.need_appearances(True)
        form.save(tmp_path / "a.pdf")
    grey = np.frombuffer(shown.samples, np.uint8).reshape(shown.height, -1)
    # Viewers differ by a point or two in where they put such answers.
    within = FLAT_MM if appearances else 1
    assert_found(index([tmp_path / "a.pdf"]), Shot(Sheet(grey, (595, 842))), 1, within)


def test_an_owners_password_is_not_needed(clean, tmp_path):
    path = write_scaled_copy(clean.pdf, tmp_path / "a.pdf", 1, **AES)
    clean.assert_found_in(index([path]))
    assert (render_page(path, password="for another file").grey == render_page(path).grey).all()


@pytest.mark.parametrize("cipher", [pymupdf.PDF_ENCRYPT_RC4_128, pymupdf.PDF_ENCRYPT_AES_256])
def test_a_locked_pdf_opens_only_with_the_right_password(clean, tmp_path, cipher):
    path = write_scaled_copy(
        clean.pdf, tmp_path / "a.pdf", 1, **AES | {"encryption": cipher}, user_pw="clé 1"
    )
    with pytest.raises(PasswordError, match=r"a\.pdf: the PDF needs a password; .*--password"):
        open_source(path)
    with pytest.raises(PasswordError, match="password is wrong"):
        open_source(path, "cle 1")
    plain = render_page(write_scaled_copy(clean.pdf, tmp_path / "b.pdf", 1))
    assert (render_page(path, password="clé 1").grey == plain.grey).all()


def test_a_damaged_label_affects_only_its_own_pages(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [layouts.blank] * 4)
    with pymupdf.open(path) as pdf:
        ranges = "0<</P(Cover)>>1<</P<FEFFD800>>>2<</S/A/P<FEFF00A7>>>"
        pdf.xref_set_key(pdf.pdf_catalog(), "PageLabels", f"<</Nums[{ranges}]>>")
        pdf.saveIncr()
    with closing(open_source(path)) as source:
        assert source.labels() == ("Cover", "2", "§A", "§B")


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data + bytes(9000),
        lambda data: data.replace(b"%%EOF", b""),
        lambda data: data.replace(b"startxref\n", b"startxref\n1"),
    ],
    ids=["padded", "no end marker", "wrong offset"],
)
def test_flaws_that_viewers_tolerate_are_tolerated(clean, tmp_path, change):
    (tmp_path / "a.pdf").write_bytes(change(clean.pdf.read_bytes()))
    assert (render_page(tmp_path / "a.pdf").grey == render_page(clean.pdf).grey).all()


@pytest.fixture
def locked(clean, tmp_path):
    return write_scaled_copy(clean.pdf, tmp_path / "locked.pdf", 1, **AES, user_pw="sesame")


def test_the_command_suggests_the_password_option_and_accepts_it(clean, locked, paragraph):
    (line,) = paragraph("index", locked, "-o", "a.pack", status=2).err
    assert "--password" in line
    paragraph("index", locked, "-o", "a.pack", "--password", "sesame")
    clean.assert_found_in(Pack.open("a.pack"))
    clean.assert_found_in(index([locked], password="sesame"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_is_asked_for_the_password_until_it_is_right(clean, locked, tmp_path):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "paragraph_py", "index", locked, "-o", tmp_path / "a.pack"]
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(command, **streams, start_new_session=True) as process:
        os.close(theirs)
        with os.fdopen(ours, "r+b", buffering=0) as terminal:
            for answer in (b"barley\n", b"sesame\n"):
                shown = b""
                while not shown.endswith(b"Password: "):
                    shown += (more := terminal.read(1))
                    assert more
                assert b"locked.pdf" in shown
                assert b"barley" not in shown
                terminal.write(answer)
            assert process.wait() == 0
    clean.assert_found_in(Pack.open(tmp_path / "a.pack"))
