"""From the paper to the original: the viewer, its addresses, and its saved copy."""

import base64
import io
import random
import re
import time

import numpy as np
import pymupdf
import pypdfium2
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import PHONE, button, go_back, wait_until
from browser.reader_actions import (
    SCANNER,
    card,
    chips,
    page_to_screen,
    rect_centre,
    tap,
    wait_for_paint,
)
from browser.saved_sites import (
    FlakyHost,
    expect_offline_card,
    list_pieces,
    read_manifest,
    save_offline,
)
from paragraph_py.cli.main import main
from paragraph_py.hosting.assets import asset

BOOKLET = asset("sample/booklet.pdf")
CANVAS = f"{SCANNER}.shadowRoot.querySelector('canvas.original')"
SCALE = f"{SCANNER}.scene.pages[0]?.match.homography[0][0]"
THREE_TAPS = "(next) => [1, 2, 3].forEach(() => setTimeout(() => next.click()))"
NOTE, NOTE_RECT = "The boat with the red sails", (252, 594, 376, 700)


def expect_page(page, label):
    """Wait until the page with this label is shown, and is drawn sharply."""
    sharp = page.locator(f'canvas.original[aria-label^="Page {label} ·"][aria-busy="false"]')
    expect(sharp).to_be_visible()


def visible_image(page):
    """Return the part of the page that is on the screen."""
    url = page.evaluate(f"{CANVAS}.toDataURL()")
    image = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    return image.crop(image.getchannel("A").getbbox())


def correlation(image, other, blur=2):
    """Return the correlation of two images, at the first one's size."""
    both = [each.convert("L").resize(image.size) for each in (image, other)]
    blurred = [np.ravel(each.filter(ImageFilter.GaussianBlur(blur))) for each in both]
    return np.corrcoef(*blurred)[0, 1]


def render_page(pdf, number, scale=1, password=None):
    with pypdfium2.PdfDocument(pdf, password) as document:
        return document[number - 1].render(scale).to_pil()


def wait_for_zoom(page, fitted_scale, zoom):
    wait_until(page, f"Math.abs({SCALE} / argument - 1) < 0.02", fitted_scale * zoom)


def touch(page, *steps):
    """Send touches 0.05 s apart. Each step lists the fingers' positions, or none to lift them."""
    devtools, fingers = page.context.new_cdp_session(page), []
    start = time.time()
    for index, step in enumerate(steps):
        kind = "touchEnd" if not step else "touchMove" if fingers else "touchStart"
        fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(step)]
        event = {"type": kind, "touchPoints": fingers, "timestamp": start + 0.05 * index}
        devtools.send("Input.dispatchTouchEvent", event)
    devtools.detach()


def test_a_scanned_page_opens_and_is_read_with_the_host_gone(open_page, site):
    page = open_page(**PHONE, permissions=["clipboard-read", "clipboard-write"])
    with Host(site) as host:
        page.goto(host.url)
        save_offline(page)
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.reload()
    button(page, "Scan").click()
    button(page, "Open this page").click()
    expect(page).to_have_url(re.compile(r"page\.html#document=booklet\.pdf&page=4&print=\w+$"))
    expect_page(page, 3)
    assert correlation(visible_image(page), render_page(BOOKLET, 4)) > 0.97
    fitted_scale = wait_until(page, SCALE)
    expect(button(page, "Open this page")).to_have_count(0)

    # Its words can be marked, as on paper.
    with pymupdf.open(BOOKLET) as pdf:
        word = next(w for w in pdf[3].get_text("words") if w[1] > 200 and len(w[4]) > 7)
    expect(button(page, "Find a word")).to_be_visible()
    tap(page, rect_centre(word))
    button(card(page), "Highlight").click()
    mark = button(chips(page), f"Highlight: {word[4].rstrip('.,')}")
    expect(card(page, "Highlight")).to_be_visible()
    go_back(page, 1)
    expect(mark).to_be_visible()

    # Each way of zooming. At the last, the print is as sharp as PDFium's at that size.
    # Fingers land in the margin, where a slow machine cannot take them for a tap or hold on a word.
    x, y = page_to_screen(page, (10, 300))
    touch(page, [(x, y)], [], [(x, y)], [])
    wait_for_zoom(page, fitted_scale, 2.5)
    page.keyboard.press("0")
    wait_for_zoom(page, fitted_scale, 1)
    touch(page, *([(195 - gap, 300), (195 + gap, 300)] for gap in (40, 60, 80)), [])
    wait_for_zoom(page, fitted_scale, 2)
    page.mouse.move(195, 300)
    page.mouse.wheel(0, -300)
    wait_for_zoom(page, fitted_scale, 4)
    button(page, "Zoom in").click()
    wait_for_zoom(page, fitted_scale, 6)
    expect_page(page, 3)
    (scale, _, left), (_, _, top), _ = page.evaluate(f"{SCANNER}.scene.pages[0].match.homography")
    part = visible_image(page)
    truth = render_page(BOOKLET, 4, scale).crop((-left, -top, part.width - left, part.height - top))
    assert correlation(part, truth, blur=1) > 0.9
    edges = [np.square(np.diff(np.float32(each.convert("L")))).mean() for each in (part, truth)]
    assert edges[0] > 0.6 * edges[1]

    button(page, "Next page").click()
    expect_page(page, 4)
    touch(page, [(378, 300)], [(200, 300)], [(100, 300)], [])
    expect_page(page, 5)
    page.go_back()
    expect_page(page, 4)
    page.keyboard.press("ArrowLeft")
    expect_page(page, 3)
    expect(mark).to_be_visible()

    # The cover's menu refers to page 11 of the file.
    page.keyboard.press("Home")
    button(chips(page), "Welcome to Wrenmouth").click()
    button(card(page), "See page 10").click()
    expect_page(page, 10)
    wait_until(page, f"{SCANNER}.shadowRoot.querySelector('.media-overlay video')?.currentTime > 0")
    page.get_by_role("textbox", name="Go to page").fill("12")
    page.keyboard.press("Enter")
    expect_page(page, 12)
    wait_for_paint(page, (260, 690), "#2878ff")
    tap(page, rect_centre(NOTE_RECT))
    expect(card(page, "Regatta day")).to_contain_text(NOTE)

    button(page, "Share").click()
    expect(page.get_by_text("The link is copied.")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    with page.expect_download() as download:
        button(page, "Download the PDF").click()
    assert download.value.suggested_filename == "booklet.pdf"
    assert download.value.path().read_bytes() == BOOKLET.read_bytes()
    assert page.evaluate("[tracks, violations]") == [[], []]
    button(page, "Close").click()
    expect(page).to_have_url(f"{host.url}#camera")


def write_book(path, pages):
    """Some of the booklet's pages, the first turned and cropped, and then eight blank ones.

    A megabyte of filler follows each blank page, as an image would in a scan.
    """
    with pymupdf.open(BOOKLET) as pdf:
        pdf.select(pages)
        pdf.set_page_labels([])
        pdf[0].set_cropbox(pymupdf.Rect(30, 60, 560, 700))
        pdf[0].set_rotation(90)
        for seed in range(8):
            pdf.new_page()
            filler = pdf.get_new_xref()
            pdf.update_object(filler, "<<>>")
            pdf.update_stream(filler, random.Random(seed).randbytes(1 << 20), compress=False)
        pdf.save(path)


@pytest.fixture
def publish(tmp_path):
    """A function that indexes the folder `in`, and writes its site with the options given."""
    (tmp_path / "in").mkdir()

    def run(*options):
        pack, folder = str(tmp_path / "shelf.pack"), tmp_path / "public"
        assert main(["index", str(tmp_path / "in"), "-o", pack, "--password", "tide"]) == 0
        assert main(["site", pack, "-o", str(folder), *map(str, options)]) == 0
        return folder

    return run


def test_a_pages_address_opens_without_python_and_survives_a_new_edition(page, publish, tmp_path):
    book, locked, scan = (tmp_path / "in" / name for name in ("a&b.pdf", "locked.pdf", "scan.tif"))
    write_book(book, [1, 3])
    with pymupdf.open(BOOKLET) as pdf:
        pdf.select([6])
        pdf.set_page_labels([])
        pdf.save(locked, garbage=3, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="tide")
    render_page(BOOKLET, 13).save(scan, save_all=True, append_images=[render_page(BOOKLET, 1)])
    folder = publish("--originals", tmp_path / "in", "--originals", locked)
    pieces = [url for url, _ in list_pieces(folder)["originals"]]
    with FlakyHost(folder) as host:
        host.held.add(read_manifest(folder)["runtime"]["wasm"]["url"])
        # A piece that does not come is a failure to try again, and no page that waits for ever.
        host.overrides[pieces[0]] = None
        page.goto(f"{host.url}page.html#document=a%26b.pdf&page=1")
        expect(page.get_by_role("heading", name="The site is missing a file")).to_be_visible()
        del host.overrides[pieces[0]]
        button(page, "Try again").click()
        expect_page(page, 1)
        assert correlation(visible_image(page), render_page(book, 1)) > 0.97
        assert len(set(pieces) & set(host.take_sent())) < len(pieces) / 2
        button(page, "Next page").click()
        expect_page(page, 2)
        address = page.url
        with page.expect_download() as download:
            button(page, "Download the PDF").click()
        assert download.value.path().read_bytes() == book.read_bytes()

        page.goto(f"{host.url}page.html#document=scan.tif&page=2")
        expect(button(page, "Download the picture")).to_be_visible()
        expect(page.get_by_role("img", name="Page 2 · scan")).to_be_visible()
        assert correlation(visible_image(page), render_page(BOOKLET, 1)) > 0.97

        page.goto(f"{host.url}page.html#document=locked.pdf")
        page.get_by_label("Password").fill("ebb")
        button(page, "Unlock").click()
        expect(page.get_by_text("That password is wrong. Try again.")).to_be_visible()
        page.get_by_label("Password").fill("tide")
        button(page, "Unlock").click()
        expect_page(page, 1)
        assert correlation(visible_image(page), render_page(locked, 1, password="tide")) > 0.97
        assert page.evaluate("[tracks, violations]") == [[], []]
        page.goto("about:blank")

        write_book(book, [1, 2, 3])
        publish("--originals", book)
        page.goto(address)
        expect_page(page, 3)
        assert correlation(visible_image(page), render_page(BOOKLET, 4)) > 0.97
        button(page, "Offline use").click()
        expect_offline_card(page, "MB to download")
        page.goto("about:blank")

        publish()
        page.goto(address)
        expect(page.get_by_role("heading", name="This site has no such page")).to_be_visible()
        host.released.set()
        host.take_sent()
        button(page, "Close").click()
        save_offline(page)
        assert not [name for name in host.take_sent() if re.search("pdfjs|original", name)]

        # The saved copy has no viewer, and does not stand in the way of the host's.
        publish("--originals", book, "--title", "Another version")
        page.goto(address)
        expect_page(page, 3)
        page.goto(host.url)
        expect_offline_card(page, "A new version is out")


def test_a_page_waits_for_the_decoder_that_it_needs(open_page, publish, tmp_path):
    """Also on a dense screen, in a language that runs from the right."""
    path, picture = tmp_path / "in" / "scan.pdf", io.BytesIO()
    render_page(BOOKLET, 13, 0.6).save(picture, "JPEG2000")
    with pymupdf.open(BOOKLET) as pdf:
        pdf.select([3, 4, 6])
        scan = pdf.new_page()
        scan.insert_image(scan.rect, stream=picture.getvalue())
        pdf.save(path, garbage=3)
    folder = publish("--originals", path)
    tools = read_manifest(folder)["workshop"]["tools"]
    page = open_page(**PHONE, device_scale_factor=2, locale="ar")
    sharp = page.locator('canvas.original[aria-busy="false"]')
    with Host(folder) as host:
        host.held.add(read_manifest(folder)["runtime"]["wasm"]["url"])
        host.overrides[tools["pdfjs-decoders"]["url"]] = None
        page.goto(f"{host.url}page.html")
        expect(sharp).to_be_visible()
        assert visible_image(page).width == 2 * (390 - 16)
        assert correlation(visible_image(page), render_page(path, 1, 2)) > 0.97
        # Taps that come faster than the pages each count.
        button(page, "الصفحة التالية").evaluate(THREE_TAPS)
        expect(page).to_have_url(re.compile("&page=4&"))
        expect(page.locator("paragraph-scanner .problem")).to_be_visible()
        host.overrides.clear()
        page.locator("paragraph-scanner .retry").click()
        expect(sharp).to_be_visible()
        assert correlation(visible_image(page), render_page(path, 4, 2)) > 0.97
        assert tools["pdfjs-cmaps"]["url"] not in dict(host.sent)
