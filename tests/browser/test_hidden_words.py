"""The studio's PDFium, in WebAssembly, leaves out what the command line does."""

import pymupdf

from browser.authoring import add, download_pack
from browser.driving import opened_page
from browser.host import Host
from paragraph_py import index
from paragraph_py.content.words import unpack_words
from support.layouts import prose
from support.pdfs import write_pdf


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
        pdf.save(path := tmp_path / "covered.pdf")
    with Host(site) as host, opened_page(chromium) as page:
        page.goto(f"{host.url}studio.html")
        add(page, path)
        pack = download_pack(page, tmp_path)
    assert unpack_words(pack.store.content("text", 1)) == ["Write", "to", "today", *"朝の港"]
    assert pack.hotspots()["hotspots"] == []
    assert pack.store.content("text", 0) == index(path).store.content("text", 0)
