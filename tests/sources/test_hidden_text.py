"""A pack holds the words and links that are visible on the rendered page, and no others."""

import io
import tracemalloc
from contextlib import closing

import numpy as np
import pymupdf
import pytest
from PIL import Image, ImageFilter

from paragraph_py import index
from paragraph_py.content.hotspots import unpack_hotspots
from paragraph_py.content.words import join_words, unpack_words
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.pack import container
from paragraph_py.pack.store import DOCUMENTS
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.pdf.overlaps import COLOURS, colour_boxes, overlap_mask
from support.raw_pdfs import stream, write_page

LINE = "Write to ann.quayle@example.org by Friday"
FONT = (
    "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    "/J<</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/UniJIS-UCS2-H/DescendantFonts[<<"
    "/Subtype/CIDFontType0/BaseFont/Absent/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)>>"
    "/FontDescriptor<</FontName/Absent/Flags 6/Ascent 880/Descent -120>>>>]>>>>"
)
AREA = "45 495 260 17"  # that LINE takes
ADDRESS = "Rect[95 495 232 512]/A<</S/URI/URI(mailto:ann.quayle@example.org)>>"


def show(text=LINE, x=50, y=500, size=12, state=""):
    return f"q {state} BT /F {size} Tf {x} {y} Td ({text}) Tj ET Q\n"


def box(colour="0 g", area=AREA):
    return f"q {colour} {area} re f Q\n"


def image(grey):
    size = f"/Width {grey.shape[1]}/Height {grey.shape[0]}"
    return stream(grey.tobytes(), f"/Subtype/Image{size}/ColorSpace/DeviceGray/BitsPerComponent 8")


def photograph(blur):
    noise = np.random.default_rng(0).integers(0, 256, (150, 700), np.uint8)
    smooth = np.array(Image.fromarray(noise).filter(ImageFilter.GaussianBlur(blur)), float)
    return np.clip(128 + (smooth - 128) / smooth.std() * 50, 0, 255).astype(np.uint8)


def write(folder, content, annotations="", picture=None, rotate=0):
    form = f"/Subtype/Form/Resources<<{FONT}>>"
    more = [
        "<</Type/OCG/Name(Off)>>",
        "<</Type/OCG/Name(On)>>",
        stream(show().encode(), f"{form}/BBox[0 0 400 100]"),
        stream(show(x=10, y=10, size=6).encode(), f"{form}/BBox[0 0 400 100]/Matrix[2 0 0 2 0 0]"),
        image(photograph(2) if picture is None else picture),
        image(photograph(0.6)),
    ]
    resources = (
        f"{FONT}/Properties<</Off 5 0 R/On 6 0 R>>"
        "/XObject<</Cropped 7 0 R/Placed 8 0 R/Picture 9 0 R/Grain 10 0 R>>"
        "/ExtGState<</Clear<</ca 0>>/Half<</ca 0.4>>/Multiply<</BM/Multiply>>>>"
    )
    return write_page(
        folder / "page.pdf",
        show("Open daily", y=560) + content,
        resources,
        more,
        "0 0 420 595",
        f"/Rotate {rotate}/Annots[{annotations}]",
        "/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[5 0 R]>>>>",
    )


def read(path, text=True):
    """Return the text after the heading, and the links' addresses."""
    with closing(open_source(path)) as source:
        size, content = source.page(0).size, page_content(source, 0, text=text)
    words = unpack_words(content.get("text", b""))
    links = unpack_hotspots(content.get("hotspots", b""), size).links
    assert words[:2] == ["Open", "daily"] * text
    return join_words(words, range(2, len(words))), [link.actions[0]["href"] for link in links]


PICTURE, GRAIN = (f"q 350 0 0 75 30 470 cm /{name} Do Q\n" for name in ("Picture", "Grain"))
PLACED = "q 1 0 0 1 30 480 cm /Placed Do Q\n"
WATERMARK = "q /Half gs 0.5 g BT /F 90 Tf .8 .6 -.6 .8 80 380 Tm (DRAFT) Tj ET Q\n"
HIDDEN = {
    "black box": show() + box(),
    "white box": show() + box("1 g"),
    "box that leaves the tails": show() + box(area="45 500 260 12"),
    "bar that leaves both ends": show() + box(area="45 500.4 260 6.6"),
    "black on black": box() + show(),
    "white on white": show(state="1 g"),
    "nearly white": show(state="0.99 g"),
    "blue on blue": box("0 0 1 rg") + show(state="0 0 1 rg"),
    "picture": show() + PICTURE,
    "grainy picture": show() + GRAIN,
    "clear": show(state="/Clear gs"),
    "unpainted": show(state="3 Tr"),
    "unpainted on a picture": PICTURE + show(state="3 Tr"),
    "unpainted on a grainy picture": GRAIN + show(state="3 Tr"),
    "layer": f"/OC/Off BDC {show()} EMC",
    "clip": show(state="0 0 400 100 re W n"),
    "form's box": "/Cropped Do",
    "in a form": PLACED + box(),
    "off the page": show(x=430),
    "too small for ink": show(size=0.01),
    "drawn twice": show() + show() + box(),
    "drawn twice, apart": show() + show(x=50.3) + box(),
    "hatching": show() + box("1 g") + "".join(box(area=f"{x} 498 1 11") for x in range(45, 305, 3)),
    "marker pen": show() + "q 1 J 12 w 48 503 m 170 504 l 300 502 l S Q",
    "ruled box": show() + box("1 g") + box(area="45 503 260 1"),
}
VISIBLE = {
    "plain": show(),
    "light on dark": box() + show(state="1 g"),
    "pale": show(state="0.93 g"),
    "yellow": show(state="1 1 0 rg"),
    "as light as its ground": box("0 0.51 0 rg") + show(state="1 0 0 rg"),
    "highlighted": show() + box("/Multiply gs 1 1 0 rg"),
    "under a tint": show() + box("/Half gs 0 g"),
    "on a picture": PICTURE + show(state="1 g"),
    "tiny": show(size=2),
    "struck through": show() + box(area="45 502.5 260 1.5"),
    "outlined": show(state="1 Tr 0.3 w"),
    "layer": f"/OC/On BDC {show()} EMC",
    "in a form": PLACED,
    "drawn twice": show() * 2,
    "with a shadow": show(x=50.5, y=499.5, state="0.6 g") + show(),
    "drawn again over a cover": show() + box("0.9 g") + show(),
    "drawn in two clips": "".join(show(state=f"{x} 0 150 600 re W n") for x in (0, 150)),
    "given as other text": f"/Span<</ActualText({LINE})>>BDC {show(LINE.upper())} EMC",
    "as a clip": f"q BT 7 Tr /F 12 Tf 50 500 Td ({LINE}) Tj ET {box('0 0 1 rg')} Q",
    "letter by letter": f"BT /F 12 Tf 50 500 Td {''.join(f'({c}) Tj' for c in LINE)} ET",
}


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("case", HIDDEN)
def test_hidden_words_and_their_addresses_are_not_kept(tmp_path, case, rotate):
    assert read(write(tmp_path, HIDDEN[case], rotate=rotate)) == ("", [])


@pytest.mark.parametrize("rotate", [0, 270])
@pytest.mark.parametrize("case", VISIBLE)
def test_visible_words_are_kept(tmp_path, case, rotate):
    expected = LINE, ["mailto:ann.quayle@example.org"]
    assert read(write(tmp_path, VISIBLE[case], rotate=rotate)) == expected


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(
    ("around", "expected"),
    [
        ("{}", "朝の港に船が着く"),
        ("q 1.5 0 0 1.5 -25 -250 cm {} Q" + WATERMARK, "朝の港に船が着く\nDRAFT"),
        ("{}" + box("1 g", "98 495 60 17"), "朝の港に"),
        ("{}" + PICTURE, ""),
        ("/OC/Off BDC {} EMC", ""),
        ("1 g {}", ""),
    ],
    ids=["plain", "under a watermark", "white box", "picture", "layer", "white"],
)
def test_text_in_a_missing_font_is_kept_where_it_would_show(tmp_path, around, expected, rotate):
    run = f"BT /J 12 Tf 50 500 Td <{'朝の港に船が着く'.encode('utf-16-be').hex()}> Tj ET\n"
    assert read(write(tmp_path, around.format(run), rotate=rotate))[0] == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (show() + box(area="94 495 138 17"), "Write to by Friday"),
        (show() + box(area="94 495 23 17"), "Write to quayle@example.org by Friday"),
        (show() + box() + show("REDACTED", 120, state="1 g"), "REDACTED"),
        (
            show() + box("1 g") + show("Nothing is known of this matter"),
            "Nothing is known of this matter",
        ),
        (show("Price 140") + box("1 g") + show("Price 180"), "Price 180"),
        (show(state="3 Tr") + show("Nothing is known of it"), "Nothing is known of it"),
        (show("Card 4111222233334444") + box(area="78 495 80.7 17"), "Card"),
        (show("PIN:73914862") + box(area="73.5 495 80 17"), "PIN:"),
        (show() + box() + WATERMARK, "DRAFT"),
        (show("Seen through it") + WATERMARK, "Seen through it\nDRAFT"),
    ],
    ids=range(10),
)
def test_only_the_hidden_part_of_a_line_is_dropped(tmp_path, content, expected):
    assert read(write(tmp_path, content)) == (expected, [])


@pytest.mark.parametrize(
    "cover",
    [
        "/Subtype/Square/Rect[45 495 305 512]/IC[0 0 0]/C[0 0 0]",
        "/Subtype/Highlight/Rect[45 495 305 512]/C[0]/QuadPoints[45 512 305 512 45 495 305 495]",
    ],
)
@pytest.mark.parametrize("text", [True, False])
def test_an_annotation_hides_words_and_the_link_on_them(tmp_path, cover, text):
    path = write(tmp_path, show(), f"<</Subtype/Link/{ADDRESS}>><<{cover}>>")
    assert read(path, text) == ("", [])


def test_a_redacted_addresses_link_is_dropped_even_under_a_label(tmp_path):
    content = show() + box() + show("REDACTED", 120, state="1 g")
    assert read(write(tmp_path, content, f"<</Subtype/Link/{ADDRESS}>>")) == ("REDACTED", [])


@pytest.mark.parametrize(
    ("content", "count"),
    [
        (show("the witness's own home page", 96) + box() + WATERMARK, 0),
        (show("the witness's own home page", 96) + box() + show("(b)(6)", 140, state="1 g"), 0),
        (show("An old label", 120) + box("1 g") + show("Write to us at any time you like", 96), 1),
        (show("Write to us", 96) + box("1 g") + show("Write to us", 96), 1),
    ],
    ids=["watermark", "label", "new words", "same words"],
)
def test_a_link_is_dropped_if_hidden_words_fit_it_better_than_visible_ones(
    tmp_path, content, count
):
    assert len(read(write(tmp_path, content, f"<</Subtype/Link/{ADDRESS}>>"))[1]) == count


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ("/F 2", 0),
        ("/F 32", 0),
        ("/F 4", 1),
        ("/OC 5 0 R", 0),
        ("/OC 6 0 R/Contents(a \\) >> (b) /OC 5 0 R)", 1),
        ("/OC<</Type/OCMD/OCGs 5 0 R>>", 0),
        ("/OC<</Type/OCMD/OCGs[5 0 R 6 0 R]>>", 1),
        ("/OC<</Type/OCMD/OCGs[5 0 R 6 0 R]/P/AllOn>>", 0),
        ("/OC<</Type/OCMD/VE[/And 6 0 R[/Not 5 0 R]]>>", 1),
        ("/OC<</Type/OCMD/VE[/Or 5 0 R[/Not 6 0 R]]>>", 0),
    ],
)
def test_a_hidden_link_is_not_kept(tmp_path, keys, count):
    assert len(read(write(tmp_path, "", f"<</Subtype/Link{keys}/{ADDRESS}>>"))[1]) == count


@pytest.mark.parametrize("password", [None, "sesame"])
def test_only_the_link_whose_optional_content_is_on_is_kept(tmp_path, password):
    with pymupdf.open() as pdf:
        layers = {"fr": pdf.add_ocg("Links", on=False), "en": pdf.add_ocg("Links")}
        for order in (["fr", "en"], ["en", "fr"]):
            page = pdf.new_page()
            for name in order:
                link = {"kind": pymupdf.LINK_URI, "uri": f"https://example.org/{name}"}
                page.insert_link(link | {"from": pymupdf.Rect(50, 50, 200, 70)})
            for name, (number, *_) in zip(order, page.annot_xrefs()):
                pdf.xref_set_key(number, "OC", f"{layers[name]} 0 R")
        lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
        pdf.save(tmp_path / "both.pdf", use_objstms=True, **lock)
    with closing(open_source(tmp_path / "both.pdf", password)) as source:
        for number in range(2):
            packed = page_content(source, number, text=True)["hotspots"]
            [link] = unpack_hotspots(packed, (595, 842)).links
            assert link.actions[0]["href"] == "https://example.org/en"


LINES = [LINE, "The ferry leaves at 9 - or a little later", "if the tide is low in the harbour"]
SCAN = "q 420 0 0 595 0 0 cm /Picture Do Q\n"


def typeset(lines, **options):
    return "".join(show(line, y=500 - 14 * n, **options) for n, line in enumerate(lines))


def scan_of(folder, content):
    """A dim, grainy, slightly skewed JPEG of a page."""
    with pymupdf.open(write(folder, box("1 g", "0 540 420 55") + content)) as pdf:
        drawn = pdf[0].get_pixmap(dpi=150, colorspace="gray").pil_image()
    grey = 70 + 0.6 * np.array(drawn.rotate(0.2, Image.Resampling.BILINEAR, fillcolor=255))
    grey += np.random.default_rng(0).normal(0, 5, grey.shape)
    Image.fromarray(grey.astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=50)
    return np.array(Image.open(file))


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(
    "layer",
    [
        SCAN + typeset(LINES, state="3 Tr"),
        SCAN + typeset(LINES, state="3 Tr 97 Tz 1 0 0 1 2 1.5 cm"),
        SCAN + typeset(LINES, state="/Clear gs"),
        typeset(LINES) + SCAN,
    ],
    ids=["unpainted", "misplaced", "clear", "under the scan"],
)
def test_ocr_text_is_kept_only_where_the_scan_shows_its_print(tmp_path, layer, rotate):
    def text_over(printed, cover=""):
        content = f"q 0 0 420 540 re W n {layer} Q {cover}"
        return read(write(tmp_path, content, "", scan_of(tmp_path, printed), rotate))[0]

    black, whole = box(area="94 497 138 13"), "\n".join(LINES)
    redacted = whole.replace("ann.quayle@example.org ", "")
    assert text_over(typeset(LINES)) == whole
    assert text_over(typeset(LINES), black) == redacted
    assert text_over(typeset(LINES) + black) == redacted
    assert text_over(typeset(["", *LINES[1:]])) == "\n".join(LINES[1:])


@pytest.mark.parametrize("scanned", [False, True])
def test_a_tight_box_over_a_short_word_is_not_mistaken_for_its_print(tmp_path, scanned):
    line = "The ward is 42 and the grade is B this year"
    covers = box(area="114 497 12.4 13") + box(area="221 497 7 13")
    layer = SCAN + show(line, state="3 Tr") if scanned else show(line)
    content = f"q 0 0 420 540 re W n {layer} Q {covers}"
    path = write(tmp_path, content, "", scan_of(tmp_path, show(line)))
    assert read(path)[0] == "The ward is and the grade is this year"


def test_transparent_text_over_its_own_outlines_is_kept(tmp_path):
    """Browsers print a bold that the font lacks like this."""
    outlined = show("TOTAL DUE BY DATE") + box("1 g", "0 540 420 55")
    with pymupdf.open(write(tmp_path, outlined)) as pdf:
        drawing = pymupdf.open("svg", pdf[0].get_svg_image().encode())
    with drawing, pymupdf.open("pdf", drawing.convert_to_pdf()) as pdf:
        pdf[0].insert_text((50, 35), "Open daily", fontsize=12)
        pdf[0].insert_text((50, 95), "TOTAL DUE BY DATE", fontsize=12, fill_opacity=0)
        pdf.save(tmp_path / "outlined.pdf")
    assert read(tmp_path / "outlined.pdf")[0] == "TOTAL DUE BY DATE"


def test_text_under_an_image_of_other_text_is_not_taken_for_ocr(tmp_path):
    other = ["Nothing at all is known about this matter here", *reversed(LINES[1:])]
    content = f"q 0 0 420 540 re W n {typeset(LINES)}{SCAN} Q"
    assert read(write(tmp_path, content, "", scan_of(tmp_path, typeset(other)))) == ("", [])


def test_rasterised_overlaps_agree_with_comparing_every_pair(rng):
    corners = rng.uniform(0, 200, (80, 2))
    boxes = np.hstack([corners, corners + rng.uniform(0, 30, (80, 2))])
    starts = np.maximum(corners[:, None], corners)
    stops = np.minimum(boxes[:, None, 2:], boxes[:, 2:])
    pairs = np.triu((stops - starts > 2).all(axis=2), 1)
    x, y = ((starts + stops)[pairs] / 2).astype(int).T
    assert overlap_mask(boxes, (230, 230))[y, x].all()
    colours = colour_boxes(boxes, (230, 230))
    assert colours.max() < COLOURS - 1
    assert np.diff(colours[np.argwhere(pairs)]).all()
    assert not overlap_mask(boxes[colours == 0], (230, 230)).any()


def test_a_scatter_plot_of_glyphs_takes_little_memory(tmp_path, rng):
    dots = "".join(show("o", *place) for place in rng.normal(200, 2, (3000, 2)).round(2))
    path = write(tmp_path, show() + dots)
    tracemalloc.start()
    try:
        assert read(path)[0].startswith(LINE)
        assert tracemalloc.get_traced_memory()[1] < 40e6  # its pairs alone would take 70 MB
    finally:
        tracemalloc.stop()


def test_adding_reindexes_a_document_from_an_indexer_that_kept_hidden_words(tmp_path, paragraph):
    path, pack = write(tmp_path, show() + box()), tmp_path / "a.pack"
    store = index(path).store
    record = {k: v for k, v in vars(store.documents[0]).items() if k != "reading"}
    container.write(pack, store.sections | {DOCUMENTS: container.pack_json([record])})
    assert "1 replaced" in paragraph("index", path, "-o", pack, "--add").err[0]
    assert "1 unchanged" in paragraph("index", path, "-o", pack, "--add").err[0]
