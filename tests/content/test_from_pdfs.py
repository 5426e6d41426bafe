"""The words and links that indexing extracts from a PDF, compared with MuPDF's."""

import numpy as np
import pymupdf
import pytest

from build_tools.bench import links as bench
from paragraph_py.content.text_search import WordIndex
from support.pdfs import write_pdf
from support.typesetting import hrefs, read, text_of


def pdf_with_lines(folder, *lines):
    def page(pen):
        for number, line in enumerate(lines):
            pen.text(60, 80 + 14 * number, line)

    return write_pdf(folder / "lines.pdf", [page])


def pdf_with_links(folder, *annotations):
    """Three pages labelled i, ii and 57; the last is the destination named `end`."""
    with pymupdf.open() as pdf:
        for _ in range(3):
            pdf.new_page(width=600, height=800)
        last = f"[{pdf[2].xref} 0 R/Fit]"
        listed = "".join(f"<</Subtype/Link{each.replace('LAST', last)}>>" for each in annotations)
        pdf.xref_set_key(pdf[0].xref, "Annots", f"[{listed}]")
        pdf.xref_set_key(pdf.pdf_catalog(), "Names", f"<</Dests<</Names[(end){last}]>>>>")
        pdf.xref_set_key(pdf.pdf_catalog(), "PageLabels", "<</Nums[0<</S/r>>2<</S/D/St 57>>]>>")
        pdf.save(folder / "links.pdf")
    return folder / "links.pdf"


@pytest.mark.parametrize("crop", [False, True])
def test_word_and_link_positions_match_mupdfs_on_rotated_pages(tmp_path, guide, crop):
    with pymupdf.open(guide / "guide.pdf") as pdf:
        pdf.select([0])
        pdf.fullcopy_page(0)
        pdf.fullcopy_page(0)
        pdf.save(tmp_path / "three.pdf")
    bench.write_copy(tmp_path / "three.pdf", path := tmp_path / "turned.pdf", True, crop)
    assert bench.count_links(path, "turned") == {"all": 3, "right": 3}
    with pymupdf.open(path) as pdf:
        for page in pdf:
            words = read(path, page.number)[0]
            assert text_of(words).startswith("The old harbour was rebuilt")
            ours = {word.text: word.rect for word in words}
            long = [each for each in page.get_text("words") if len(each[4]) > 8 and each[2] < 470]
            assert len(long) > 20
            for *box, text in (each[:5] for each in long):
                theirs = pymupdf.Rect(box) * page.rotation_matrix
                assert np.allclose(ours[text], tuple(theirs), atol=2.5), text


def test_words_and_links_outside_the_crop_box_are_dropped(tmp_path, guide):
    with pymupdf.open(guide / "guide.pdf") as pdf:
        pdf[0].set_cropbox((0, 0, 138, 100))
        pdf.save(tmp_path / "corner.pdf")
    words, hotspots = read(tmp_path / "corner.pdf")
    assert (text_of(words), hotspots) == ("The old harbour\nmiller’s “fine”", [])


def test_a_hyphen_at_a_lines_end_stays_only_in_a_compound(tmp_path):
    path = pdf_with_lines(
        tmp_path, "an exam-", "ple of Anglo-", "Saxon, well-known and well-", "known"
    )
    assert text_of(read(path)[0]) == "an example of Anglo-Saxon, well-known and well-known"


@pytest.mark.parametrize(
    ("direction", "text"),
    [
        ("ltr", "古い港は一八二一年に Debian で再建されました"),
        ("rtl", "הנמל הישן (נבנה בשנת 1821), ליד New York היום."),
        ("ltr", "They say שלום לכם 25 פעמים to all."),
    ],
)
def test_other_scripts_come_in_logical_order(tmp_path, direction, text):
    with pymupdf.open() as pdf:
        pdf.new_page().insert_htmlbox((50, 50, 550, 200), f'<p dir="{direction}">{text}</p>')
        pdf.save(tmp_path / "script.pdf")
    words = read(tmp_path / "script.pdf")[0]
    assert text_of(words) == text
    lefts = [word.rect[0] for word in words[:3]]
    assert lefts == sorted(set(lefts), reverse=direction == "rtl")
    [run] = WordIndex(words).find(text)
    assert len(run) > 5
    assert words[0] in ("古", text.split()[0])


def test_links_to_pages_give_the_printed_label(tmp_path):
    ways = ["/Dest LAST", "/Dest(end)", "/A<</S/GoTo/D(end)>>", "/A<</S/GoTo/D LAST>>"]
    path = pdf_with_links(tmp_path, *(f"/Rect[{n} 0 99 9]{way}" for n, way in enumerate(ways)))
    found = [(each.title, each.actions) for each in read(path)[1]]
    assert found == [("See page 57", [{"kind": "page", "page": 3, "label": "57"}])] * 4


def test_a_link_over_two_lines_covers_only_its_own_words(tmp_path):
    quads = "400 700 500 700 400 688 500 688 100 686 150 686 100 674 150 674"
    link = f"/Rect[100 674 500 700]/QuadPoints[{quads}]/A<</S/URI/URI(https://example.org)>>"
    [hotspot] = read(pdf_with_links(tmp_path, link))[1]
    assert hotspot.rects == ((400, 100, 500, 112), (100, 114, 150, 126))


def test_only_safe_links_are_kept(tmp_path):
    addresses = ["javascript:f", "file:///a", "a.pdf", "", "www.example.org/a b", "tel:+1 23"]
    actions = [f"/S/URI/URI({address})" for address in addresses]
    actions += ["/S/Launch/F(a.exe)", "/S/GoToR/F(a.pdf)/D[1/Fit]", "/S/GoTo/D(nowhere)"]
    path = pdf_with_links(tmp_path, *(f"/Rect[90 90 9 9]/A<<{action}>>" for action in actions))
    assert hrefs(read(path)[1]) == ["https://www.example.org/a%20b", "tel:+123"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["See (https://example.org/a_(b)), or"], ["https://example.org/a_(b)"]),
        (["www.example.de, example.org/a."], ["https://www.example.de", "https://example.org/a"]),
        (["Write to a.b@example.org."], ["mailto:a.b@example.org"]),
        (["Run setup.py, e.g. in conf.d/main, over https: only"], []),
        (["It is at https://", "example.org/a and so"], ["https://example.org/a"]),
        (["It is at https://www.example.", "org and so"], ["https://www.example.org"]),
        (["At https://example.org/old-", "harbour today"], ["https://example.org/old-harbour"]),
        (["At https://example.org/", "a/b.html today"], ["https://example.org/a/b.html"]),
        (["At https://example.org/lo", "ng/path today"], ["https://example.org/long/path"]),
        (["At https://example.org/", "and elsewhere"], ["https://example.org/"]),
        (["At https://example.org/a.", "Then more"], ["https://example.org/a"]),
        (["http://a.example/", "http://b.example/"], ["http://a.example/", "http://b.example/"]),
    ],
)
def test_printed_addresses_become_links(tmp_path, lines, expected):
    assert hrefs(read(pdf_with_lines(tmp_path, *lines))[1]) == expected


def test_a_printed_address_has_tight_rects_and_yields_to_a_real_link(tmp_path):
    ends = []

    def page(pen):
        ends.append(pen.text(60, 80, "See ("))
        ends.append(pen.text(ends[0], 80, "https://example.org/"))
        ends.append(pen.text(60, 94, "a/b"))
        pen.text(ends[2], 94, "), and also the others")
        pen.text(60, 200, "www.example.org")
        pen.pdf.linkURL("https://example.org/real", (60, pen.height - 203, 150, pen.height - 190))

    real, only_printed = read(write_pdf(tmp_path / "a.pdf", [page]))[1]
    assert hrefs([real, only_printed]) == ["https://example.org/real", "https://example.org/a/b"]
    assert np.allclose(np.array(only_printed.rects)[:, ::2], [ends[:2], [60, ends[2]]], atol=0.5)
