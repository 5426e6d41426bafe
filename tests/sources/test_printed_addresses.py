"""A printed address becomes a link to exactly that address, or no link at all."""

import pytest

from support.typesetting import hrefs, lines, one_by_one, read, show, width, write

LONG = "and a line that is a good deal longer than any of the others here"


def links(folder, content, *arguments, **options):
    return hrefs(read(write(folder, content, *arguments, **options))[1])


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Write to harbour-", "office@example.org soon"], "mailto:harbour-office@example.org"),
        (["Ask ann_", "quayle@example.org soon"], "mailto:ann_quayle@example.org"),
        (["Ask pilot@", "example.net for a berth"], "mailto:pilot@example.net"),
        (["Ask pilot@example.", "net for a berth"], "mailto:pilot@example.net"),
        (["Ask pilot@mail.example.", "net for a berth"], "mailto:pilot@mail.example.net"),
        (["Ask pilot@example.co.", "uk for a berth"], "mailto:pilot@example.co.uk"),
        (["Ask pilot@mail.example", ".org for a berth"], "mailto:pilot@mail.example.org"),
        (["Ask pilot@old-", "harbour.org now"], "mailto:pilot@old-harbour.org"),
        (["Ask pilot@example.net.", "Then wait"], "mailto:pilot@example.net"),
        (["Ask o'neil@example.net"], "mailto:o'neil@example.net"),
        (["E-mail:", "pilot@example.net"], "mailto:pilot@example.net"),
        ([LONG, "Ask us.", "pilot@example.net"], "mailto:pilot@example.net"),
        (["Write with any questions to ann.", "quayle@example.org soon"], None),
        (["Write with any questions to ann", "@example.org soon"], None),
        (["Write with any questions to ann", ".quayle@example.org soon"], None),
        (["Ask pilot@", "The end"], None),
        (["Ask josé@example.org"], None),
        (["See the old-", "harbour.org today"], "https://old-harbour.org"),
        (["See www.", "example.org today"], "https://www.example.org"),
        (["See www.example.org", "/tides today"], "https://www.example.org/tides"),
        (["See www.example.org", "2031 was wet"], "https://www.example.org"),
        (["See www.example.de", "12/05/2031 was wet"], "https://www.example.de"),
        (["See www.example.org/a", "12/05/2031"], "https://www.example.org/a"),
        (["See www.example.org/a?b=", "12 today"], "https://www.example.org/a?b=12"),
        (["www.ex.org/", "tides/in/may/", "d.html now"], "https://www.ex.org/tides/in/may/d.html"),
        (["See www.exam", "ple.org today"], "https://www.example.org"),
        (["See www.example.co", "m today"], None),
        (["See www.example.org/news/", "2031 for more"], None),
        (["See www.example.org/news/", "today."], None),
        (["See www.example.org/abcdefgh", "ijkl"], None),
        (["somebodywithalongna", "me@example.org"], None),
        (["To somebodywithal", "ongname@exampl", "e.org now"], None),
        (["See (www.example.org/a).", "b/c is next"], "https://www.example.org/a"),
        (["See www.example.org/old-"], None),
        (["See www.example.org/very/lo..."], None),
        (["A pa-", "ge of pro-", "se at www.exam-", "ple.org today"], None),
    ],
)
def test_an_address_is_linked_whole_or_not_at_all(tmp_path, texts, expected):
    assert links(tmp_path, lines(*texts)) == [expected] * bool(expected)


def test_a_list_of_addresses_is_not_run_together(tmp_path):
    listed = ["www.example.org/a/", "example.net/b", "ann@example.org", "bob@example.org"]
    expected = [("mailto:" if "@" in each else "https://") + each for each in listed]
    assert links(tmp_path, lines(*listed)) == expected


LEFT, RIGHT = ["See https://example.org/", "tides/may.html now"], ["The other column", "goes on"]


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(
    "content",
    [
        lines(*LEFT) + lines(*RIGHT, x=250),
        "".join(show(a, y=y) + show(b, 250, y) for a, b, y in zip(LEFT, RIGHT, (500, 486))),
        "".join(show(b, y=y) + show(a, 250, y) for a, b, y in zip(LEFT, RIGHT, (500, 486))),
        lines(RIGHT[0], LEFT[0]) + lines(LEFT[1], RIGHT[1], x=250),
        one_by_one(LEFT[0]) + one_by_one(LEFT[1], y=486),
    ],
    ids=["by columns", "by rows", "on the right", "into the next column", "letter by letter"],
)
def test_an_address_continues_in_its_own_column(tmp_path, content, rotate):
    found = links(tmp_path, content, page=f"/Rotate {rotate}")
    assert found == ["https://example.org/tides/may.html"]


def test_an_address_that_ends_a_justified_line_needs_its_continuation(tmp_path):
    stretched = show("or", y=486) + show(LEFT[0], 50 + width(LONG) - width(LEFT[0]), 486)
    assert links(tmp_path, show(LONG) + stretched) == []
    found = links(tmp_path, show(LONG) + stretched + show(LEFT[1], y=472))
    assert found == ["https://example.org/tides/may.html"]


def test_an_address_does_not_absorb_the_next_table_row(tmp_path):
    content = show("Guide") + show("www.example.org/a/", 250) + show("b/2031", y=486)
    assert links(tmp_path, content) == ["https://www.example.org/a/"]


@pytest.mark.parametrize("address", ["www.example.org/a", "ann@example.org"])
def test_a_footnote_mark_is_not_part_of_an_address(tmp_path, address):
    end = 50 + width(address)
    footnote = show("12", end, 505, 8) + show(".", end + 9)
    [link] = links(tmp_path, show(address) + footnote)
    assert link.endswith(address)


def test_an_address_with_an_undecoded_glyph_is_not_linked(tmp_path):
    content = lines("Write to the oXce@example.org", "or see www.example.org/oXce", name="G")
    assert links(tmp_path, content, {"X": "\ue001"}) == []


@pytest.mark.parametrize("cover", ["45 483 200 12", "45 497 200 14"])
@pytest.mark.parametrize("texts", [LEFT, ["Write to ann-", "lee@example.org"]])
def test_a_covered_line_of_an_address_leaves_no_link(tmp_path, texts, cover):
    assert links(tmp_path, f"{lines(*texts)} {cover} re f") == []


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("mailto:24hours@example.org", "mailto:24hours@example.org"),
        ("MAILTO:7@example.org?subject=a", "mailto:7@example.org?subject=a"),
        ("mailto:mailto:a@example.org", "mailto:a@example.org"),
        ("24hours@example.org", "mailto:24hours@example.org"),
        ("www.example.org:8080/a", "https://www.example.org:8080/a"),
        ("tel:123", "tel:123"),
    ],
)
def test_a_link_has_one_scheme(tmp_path, given, expected):
    link = f"/Annots[<</Subtype/Link/Rect[50 50 99 70]/A<</S/URI/URI({given})>>>>]"
    assert links(tmp_path, "", page=link) == [expected]


OPEN = "<</S/URI/URI(https://example.org/a_\\(b\\))>>"
BUTTON = "/Subtype/Widget/FT/Btn/Ff 65536/T(book)/Rect[50 495 150 515]"


@pytest.mark.parametrize(
    ("entries", "count"),
    [
        (f"{BUTTON}/A{OPEN}", 1),
        (f"{BUTTON}/AA<</U{OPEN}>>", 1),
        (f"{BUTTON}/A{OPEN}/F 2", 0),
        (f"{BUTTON}/AA<</E{OPEN}>>", 0),
        (f"{BUTTON}/A<</S/SubmitForm/F(https://example.org)>>", 0),
        (f"/Subtype/Link/Rect[0 0 0 0]/QuadPoints[50 515 150 515 50 495 150 495]/A{OPEN}", 1),
        (f"/Subtype/Link/QuadPoints[50 495 150 495 150 515 50 515]/A{OPEN}", 1),
    ],
)
def test_buttons_and_links_without_a_rectangle_are_kept(tmp_path, entries, count):
    page = f"/Annots[<</Subtype/Link/Dest[3 0 R/Fit]>> null<<{entries}>>]"
    found = read(write(tmp_path, show("Book a trip"), page=page))[1]
    expected = "Book a trip", ((50, 80, 150, 100),), "https://example.org/a_(b)"
    assert [(each.title, each.rects, each.actions[0]["href"]) for each in found] == [
        expected
    ] * count
