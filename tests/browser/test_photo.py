"""Choosing a photo in place of the camera, and what is shown about it."""

import random

import numpy as np
import pypdfium2
from PIL import ImageFilter
from playwright.sync_api import expect
from reportlab.lib.pagesizes import A5
from reportlab.pdfgen.canvas import Canvas

from browser.host import Host
from browser.page_actions import (
    assert_outlined,
    button,
    choose_photo,
    next_match,
    overlay_pixels,
    scanner_status,
    track_states,
    wait_until,
)
from browser.photos import CORNERS, FRAME, empty_desk, encode_image, photograph

MARKUP = '<img src=x onerror="window.ran=1"><b>bold</b>'


def test_a_photo_can_be_chosen_on_the_home_screen_and_while_scanning(
    page, host, camera_frame, sample_page
):
    page.goto(host.url)
    choose_photo(page, encode_image(camera_frame))
    assert wait_until(page, "results[0]")["matches"][0]["page"] == 4
    assert track_states(page) == []
    box = page.get_by_role("img", name="Your photo").bounding_box()
    box = np.array([box["width"], box["height"]])
    assert_outlined(page, (CORNERS - np.divide(FRAME, 2)) * min(box / FRAME) + box / 2)

    choose_photo(page, encode_image(empty_desk()))
    expect(scanner_status(page)).to_have_text(wait_until(page, "results[1]")["reason"])
    assert len(overlay_pixels(page)) == 0

    blurred = (
        camera_frame.crop((200, 400, 380, 720)).resize(FRAME).filter(ImageFilter.GaussianBlur(14))
    )
    choose_photo(page, encode_image(blurred))
    expect(scanner_status(page)).to_contain_text(
        "Too blurred. Try again from a little further back"
    )

    choose_photo(page, b"%PDF-1.7 and no picture")
    expect(page.get_by_role("alert")).to_contain_text("That picture could not be read")

    button(page, "Use the camera").click()
    assert next_match(page)["page"] == 4
    choose_photo(page, encode_image(photograph(sample_page(7))))
    wait_until(page, "results.at(-1).matches[0]?.page === 7")
    assert track_states(page) == ["ended"]
    button(page, "Close").click()
    expect(button(page, "Scan")).to_be_visible()


def write_identical_pages(path):
    """A PDF of two identical pages, with markup for its title and labels."""
    pdf = Canvas(str(path), pagesize=A5)
    pdf.setTitle(MARKUP)
    pdf.addPageLabel(0, "ARABIC", prefix="<i>")
    for _ in range(2):
        rng = random.Random(1)
        for line in range(34):
            words = ("".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 9))) for _ in range(10))
            pdf.setFont("Times-Roman", 11)
            pdf.drawString(45, 545 - 15 * line, " ".join(words))
        pdf.showPage()
    pdf.save()


def test_titles_stay_text_and_identical_pages_are_both_named(page, run_paragraph, tmp_path):
    pdf, pack = tmp_path / "twins.pdf", tmp_path / "twins.pack"
    write_identical_pages(pdf)
    run_paragraph("index", pdf, "-o", pack)
    run_paragraph("site", pack, "-o", tmp_path / "site")
    with pypdfium2.PdfDocument(pdf) as document:
        photo = photograph(document[0].render(scale=3).to_pil())

    with Host(tmp_path / "site") as host:
        page.goto(host.url)
        expect(page.locator("#documents li")).to_have_text(f"{MARKUP} 2 pages")
        expect(page.locator("#sample")).to_be_hidden()
        choose_photo(page, encode_image(photo), name="<b>.jpg")
        found = wait_until(page, "results[0]")["matches"][0]["page"]
        expect(scanner_status(page)).to_have_text(
            f"Page <i>{found} {MARKUP} also on page <i>{3 - found}"
        )
        assert page.locator(":is(#documents, .status) :is(img, b, i)").count() == 0
        assert page.evaluate("window.ran") is None
