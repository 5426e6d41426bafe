"""Assembling glyphs into words and lines, in any script and at any rotation."""

import math

import pymupdf
import pytest

from paragraph_py.sources.text.decoding import text_of_glyph_name
from support.raw_pdfs import stream
from support.typesetting import (
    FONTS,
    hrefs,
    lines,
    one_by_one,
    read,
    show,
    span,
    text_of,
    width,
    write,
)

PROSE = "The ferry leaves the old harbour at nine unless the tide is low"


def text(folder, content, *arguments, **options):
    return text_of(read(write(folder, content, *arguments, **options))[0])


def kerned(*parts, name="F"):
    items = "".join(f"<{p.encode('cp1252').hex()}>" if type(p) is str else f" {p} " for p in parts)
    return f"BT /{name} 12 Tf 50 500 Td [{items}] TJ ET\n"


def rotated(degrees, content):
    """Rotate content about (50, 500), and move that point to (200, 300)."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return (
        f"q {cos:.5f} {sin:.5f} {-sin:.5f} {cos:.5f} 200 300 cm 1 0 0 1 -50 -500 cm {content} Q\n"
    )


def stacked(columns, step=1):
    """Upright glyphs that are placed one by one, as browsers and LibreOffice set columns."""
    return "".join(
        show(letter, 300 - 20 * n, 500 - 12 * step * row, name="H")
        for n, column in enumerate(columns)
        for row, letter in enumerate(column)
    )


def tex_tracked(heading, tracking):
    """Return a letter-spaced heading as TeX sets it, with no space glyphs."""
    gaps = [[c, -1000 * tracking] if c != " " else [-330] for c in heading]
    return kerned(*(part for gap in gaps for part in gap))


ANSWER = show("Grey Petrel", 2, 5)
STRIKES = [(0, 0), (0.3, 0), (0, 0.3), (0.3, 0.3)]
COLUMNS = ["朝の港に船が着く", "昼には風が止む", "夜は星が見える"]
FULL = "古い港は昔の人々の手で何度も再建され"
TYPESET = {
    "struck four times": (
        "".join(show("All fill", 50 + x, 500 + y) for x, y in STRIKES),
        "All fill",
    ),
    "shadow": (one_by_one("All fill", 51.5, 498.5) + one_by_one("All fill"), "All fill"),
    "each letter twice": (
        "".join(
            show(c, 50 + width("Hill 11"[:n]) + x)
            for n, c in enumerate("Hill 11")
            for x in (0, 0.4)
        ),
        "Hill 11",
    ),
    "a word struck again later": (
        lines("a bold word", "and more") + show("bold", 50.3 + width("a ")),
        "a bold word\nand more",
    ),
    "narrow letters": (show("illicit 1111 ...", state="60 Tz -0.3 Tc"), "illicit 1111 ..."),
    "tracked by runs": (one_by_one("A HARBOUR NOTE 2031", tracking=0.2), "A HARBOUR NOTE 2031"),
    "tracked widely": (one_by_one("OLD QUAY", tracking=0.8), "OLD QUAY"),
    "tracked by Tc": (show("HARBOUR NOTES", state="4 Tc"), "HARBOUR NOTES"),
    "one word tracked by Tc": (show("CONTENTS", state="6 Tc"), "CONTENTS"),
    "tracked by TeX": (tex_tracked("HARBOUR NOTES", 0.35), "HARBOUR NOTES"),
    "one word tracked by TeX": (tex_tracked("CONTENTS", 0.2), "CONTENTS"),
    "single letters": (show("x y z a I"), "x y z a I"),
    "TeX's single letters": (kerned("x", -333, "z", -333, "y", -333, "a"), "x z y a"),
    "TeX's figures": (kerned("1", -250, "7", -250, "3", -250, "2"), "1 7 3 2"),
    "TeX's italics": (
        kerned("of", -220, "fjord", -220, "if", -220, "joy", name="I"),
        "of fjord if joy",
    ),
    "accents": (
        kerned("caf", -111, "´", 444, "e", -300, "M", -111, "¨", 444, "uhle"),
        "café Mühle",
    ),
    "cedilla": (kerned("gar", -83, "¸", 416, "con"), "garçon"),
    "accent on a capital": (show("´", 52, 503) + show("Ecole"), "École"),
    "accent after its letter": (kerned("sen", 444, "˜", -111, "or"), "señor"),
    "accents as characters": (show("x^2 ~a `ls` don´t"), "x^2 ~a `ls` don´t"),
    "raised and lowered": (
        show("H")
        + show("2", 58.7, 497, 8)
        + show("O at 5 m", 63.2)
        + show("2", 110, 505, 8)
        + show("each", 118),
        "H2O at 5 m2 each",
    ),
    "raised above lowered": (
        show("x") + show("2", 56, 505, 8) + show("i", 56, 497, 8) + show("is", 65),
        "x2i is",
    ),
    "subtitle": (show("1", size=30) + show("one", y=485, size=9), "1\none"),
    "drawn from the right": (show("12", 300) + show("Chapter"), "Chapter 12"),
    "hyphens": (
        lines("an exam-", "ple of the 19-", "year NATO-", "led guarda-", "-chuva"),
        "an example of the 19-year NATO-led guarda-chuva",
    ),
    "compounds": (lines("a well-", "kept ann-", "lee@x.org"), "a well-kept ann-lee@x.org"),
    "no hyphenation": (lines("pre-", "and post-war -", "so"), "pre-\nand post-war -\nso"),
    "hyphen before a page number": (show("an exam-") + show("12", 200, 40), "an exam-\n12"),
    "hyphen before a column": (
        lines("one", "exam-") + lines("ple", "more", x=250),
        "one\nexample\nmore",
    ),
    "hyphen in a span": (show("Zu") + span("\xad", show("-", 64)) + show("Cker", y=486), "ZuCker"),
    "span over lines": (span("example", lines("exam-", "ple")), "example"),
    "vertical font": (
        "".join(show(column, 300 - 20 * n, name="V") for n, column in enumerate(COLUMNS)),
        "\n".join(COLUMNS),
    ),
    "stacked glyphs": (stacked(COLUMNS), "\n".join(COLUMNS)),
    "stacked widely": (stacked(COLUMNS, 1.4), "\n".join(COLUMNS)),
    "separate lines": (lines(*COLUMNS, name="H"), "\n".join(COLUMNS)),
    "verse": (lines(*["白日依山尽黄河"] * 4, name="H"), "\n".join(["白日依山尽黄河"] * 4)),
    "wrapped lines": (
        lines(FULL, FULL, FULL, "ました", FULL, name="H"),
        f"{FULL * 3}ました\n{FULL}",
    ),
    "justified ideographs": (show("古い港は", name="H", state="3 Tc"), "古い港は"),
}


@pytest.mark.parametrize("case", TYPESET)
def test_words_are_read_as_they_were_typed(tmp_path, case):
    content, expected = TYPESET[case]
    for page in ("", "/Rotate 90/CropBox[20 20 400 560]"):
        assert text(tmp_path, content, page=page) == expected


@pytest.mark.parametrize("degrees", [30, 90, 180, 225, 270])
@pytest.mark.parametrize("setting", [show, one_by_one])
def test_a_rotated_label_reads_like_an_upright_one(tmp_path, degrees, setting):
    label = setting("Depth in fath-") + setting("oms of water", y=486)
    content = show(PROSE, y=560) + rotated(degrees, label) + show(PROSE, y=40)
    assert text(tmp_path, content) == f"{PROSE}\nDepth in fathoms of water\n{PROSE}"


def test_a_label_follows_a_curve(tmp_path):
    content = "q 1 0 0 1 100 300 cm "
    for letter in "River Tamar":
        content += f"{show(letter, 0, 0)} 0.99 0.14 -0.14 0.99 {width(letter)} 0 cm "
    assert text(tmp_path, content + "Q") == "River Tamar"


def test_the_covered_end_of_a_rotated_word_is_dropped(tmp_path):
    content = show(PROSE, y=560) + rotated(90, show("PIN:73914862") + "73.5 495 80 17 re f")
    assert text(tmp_path, content) == f"{PROSE}\nPIN:"


@pytest.mark.parametrize("hyphen", "\xad\u2010\u2212\xac\u2e17\u058a")
def test_every_kind_of_hyphen_joins_a_word(tmp_path, hyphen):
    content = lines("an exam-", "ple", name="G")
    assert text(tmp_path, content, {"-": hyphen}) == "an example"


def test_a_compounds_own_hyphen_stays(tmp_path):
    assert text(tmp_path, lines("x-", "ray", name="G"), {"-": "\u2011"}) == "x\u2011ray"
    assert text(tmp_path, show("x-ray", name="G"), {"-": "\xad"}) == "x-ray"


def test_a_span_is_one_syllable_however_its_glyphs_lie(tmp_path):
    """The vowel is drawn first and lies to the left; a mark lies above, and comes last."""
    first = (
        span("कि", one_by_one("ik"))
        + span("ता", one_by_one("ta", 58.7))
        + show("b", 68.7, name="G")
    )
    second = span("รื", show("e", 80) + show("-", 80.5, 506)) + show("o", 86.7, name="G")
    assert text(tmp_path, first + second, {"b": "ब", "o": "อ"}) == "किताब รือ"


def test_a_vowel_that_is_drawn_first_is_read_after_its_consonant(tmp_path):
    meanings = dict(zip("iktabsvr", "िकताबस्थ"))
    assert text(tmp_path, show("iktab isvrit", name="G"), meanings) == "किताब स्थिति"


def test_a_lines_runs_may_be_drawn_font_by_font(tmp_path):
    content = kerned("say ", -355, "no", -355, " twice") + show('"', 72) + show('"', 89.6)
    assert text(tmp_path, content) == 'say "no" twice'


def test_a_covered_span_is_not_kept(tmp_path):
    secret = span("कि", one_by_one("ik", 150)) + span("the key", one_by_one("THE KEY", 200))
    assert text(tmp_path, show("Open") + secret + "140 495 200 17 re f") == "Open"


@pytest.mark.parametrize("order", [list, reversed])
def test_arabic_is_read_in_whichever_order_it_is_drawn(tmp_path, order):
    """Lam and alef share a glyph; a vowel lies apart; a space takes no room."""
    meanings = {"k": "ک", "y": "ی", "m": "م", "b": "لا", "s": "س", "-": "\u064e", "d": "في"}
    places = [("1", 50), ("2", 56.7), ("d", 68), ("m", 80), ("b", 90), ("-", 97.5), ("s", 96.7)]
    places += [("k", 108), (" ", 114), ("y", 114)]
    runs = [show(c, x, 506 if c == "-" else 500, name="G") for c, x in order(places)]
    assert text(tmp_path, "".join(runs), meanings) == "ی\u200cک س\u064eلام في 12"


@pytest.mark.parametrize(
    ("direction", "sentence"),
    [("rtl", "הַסִּירָה הַקְּטַנָּה שָׁטָה"), ("ltr", "Старый порт Ελλάδα"), ("ltr", "오래된 항구 1821")],
)
def test_scripts_typeset_by_mupdf_keep_their_words(tmp_path, direction, sentence):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_htmlbox((50, 50, 550, 200), f'<p dir="{direction}">{sentence}</p>')
        pdf.save(tmp_path / "script.pdf")
    found = text_of(read(tmp_path / "script.pdf")[0])
    assert [sorted(word) for word in found.split()] == [sorted(word) for word in sentence.split()]


def test_hebrew_is_reordered_in_a_paragraph_whose_direction_was_not_set(tmp_path):
    assert text(tmp_path, show("dc ba.", name="G"), dict(zip("abcd", "אבגד"))) == "אב גד."


def test_glyphs_are_decoded_from_their_names(tmp_path):
    names = "/Encoding<</Differences[1/f_f_i/T_h.alt/uni00740074]>>"
    assert text(tmp_path, show("\2e o\1ce le\3er", name="G"), entries=names) == "The office letter"
    assert [*map(text_of_glyph_name, ["g12", "cid3", "uniD800", "f_x1", ""])] == [""] * 5


def bitmap_font(prefix):
    """A Type 3 font whose glyphs are boxes that are named by their codes, a hundred units wide."""
    names = [f"/{prefix}{code}" for code in range(128)]
    return (
        "/Subtype/Type3/FontBBox[0 0 100 140]/FontMatrix[0.05 0 0 0.05 0 0]/FirstChar 0"
        f"/LastChar 127/Widths[{' 100' * 128}]/Encoding<</Differences[0{''.join(names)}]>>"
        f"/CharProcs<<{''.join(f'{name} 6 0 R' for name in names)}>>"
    )


def in_bitmaps(folder, prefix, words):
    items = " -3000 ".join(f"<{word.encode().hex()}>" for word in words)
    glyph = stream(b"100 0 10 0 90 140 d1 10 0 80 140 re f")
    content = f"BT /G 1 Tf 20 500 Td [{items}] TJ ET"
    return text(folder, content, entries=bitmap_font(prefix), more=[glyph])


@pytest.mark.parametrize("prefix", ["a", "x"])
def test_a_fonts_raw_codes_are_kept_only_if_they_read_as_text(tmp_path, prefix):
    assert in_bitmaps(tmp_path, prefix, [*PROSE.split(), "o\x0ece"]) == f"{PROSE} office"
    glyph_numbers = ["".join(chr(ord(c) - 29) for c in word) for word in PROSE.split()]
    assert in_bitmaps(tmp_path, prefix, glyph_numbers) == ""


LETTERS = list(dict.fromkeys(PROSE.replace(" ", "")))


@pytest.mark.parametrize("first", [0xE000, 1, 0x21, 0xE0], ids=hex)
def test_a_font_that_maps_to_junk_gives_no_words(tmp_path, first):
    meanings = {letter: chr(first + n) for n, letter in enumerate(LETTERS)}
    content = show("Page 7", y=40) + lines(PROSE, PROSE, name="G")
    assert text(tmp_path, content, meanings) == "Page 7"


@pytest.mark.parametrize(
    "line", ["if (!a && b) { *p = \"#%d\"; } else { $x = 'y' * 2; }", "é à ù ç 12.5% $4 & £3 #1"]
)
def test_symbols_are_not_mistaken_for_junk(tmp_path, line):
    assert text(tmp_path, lines(line, line, line)) == "\n".join([line] * 3)


def field(keys="/F 4", rect="130 495 300 515", appearance=6):
    appearance_key = f"/AP<</N {appearance} 0 R>>" * bool(appearance)
    entries = f"/T(boat)/V(Grey Petrel)/DA(/F 12 Tf 0 g)/Rect[{rect}]{keys}{appearance_key}"
    return f"<</Subtype/Widget/FT/Tx{entries}>>"


def form(folder, annotations, appearance=ANSWER, page="", under=""):
    entries = f"/Subtype/Form/BBox[0 0 170 20]/Resources<</Font<<{FONTS}>>>>"
    more = [stream(appearance.encode(), entries), "<</Type/OCG/Name(Off)>>", annotations[0]]
    content = under + show("Boat name") + show("Berth", 320) + show("Signed", y=470)
    page += f"/Annots[8 0 R{''.join(annotations[1:])}]"
    catalogue = (
        f"/AcroForm<</Fields[8 0 R]/DR<</Font<<{FONTS}>>>>>>"
        "/OCProperties<</OCGs[7 0 R]/D<</OFF[7 0 R]>>>>"
    )
    return read(write(folder, content, page=page, catalogue=catalogue, more=more))


@pytest.mark.parametrize("page", ["", "/Rotate 270/CropBox[20 30 400 560]"])
@pytest.mark.parametrize(
    "annotation",
    [field(), field(appearance=0), "<</Subtype/FreeText/Rect[130 495 300 515]/AP<</N 6 0 R>>>>"],
    ids=["field", "field with no appearance", "typewriter"],
)
def test_form_text_follows_its_label(tmp_path, annotation, page):
    words, _ = form(tmp_path, [annotation], page=page)
    assert text_of(words) == "Boat name Grey Petrel Berth\nSigned"
    assert [word.line for word in words] == [0] * 5 + [1]


def test_form_text_under_its_label_is_a_line_and_may_be_an_address(tmp_path):
    words, links = form(tmp_path, [field(rect="50 440 220 460")], show("ann@example.org", 2, 5))
    assert text_of(words) == "Boat name Berth\nSigned\nann@example.org"
    assert hrefs(links) == ["mailto:ann@example.org"]


@pytest.mark.parametrize(
    ("annotations", "options"),
    [
        ([field(keys="/F 2")], {}),
        ([field(keys="/F 32")], {}),
        ([field(keys="/OC 7 0 R")], {}),
        ([field(), "<</Subtype/Square/Rect[125 490 305 520]/IC[0 0 0]/C[0 0 0]>>"], {}),
        ([field()], {"appearance": show("Grey Petrel", 2, 5, state="1 g")}),
        ([field()], {"appearance": show("Grey Petrel", 2, 5, state="3 Tr")}),
        ([field()], {"appearance": show("Grey Petrel", 2, 45)}),
        ([field()], {"appearance": ""}),
        ([field()], {"under": "125 490 180 30 re f "}),
        ([field(rect="430 495 600 515")], {}),
    ],
)
def test_invisible_form_text_is_dropped(tmp_path, annotations, options):
    assert text_of(form(tmp_path, annotations, **options)[0]) == "Boat name Berth\nSigned"


def test_a_password_is_not_kept(tmp_path):
    assert "Petrel" not in text_of(form(tmp_path, [field(keys="/Ff 8192", appearance=0)])[0])


def test_randomly_placed_glyphs_give_well_formed_words(tmp_path, rng):
    meanings = dict(zip("abcdef", ["א", "\u05b8", "朝", "\u0301", "لا", "\xad"]))
    for _ in range(25):
        content = ""
        for _ in range(rng.integers(1, 40)):
            letters = "".join(rng.choice([*"abcdefxy -´@."], rng.integers(1, 5)))
            run = show(letters, *rng.normal((50, 500), 12), rng.choice([0, -9, 12, 12]), "G")
            run = span(rng.choice([" ", "a b", "朝", "\xad"]), run) if rng.random() < 0.2 else run
            content += rotated(rng.choice([0, 0, 0, 90, 33]), run)
        words = read(write(tmp_path, content, meanings))[0]
        assert all(word and word.split() == [word] for word in words)
        assert [word.line for word in words] == sorted(word.line for word in words)
