"""axe-core's audit of every screen, in the light colour scheme and in the dark."""

import pytest
from playwright.sync_api import expect

from browser.axe import axe_violations
from browser.host import Host
from browser.page_actions import button, start_scanning
from browser.photos import photograph, write_clip
from browser.reader_actions import card, chips
from browser.studio_actions import LAPTOP, add_files, page_tiles, press, wait_until_idle
from paragraph_py import index
from paragraph_py.cli.main import main
from support import layouts
from support.pdfs import write_pdf


@pytest.fixture
def audit():
    """A function that waits for an element, and audits its screen. Violations fail at the end."""
    found = []

    def check(element):
        expect(element).to_be_visible()
        found.extend(axe_violations(element.page))

    yield check
    assert not found, "\n".join(dict.fromkeys(found))


def test_the_audit_reports_a_button_with_no_name(page, host):
    page.goto(f"{host.url}licences.html")
    page.evaluate("document.body.append(document.createElement('button'))")
    assert {each.partition(":")[0] for each in axe_violations(page)} == {"button-name"}


def test_the_readers_screens_have_no_serious_violation(page, host, audit, clip, sample_page):
    write_clip(clip, [photograph(sample_page(2))])
    page.goto(host.url)
    audit(page.get_by_text("Ready", exact=True))
    button(page, "Show the pages").click()
    audit(page.locator("#gallery h1"))
    page.goto(f"{host.url}#desk")
    audit(chips(page))

    start_scanning(page, host.url)
    audit(button(chips(page), "The tide clock"))
    button(page, "Settings").click()
    audit(page.get_by_role("group", name="Settings"))
    button(page, "Settings").click()
    for name in ("The tide clock", "Read the text", "Draw"):
        button(page, name).click()
        audit(card(page))
        button(card(page), "Done").click()
    button(page, "Save as scan").press("Enter")
    audit(button(page, "Delete these scans"))
    button(card(page), "Done").click()
    button(page, "Find a word").click()
    page.keyboard.type("single hand")
    expect(button(page, "Select")).to_be_enabled()
    audit(card(page))
    button(page, "Select").click()
    audit(button(page, "Highlight"))
    button(card(page), "Note").click()
    page.get_by_label("Your note").fill("Worth a look")
    audit(card(page))
    button(card(page), "Done").click()
    expect(button(chips(page), "Worth a look")).to_be_visible()

    button(page, "Open this page").click()
    expect(button(page, "Next page")).to_be_visible()
    audit(button(chips(page), "Worth a look"))
    button(page, "Offline use").click()
    audit(button(page, "Save offline"))

    page.goto(f"{host.url}notes.html")
    audit(page.get_by_text("Worth a look"))
    button(page, "Save as PDF or SVG").click()
    audit(button(page, "Save as SVG"))
    page.goto(f"{host.url}library.html")
    audit(page.get_by_label("A pack’s address"))
    page.goto(f"{host.url}pen.html")
    audit(page.locator("#write"))
    page.locator("#calibrate").click()
    audit(page.locator("#calibration"))
    page.goto(f"{host.url}licences.html")
    audit(page.get_by_role("heading"))
    page.add_init_script("window.cameraError = 'NotAllowedError'")
    start_scanning(page, host.url)
    audit(page.locator("paragraph-scanner").get_by_role("alert"))
    page.goto(f"{host.url}selftest.html")
    audit(page.get_by_role("heading", level=1))


def test_the_studio_and_a_site_with_a_pale_colour_have_no_serious_violation(
    open_page, audit, tmp_path
):
    pdf, folder = write_pdf(tmp_path / "guide.pdf", [layouts.prose(1)]), tmp_path / "site"
    index(pdf).save(tmp_path / "guide.pack")
    options = ["--title", "Harbour Museum", "--colour", "#8899aa"]
    assert main(["site", str(tmp_path / "guide.pack"), "-o", str(folder), *options]) == 0
    page = open_page(**LAPTOP)
    with Host(folder) as host:
        page.goto(host.url)
        audit(button(page, "Save offline"))
        page.goto(f"{host.url}studio.html")
        audit(page.locator("#steps"))
        add_files(page, pdf)
        expect(page_tiles(page)).to_contain_text("Scans well")
        wait_until_idle(page)
        audit(page_tiles(page))
        for name in ("Site settings", "Describe guide.pdf"):
            press(page, name)
            audit(page.get_by_role("dialog"))
            press(page, "Done")
        page_tiles(page).click()
        audit(page.locator(".sheet img"))
        press(page, "Add hotspot")
        audit(page.get_by_role("form", name="Hotspot"))
        press(page, "Cancel")
        press(page, "Try this page")
        audit(page.locator("#viewer"))
