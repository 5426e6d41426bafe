"""Text that is not drawn because its font is missing is reported, and other text is not."""

from contextlib import closing

import pytest

from paragraph_py import index
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.problems import FontWarning
from support.raw_pdfs import stream, write_page

# No substitute font has these letters, whatever fonts the machine has.
COMPOSITE = (
    "<</Type/Font/Subtype/Type0/BaseFont/Gone/Encoding/Identity-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType2/BaseFont/Gone/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)"
    "/Supplement 0>>/FontDescriptor<</Type/FontDescriptor/FontName/Gone/Flags 6>>>>]>>"
)
THAI = "<</Type/Font/Subtype/TrueType/BaseFont/Gone/Encoding<</Differences[65/uni0E01/uni0E02]>>>>"
LATIN = "<</Type/Font/Subtype/TrueType/BaseFont/Gone/Encoding/WinAnsiEncoding>>"
FONTS = "/Font<</F 5 0 R>>"


def text(shown):
    return f"BT /F 12 Tf 50 700 Td {shown} ET"


def missing(path):
    with closing(open_source(path)) as source:
        return source.page(0).missing_fonts


@pytest.mark.parametrize(
    ("font", "shown", "lost"),
    [
        (COMPOSITE, "<900090019002> Tj", True),
        (COMPOSITE, "<9000> Tj 12 0 Td " * 30, True),
        (THAI, "(ABAB) Tj", True),
        (THAI, "(see ABAB, and so on) Tj", True),
        (COMPOSITE, "3 Tr <900090019002> Tj", False),
        (LATIN, r"(Caf\351 \223\234uvre\224 co\255op \200 5) Tj", False),
        (LATIN, "( ) Tj 0 -14 Td " * 30, False),
        (LATIN.replace("Gone", "Helvetica"), "(Plain words) Tj", False),
    ],
    ids=["line", "one by one", "Thai", "mixed", "OCR", "stand-in", "spaces", "standard"],
)
def test_an_unembedded_font_is_reported_only_if_letters_are_lost(tmp_path, font, shown, lost):
    assert missing(write_page(tmp_path / "a.pdf", text(shown), FONTS, [font])) == ("Gone",) * lost


def test_a_missing_font_inside_a_form_xobject_is_reported(tmp_path):
    entries = f"/Subtype/Form/BBox[0 0 595 842]/Resources<<{FONTS}>>"
    placed = stream(text("<900090019002> Tj").encode(), entries)
    path = write_page(tmp_path / "a.pdf", "/X Do", "/XObject<</X 6 0 R>>", [COMPOSITE, placed])
    assert missing(path) == ("Gone",)


def test_a_damaged_embedded_font_is_reported(tmp_path):
    font = COMPOSITE.replace("/Flags 6", "/Flags 6/FontFile2 6 0 R")
    path = write_page(tmp_path / "a.pdf", text("<900090019002> Tj"), FONTS, [font, stream(b"?")])
    assert missing(path) == ("Gone",)


def test_one_warning_covers_a_whole_document():
    line = str(FontWarning.of("a.pdf", dict.fromkeys(range(3, 900), ("Batang",))))
    assert line.startswith("a.pdf: text on pages 3, 4, 5, 6, 7 and 892 more ")
    assert "font Batang," in line


def test_the_library_warns_and_the_command_prints_one_line(tmp_path, paragraph):
    path = write_page(tmp_path / "a.pdf", text("<900090019002> Tj"), FONTS, [COMPOSITE])
    with pytest.warns(FontWarning, match=r"a\.pdf: text on page 1 .* font Gone"):
        index([path])
    (line,) = (line for line in paragraph("index", "a.pdf", "-o", "a.pack").err if "Gone" in line)
    assert line.startswith("paragraph: a.pdf: text on page 1 ")
