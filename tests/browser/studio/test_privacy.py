"""The studio publishes nothing that the publisher did not choose."""

import io
import zipfile

import pymupdf
from PIL import Image
from playwright.sync_api import expect

from browser.saved_sites import read_manifest, read_section
from browser.studio.editing import add_note, choose_file
from browser.studio_actions import (
    add_files,
    download,
    download_pack,
    page_tiles,
    press,
    save_hotspot,
    wait_until_idle,
)
from paragraph_py.content.compression import inflate
from support import tagged_media


def test_a_locked_pdfs_words_and_links_are_published_only_on_request(studio, pdfs, tmp_path):
    with pymupdf.open(pdfs[1]) as pdf:
        link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/"}
        pdf[0].insert_link(link | {"from": pymupdf.Rect(60, 90, 200, 120)})
        pdf.save(tmp_path / "shut.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="key")

    def published():
        pack = download_pack(studio, tmp_path)
        kinds = [each["actions"][0]["kind"] for each in pack.hotspots()["hotspots"]]
        return bool(pack.store.content("text", 1)), pack.documents[1].title, kinds

    add_files(studio, tmp_path / "shut.pdf")
    studio.locator("#password input").fill("key")
    press(studio, "Open")
    expect(studio.get_by_text("its words and links are kept back")).to_be_visible()
    add_note(studio, "Mine", 1)
    assert published() == (False, "shut", ["note"])
    press(studio, "Publish them")
    assert published() == (True, "A title", ["link", "note"])
    press(studio, "Keep them back")
    assert published() == (False, "shut", ["note"])
    assert [each.withheld for each in download_pack(studio, tmp_path).documents] == [False, True]

    press(studio, "Publish them")
    wait_until_idle(studio)
    page_tiles(studio).nth(1).click()
    studio.locator(".spot").first.press("Delete")
    press(studio, "Back to all pages")
    for _ in range(2):
        press(studio, "Keep them back")
        assert published() == (False, "shut", ["note"])
        press(studio, "Publish them")
        assert published() == (True, "A title", ["note"])


def test_a_site_has_no_deleted_link_junk_title_or_photographers_name(studio, pdfs, tmp_path):
    with pymupdf.open(pdfs[1]) as pdf:
        link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/private"}
        pdf[0].insert_link(link | {"from": pymupdf.Rect(60, 90, 200, 120)})
        pdf.set_metadata({"title": r"Microsoft Word - C:\Users\ann\draft.docx"})
        pdf.save(tmp_path / "menu.pdf")
    (tmp_path / "photo.jpg").write_bytes(tagged_media.picture("JPEG"))
    add_files(studio, tmp_path / "menu.pdf")
    page_tiles(studio).nth(1).click()
    studio.locator(".spot").press("Delete")
    press(studio, "Add hotspot")
    studio.get_by_label("On a tap").select_option("image")
    choose_file(studio, "Choose a file", tmp_path / "photo.jpg")
    save_hotspot(studio)
    press(studio, "Back to all pages")

    zipfile.ZipFile(download(studio, "Download site", tmp_path / "a.zip")).extractall(tmp_path)
    [pack] = read_manifest(tmp_path)["packs"]
    assert pack["documents"][1]["title"] == "menu"
    hotspots = inflate(read_section(tmp_path, "hotspots.pages"))
    assert b"image" in hotspots and b"private" not in hotspots
    photo = read_section(tmp_path, "media")
    assert tagged_media.SECRET not in photo
    assert dict(Image.open(io.BytesIO(photo)).getexif()) == {tagged_media.ORIENTATION: 6}
