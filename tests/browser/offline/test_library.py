"""The library screen: saving, adding and removing packs."""

import json
import re
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, wait_until
from browser.photos import encode_image
from browser.saved_sites import (
    FlakyHost,
    find_in_photo,
    pages_found,
    store_note,
    stored_hashes,
)
from pack.test_fixture import FIXTURE, render_words_as_bars
from paragraph_py import Pack
from paragraph_py.pack import container

# What release 4ee1c82 stored, once it had saved FIXTURE from a site and added it as a file too.
RELEASED = Path(__file__).with_name("released-storage.json")
STORE_AS_RELEASED = """async ({ records, files }) => {
  const name = `paragraph-1:${new URL("./", location)}`;
  const cache = await caches.open(name);
  for (const [sha256, text] of Object.entries(files)) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    await cache.put(`stored/${sha256}`, new Response(bytes));
  }
  const opening = indexedDB.open(name, 1);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("records", { keyPath: "key" });
    for (const record of records) store.put(record);
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
}"""


def choose_packs(page, files):
    """Choose files in the library, given their contents by name."""
    kind = "application/octet-stream"
    chosen = [{"name": name, "mimeType": kind, "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)


def add_pack_by_url(page, url):
    page.get_by_label("A pack’s address").fill(url)
    page.get_by_role("button", name="Add", exact=True).press("Enter")


def test_the_library_adds_and_removes_packs_without_touching_another_site(
    page, publish, pack, other_pack, photos, tmp_path
):
    content = container.to_bytes(other_pack.store.sections)
    publish(pack)
    publish(other_pack, "inner")
    own, alert = page.locator("#added li"), page.get_by_role("alert")
    with FlakyHost(tmp_path) as host, Host(tmp_path) as other_host:
        for path in ("", "inner/"):
            page.goto(f"{host.url}{path}library.html")
            page.locator("#site").get_by_role("button", name="Save").click()
            expect(page.locator("#site .state")).to_have_text("Saved")
        inner_files = stored_hashes(page)

        page.goto(host.url + "library.html")
        expect(page.locator("#site li")).to_contain_text("5 pages")
        corrupt = content[:-99] + bytes([content[-99] ^ 1]) + content[-98:]
        choose_packs(
            page, {"<b>a.pdf": b"%PDF-1.7", "short.pack": content[:-1], "spoilt.pack": corrupt}
        )
        expect(alert).to_contain_text(["<b>a.pdf: not a pack", "cut short", "fails its checksum"])
        button(page, "Dismiss").click()
        expect(alert).to_have_count(0)
        add_pack_by_url(page, other_host.url)
        expect(alert).to_contain_text(["gives a web page"])
        add_pack_by_url(page, other_host.url + "absent.pack")
        expect(alert).to_contain_text(re.compile("Check the address.*answered 404"))
        expect(own).to_have_count(0)

        other_host.overrides["more.pack"] = content
        add_pack_by_url(page, other_host.url + "more.pack")
        expect(own).to_contain_text("1 page")
        with host.unreachable():
            page.reload()
            expect(own.locator(".state")).to_have_text("Saved")
            assert pages_found(page, photos[1], photos[5]) == [2, 1]
            own.get_by_role("button", name="Remove").click()
            expect(own).to_have_count(0)
            assert pages_found(page, photos[5]) == [None]
            choose_packs(page, {"more.pack": content})
            expect(own).to_have_count(1)

            page.on("dialog", lambda dialog: dialog.accept())
            for section in ("#added", "#site", "#app"):
                remove = page.locator(f"{section} li").first.get_by_role("button", name="Remove")
                remove.click()
                expect(remove).to_have_count(0)
            assert stored_hashes(page) == set()
            page.goto(host.url + "inner/library.html")
            expect(page.locator("#site .state")).to_have_text("Saved")
            assert stored_hashes(page) == inner_files


def test_saved_items_work_offline_and_unsaved_ones_say_how_to_save_them(
    page, publish, pack, other_pack, photos
):
    def export():
        page.goto(host.url + "notes.html")
        button(page, "Save as PDF or SVG").click()
        button(page, "Save as SVG").press("Enter")

    own, alert = page.locator("#added li"), page.get_by_role("alert")
    with FlakyHost(publish(pack)) as host:
        page.clock.install()
        page.goto(host.url + "library.html")
        store_note(page)
        host.held = {"slow.pack"}
        with page.expect_request("**/slow.pack"):
            add_pack_by_url(page, host.url + "slow.pack")
        page.clock.fast_forward("10:00")
        expect(button(page, "Pause")).to_be_visible()
        page.clock.run_for("00:16")
        expect(alert).to_contain_text("stopped answering")
        wait_until(page, "navigator.serviceWorker.controller !== null")
        with host.unreachable():
            page.reload()
            expect(page.get_by_role("heading")).to_have_text("There is no connection")

        page.goto(host.url + "library.html")
        good = container.to_bytes(other_pack.store.sections)
        choose_packs(page, {"bad.pack": b"nonsense", "more.pack": good})
        expect(alert).to_contain_text("bad.pack: not a pack")
        expect(own.locator(".state")).to_have_text("Saved")
        # The engine has fetched the site's pack, or most of it.
        expect(page.locator("#site .state")).to_have_text(re.compile("^Not saved($|: [1-9])"))
        button(page.locator("#site"), "Remove").click()
        expect(button(page.locator("#site"), "Remove")).to_have_count(0)
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        with host.unreachable():
            page.goto(host.url)
            assert pages_found(page, photos[5]) == [1]
            assert "“Strokes”, which is not saved" in find_in_photo(page, photos[1])["reason"]
            export()
            expect(page.get_by_role("dialog").last).to_contain_text("save “The studio and PDF")

            page.goto(host.url + "library.html")
            page.once("dialog", lambda dialog: dialog.accept())
            button(own, "Remove").click()
            expect(own).to_have_count(0)
            assert find_in_photo(page, photos[1]) == "not-saved"
            choose_packs(page, {"more.pack": good})
            expect(own).to_have_count(1)


def test_packs_that_an_earlier_release_stored_still_scan(page, publish, pack):
    released = json.loads(RELEASED.read_bytes())
    photo = encode_image(Image.fromarray(render_words_as_bars(Pack.open(FIXTURE).store, 1)), "PNG")
    with Host(publish(pack)) as host:
        page.goto(host.url + "licences.html")
        page.evaluate(STORE_AS_RELEASED, released)
        page.goto(host.url + "library.html")
        expect(page.locator("#site .state")).to_contain_text("A new edition is out")
        button(page.locator("#app li").first, "Save").click()
        expect(page.locator("#added .state")).to_have_text("Saved")
        assert stored_hashes(page) >= released["files"].keys()
        [match] = find_in_photo(page, photo)["matches"]
        assert (match["page"], match["pack"].partition("@")[0]) == (2, "added/mine/guide.pdf")

        page.once("dialog", lambda dialog: dialog.accept())
        button(page.locator("#added"), "Remove").click()
        expect(page.locator("#added li")).to_have_count(0)
        page.reload()
        [match] = find_in_photo(page, photo)["matches"]
        assert (match["page"], match["pack"].partition("@")[0]) == (2, "site/guide")
