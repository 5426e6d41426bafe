"""The studio's PDFium, in WebAssembly, leaves out the same hidden words as the command line."""

import pymupdf
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import open_checked_page
from browser.studio_actions import add_files, download_pack
from paragraph_py import index
from paragraph_py.content.words import unpack_words
from support.layouts import prose
from support.pdfs import write_pdf
from support.raw_pdfs import stream
from support.typesetting import FONTS, one_by_one, show, span, text_of, write


def write_unusual_text(folder):
    """Write a PDF that needs the rarer calls to PDFium: spaces, spans, names, a column, a form."""
    content = one_by_one("OLD QUAY", y=540, tracking=0.2) + span("कि", one_by_one("ik", y=520))
    content += show("o\1ce", name="G") + show("昼には風", 300, 400, name="V")
    look = f"/Subtype/Form/BBox[0 0 170 20]/Resources<</Font<<{FONTS}>>>>"
    field = "<</Type/Annot/Subtype/Widget/FT/Tx/T(boat)/F 4/Rect[130 495 300 515]/AP<</N 6 0 R>>>>"
    more = [stream(show("Petrel", 2, 5).encode(), look), field]
    names, form = "/Encoding<</Differences[1/f_f_i]>>", "/AcroForm<</Fields[7 0 R]>>"
    return write(folder, content, None, names, "/Annots[7 0 R]", form, more)


def test_the_studio_keeps_only_what_the_page_shows(chromium, site, tmp_path):
    with pymupdf.open(write_pdf(tmp_path / "plain.pdf", [prose(1)])) as pdf:
        off, sheet = pdf.add_ocg("Draft", on=False), pdf.new_page()
        sheet.insert_text((50, 50), "Write to ann@example.org today")
        sheet.draw_rect(sheet.search_for("ann@example.org")[0], fill=0)
        sheet.insert_text((50, 80), "Layered", oc=off)
        sheet.insert_text((50, 110), "White", color=(1, 1, 1))
        sheet.insert_text((50, 140), "朝の港", fontname="japan")
        sheet.insert_text((50, 170), "夜の星", fontname="japan", oc=off)
        link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/draft"}
        sheet.insert_link(link | {"from": pymupdf.Rect(50, 200, 200, 220)})
        pdf.xref_set_key(sheet.annot_xrefs()[0][0], "OC", f"{off} 0 R")
        with pymupdf.open(write_unusual_text(tmp_path)) as other:
            pdf.insert_pdf(other)
        scan = pdf.new_page()
        with pymupdf.open(write_pdf(tmp_path / "other.pdf", [prose(2)])) as other:
            scan.insert_image(scan.rect, pixmap=other[0].get_pixmap(dpi=100, colorspace="gray"))
        pdf.save(path := tmp_path / "covered.pdf")
    with Host(site) as host, open_checked_page(chromium) as page:
        page.goto(f"{host.url}studio.html")
        add_files(page, path)
        expect(page.get_by_text("there is no usable text on page 4,")).to_contain_text("OCRmyPDF")
        expect(page.locator(".verdict").last).to_have_text("No usable text")
        pack = download_pack(page, tmp_path)
    assert unpack_words(pack.store.content("text", 1)) == ["Write", "to", "today", *"朝の港"]
    words = unpack_words(pack.store.content("text", 2))
    assert text_of(words) == "OLD QUAY\nकि\noffice Petrel\n昼には風"
    assert pack.hotspots()["hotspots"] == []
    assert pack.store.content("text", 0) == index(path).store.content("text", 0)
