"""Save as scan: from the camera and from a photo, to one PDF, with nothing sent anywhere."""

import numpy as np
import pymupdf
from PIL import Image
from playwright.sync_api import expect

from browser.page_actions import button, choose_photo, next_match, scanner_status, start_scanning
from browser.photos import empty_desk, encode_image, photograph
from browser.reader_actions import card


def expect_scans(page, *labels):
    names = card(page, "Your scans").get_by_role("listitem").locator("> span")
    expect(names).to_have_text([f"Page {label}" for label in labels])
    expect(button(page, "Add the page in view")).to_be_enabled()


def download_by_button(page, name):
    with page.expect_download() as waiting:
        button(page, name).first.press("Enter")
    return waiting.value


def test_scans_are_kept_in_order_and_saved_as_a_pdf_with_words(page, host, sample_page):
    sent = []
    page.on("request", lambda request: request.method == "GET" or sent.append(request.url))
    start_scanning(page, host.url)
    assert next_match(page)["label"] == "3"  # the booklet's fourth, after its cover
    button(page, "Save as scan").press("Enter")
    expect_scans(page, 3)

    page.goto(host.url)
    choose_photo(page, encode_image(photograph(sample_page(3))))
    expect(scanner_status(page)).to_contain_text("Page 2")
    button(page, "Save as scan").press("Enter")
    expect_scans(page, 2, 3)
    button(page, "Add the page in view").press("Enter")
    expect_scans(page, 2, 2, 3)
    button(page, "Delete the scan: Page 2").first.press("Enter")
    expect_scans(page, 2, 3)

    with pymupdf.open(download_by_button(page, "Save PDF (2 pages)").path(), filetype="pdf") as pdf:
        assert [len(each.get_text("words")) > 50 for each in pdf] == [True, True]
        assert pdf[0].get_text() != pdf[1].get_text()
    picture = download_by_button(page, "Save as a picture: Page 3")
    assert picture.suggested_filename.endswith(" 3.jpg")
    scan_pixels, page_pixels = (
        np.asarray(each.convert("L").resize((140, 200), Image.Resampling.BOX))[8:-8, 8:-8].ravel()
        for each in (Image.open(picture.path()), sample_page(4))
    )
    assert np.corrcoef(scan_pixels, page_pixels)[0, 1] > 0.9

    button(page, "Delete these scans").press("Enter")
    expect_scans(page)
    button(page, "Undo").press("Enter")
    expect_scans(page, 2, 3)
    choose_photo(page, encode_image(empty_desk()))
    expect(button(page, "Save as scan")).to_be_hidden()
    button(page, "Add the page in view").press("Enter")
    expect(card(page)).to_contain_text("No page is clear in this picture.")
    expect_scans(page, 2, 3)
    assert sent == []
