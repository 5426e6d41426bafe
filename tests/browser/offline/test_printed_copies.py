"""What a reader is told when a new edition affects printed copies, marks or an added pack."""

import pytest
from PIL import Image
from playwright.sync_api import Dialog, expect

from browser.host import Host
from browser.page_actions import button, next_match, start_scanning
from browser.photos import encode_image, photograph, write_clip
from browser.reader_actions import card, chips, run_with_module
from browser.saved_sites import expect_offline_card, find_in_photo, pages_found, save_offline
from paragraph_py import index
from paragraph_py.hosting.folder import write_site
from paragraph_py.hosting.site import assemble_site
from support.layouts import prose
from support.pdfs import printed, write_pdf

NOTICE = "On copies already printed, pages 2 and 3 of “A title” may stop scanning."


def index_prose(path, seeds, **options):
    """Index a PDF with a page of prose for each seed, into the pack beside it."""
    write_pdf(path, [prose(seed) for seed in seeds])
    return index([path], output=path.with_suffix(".pack"), **options)


def photograph_page(pdf, page):
    return encode_image(photograph(Image.fromarray(printed(pdf, page, 5).grey)), "PNG")


@pytest.mark.parametrize("keep_earlier", [False, True])
def test_an_update_warns_of_printed_pages_that_will_stop_scanning(page, tmp_path, keep_earlier):
    def publish(seeds, **options):
        pack = index_prose(tmp_path / "guide.pdf", seeds, **options)
        write_site(assemble_site({"guide": pack.store}), tmp_path / "site")

    publish([1, 2, 3, 4])
    printed_copy = photograph_page(tmp_path / "guide.pdf", 2)
    with Host(tmp_path / "site") as host:
        page.goto(host.url)
        save_offline(page)
        with pytest.warns(UserWarning, match="pages 2-3"):
            publish([1, 5, 4], add=True, keep_earlier=keep_earlier)
        notice = "" if keep_earlier else NOTICE
        page.goto(host.url + "library.html")
        expect(button(page.locator("#site"), "Update")).to_be_visible()
        expect(page.locator("#site .warning")).to_have_text(notice)
        page.goto(host.url)
        expect_offline_card(page, "A new edition is out")
        expect(page.locator("#offline .warning")).to_have_text(notice)
        assert pages_found(page, printed_copy) == [2]

        button(page, "Update").click()
        expect_offline_card(page, "Available offline")
        expect(page.locator("#offline .warning")).to_have_text("")
        assert pages_found(page, printed_copy) == [2 if keep_earlier else None]
        if keep_earlier:
            # A reference on a kept page shows no other edition's page of that number.
            body = """const sheet = await m.loadPageContent(argument);
              const pages = [1, 3, 4].map((n) => m.loadOtherPage(sheet, n));
              return Promise.all(pages.map((each) => each.then(({ page }) => page, () => null)))"""
            [match] = find_in_photo(page, printed_copy)["matches"]
            assert run_with_module(page, "content/page-content.js", body, match) == [None, 3, None]
            assert pages_found(page, printed_copy) == [2]


def test_an_added_pack_replaces_only_an_edition_of_itself(page, host, tmp_path):
    own, questions = page.locator("#added li"), []

    def add(seeds, answer=None):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        index_prose(folder / "scan.pdf", seeds)
        if answer:
            page.once("dialog", lambda asked: (questions.append(asked.message), answer(asked)))
        page.locator("input[type=file]").set_input_files(folder / "scan.pack")

    def expect_pages(*counts):
        expect(own).to_have_count(len(counts))
        for count in counts:
            expect(own.filter(has_text=f"{count} page")).to_have_count(1)

    page.goto(host.url + "library.html")
    add([1, 2])
    expect_pages(2)
    add([9])
    expect_pages(2, 1)
    add([1, 2, 3])
    expect_pages(3, 1)
    add([1, 5, 6, 7], Dialog.accept)
    expect_pages(4, 1)
    add([1, 8], Dialog.dismiss)
    expect_pages(4, 2, 1)
    assert [NOTICE in question for question in questions] == [True, False]
    assert "pages 2, 3 and 4" in questions[1]


def test_the_scanner_says_what_a_new_edition_did_to_each_mark(page, clip, tmp_path):
    def publish(*lines):
        def draw(pen):
            prose(1)(pen)
            for row, line in enumerate(lines):
                pen.text(70, 30 + 22 * row, line)

        store = index([write_pdf(tmp_path / "guide.pdf", [draw])]).store
        write_site(assemble_site({"guide": store}), tmp_path / "site")
        write_clip(clip, [photograph(Image.fromarray(printed(tmp_path / "guide.pdf", 1, 5).grey))])

    highlight = """const { findText, loadPageContent } = await load("content/page-content.js");
        const sheet = await loadPageContent(argument[0]);
        const look = { kind: "highlight", colour: "#ffd21f" };
        const { putMarks } = await load("marks/store.js");
        for (const quote of argument[1]) {
          const rects = sheet.text.rectsOf((await findText(sheet, quote))[0]);
          await putMarks(await m.newMark(sheet, { ...look, quote, rects }));
        }
        await m.anchorMarks();"""
    fare = "From this summer the fare is {} pounds for each adult on board."
    publish(fare.format("four"), "Dogs and bicycles travel free on the upper deck.")
    with Host(tmp_path / "site") as host:
        start_scanning(page, host.url)
        key = {name: next_match(page)[name] for name in ("pack", "index")}
        quotes = ["fare is four pounds", "bicycles travel free"]
        run_with_module(page, "marks/placement.js", highlight, [key, quotes])
        expect(button(chips(page), "Highlight")).to_have_count(2)
        page.goto("about:blank")

        publish(fare.format("six"))
        for _ in range(2):
            start_scanning(page, host.url)
            button(chips(page), "1 mark set aside").click()
            rows = card(page, "Your notes").locator(".marks li")
            expect(rows.filter(has_text=quotes[0])).to_contain_text("Now reads: fare is six pounds")
            expect(rows.filter(has_text=quotes[1])).to_contain_text("Set aside")
            expect(page.locator(".marks h3")).to_have_text(["A title"])
        button(rows.filter(has_text=quotes[1]), "Delete").press("Enter")
        page.keyboard.press("Escape")
        expect(chips(page).get_by_role("button")).to_have_text([f"Highlight: {quotes[0]}"])
