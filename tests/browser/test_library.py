"""Packs on demand, new editions and versions, and the library screen."""

import io
import json
import re
from base64 import b64encode
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, wait_until
from browser.photos import encode_image
from browser.saved_sites import (
    FlakyHost,
    evict,
    expect_offline_card,
    find_in_photo,
    list_pieces,
    pages_found,
    photograph_sheet,
    read_manifest,
    save_offline,
    store_note,
    stored_hashes,
)
from pack.test_fixture import FIXTURE, printed_from_its_words
from paragraph_py import Pack
from paragraph_py.browser import layout
from paragraph_py.hosting import site as site_module
from paragraph_py.hosting.folder import write_site
from paragraph_py.pack import container
from paragraph_py.site.assembly import VERSION_PLACEHOLDER
from support.sheets import stroke_pack

READ_POINTS = (
    "async (page) => (await (await import('./paragraph.js')).openEngine()).call('pageInfo', page)"
)
FIND_PHOTO_THEN_VIDEO = """async (text) => {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const engine = await (await import("./paragraph.js")).openEngine();
  const [photo] = await Promise.all([engine.find(bitmap), engine.find(bitmap, { live: true })]);
  return photo.reason;
}"""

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


@pytest.fixture(scope="module")
def photos(sheets):
    return [photograph_sheet(sheet) for sheet in sheets]


@pytest.fixture(scope="module")
def other_pack(sheets):
    """The one sheet that `pack` lacks."""
    return stroke_pack(sheets[5:])


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """A function that writes a site, whose tiny packs are cut into pieces as a large one's are."""
    monkeypatch.setattr(layout, "SLICED_FROM", 0)
    monkeypatch.setattr(layout, "SLICE", 256)
    read_folder = site_module.read_folder

    def write(pack, folder="", release=1, **others):
        def with_release_number(name):
            files = read_folder(name)
            for script in ("home.js", "engine-worker.js"):
                files[f"code/{VERSION_PLACEHOLDER}/{script}"] += (
                    b"(globalThis.releases ??= []).push(%d);" % release
                )
            return files

        monkeypatch.setattr(site_module, "read_folder", with_release_number)
        stores = {name: each.store for name, each in {"guide": pack, **others}.items()}
        write_site(site_module.assemble_site(stores), tmp_path / folder)
        return tmp_path / folder

    return write


def urls(pieces):
    return {url for url, _ in pieces}


def choose_packs(page, files):
    """Choose files in the library, given their contents by name."""
    kind = "application/octet-stream"
    chosen = [{"name": name, "mimeType": kind, "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(chosen)


def add_pack_by_url(page, url):
    page.get_by_label("A pack’s address").fill(url)
    page.get_by_role("button", name="Add", exact=True).press("Enter")


def test_a_scan_downloads_points_on_demand_and_matches_as_python_does(page, publish, pack, photos):
    folder = publish(pack)
    pieces = list_pieces(folder)
    all_points, slices = urls(pieces["recognition.points"]), urls(pieces["slices"])
    with FlakyHost(folder) as host:
        page.goto(host.url)
        expect(page.locator("#readiness")).to_have_text("Ready")
        assert not (all_points | slices) & set(host.take_sent())
        page.evaluate("async () => void (await import('./paragraph.js'))")
        with host.unreachable():
            assert find_in_photo(page, photos[2]) == "download"

        edition = read_manifest(folder)["packs"][0]["edition"]["sha256"]
        page.evaluate(READ_POINTS, {"pack": f"site/guide@{edition[:8]}", "index": 2})
        assert set() < set(host.take_sent()) & (slices | all_points) < slices
        [match] = find_in_photo(page, photos[2])["matches"]
        [expected] = pack.find(np.asarray(Image.open(io.BytesIO(photos[2]))))
        assert (match["page"], match["inliers"]) == (3, expected.inliers)
        np.testing.assert_allclose(match["homography"], expected.homography, 1e-4, 1e-6)

        # After a match the other points are prefetched, and no frame needs the host again.
        *_, (_, sha256) = pieces["recognition.points"]
        wait_until(page, "await caches.match(`stored/${argument}`)", sha256)
        with host.unreachable():
            assert pages_found(page, *photos) == [1, 2, 3, 4, 5, None]


def test_the_saved_edition_and_version_work_until_their_update_is_complete(
    page, publish, pack, sheets, photos
):
    def releases():
        wait_until(page, "window.releases?.length === 1")
        expect(page.locator("#readiness")).to_have_text("Ready")
        return {*page.evaluate("releases"), *page.workers[-1].evaluate("releases")}

    publish = partial(publish, folder="guide")
    folder = publish(pack)
    old = list_pieces(folder)
    with FlakyHost(folder.parent) as host:
        page.goto(host.url + "guide/")
        save_offline(page)

        publish(stroke_pack(sheets[1:]), release=2)
        new = list_pieces(folder)
        [(table, _)] = new["recognition.table.entries"]
        host.overrides[f"guide/{table}"] = None
        host.take_sent()
        page.reload()
        expect_offline_card(page, "A new version is out")
        button(page, "Update").click()
        expect_offline_card(page, "The site is missing a file")
        assert releases() == {1}
        assert pages_found(page, photos[0], photos[5]) == [1, None]

        host.overrides.clear()
        # A page outside the site has the host's version, and so must its worker.
        page.goto(host.url)
        page.evaluate("async () => void await (await import('./guide/paragraph.js')).openEngine()")
        assert page.workers[-1].evaluate("releases") == [2]

        page.goto(host.url + "guide/")
        host.take_sent()
        with page.expect_event("load"):
            button(page, "Update").click()
        expect(page.get_by_text("Available offline")).to_be_visible()
        sent = {name.removeprefix("guide/") for name in host.take_sent()}
        assert not any(name.startswith(("runtime/", "app.css")) for name in sent)
        assert not urls(old["recognition.pages"]) & sent
        assert releases() == {2}

        # An edition alone needs no reload.
        publish(pack, release=2)
        page.reload()
        expect_offline_card(page, "A new edition is out")
        assert pages_found(page, photos[0], photos[5]) == [None, 5]
        button(page, "Update").click()
        expect_offline_card(page, "Available offline")
        with host.unreachable():
            assert pages_found(page, photos[0]) == [1]
        assert new["recognition.table.entries"][0][1] not in stored_hashes(page)

        # A saved version that loses a file which the host no longer has gives way to the host's.
        lost = next(f for f in read_manifest(folder)["files"] if f["url"].endswith("/home.js"))
        evict(page, lost["sha256"])
        publish(pack, release=3)
        page.reload(wait_until="commit")
        expect_offline_card(page, "Part of the saved copy is gone")
        assert page.evaluate("releases") == [3]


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


def test_a_pack_that_is_not_saved_scans_beside_one_that_is(
    page, publish, pack, other_pack, sheets, photos
):
    def found_in(photo):
        return [match["pack"].partition("@")[0] for match in find_in_photo(page, photo)["matches"]]

    with FlakyHost(publish(other_pack, more=pack)) as host:
        page.goto(host.url + "library.html")
        button(page.locator("#site li").first, "Save").click()
        expect(page.locator("#site .state").first).to_have_text("Saved")

        host.held = {"site.json", *urls(list_pieces(host.folder, 1)["recognition.table.entries"])}
        page.goto(host.url + "notes.html")
        assert found_in(photos[5]) == ["site/guide"]
        # A photo waits for the pack that is still coming, unless a video waits for the photo.
        reason = page.evaluate(FIND_PHOTO_THEN_VIDEO, b64encode(photos[1]).decode())
        assert "which is still loading" in reason
        host.released.set()
        assert found_in(photos[1]) == ["site/more"]

        # A new version waits, and the host has only a new edition of that pack.
        publish(other_pack, release=2, more=stroke_pack(sheets[2:4]))
        page.goto(host.url)
        expect_offline_card(page, "A new version is out")
        assert found_in(photos[2]) == ["site/more"]
        assert pages_found(page, photos[2], photos[5]) == [1, 1]


def test_a_page_left_open_during_a_new_version_says_to_reload(
    page, publish, pack, other_pack, photos
):
    with Host(publish(pack)) as host:
        page.goto(host.url)
        expect(page.locator("#readiness")).to_have_text("Ready")
        page.evaluate("async () => void (window.api = await import('./paragraph.js'))")
        publish(other_pack, release=2)
        # Its pack's files have gone, and so has its worker's script.
        assert find_in_photo(page, photos[0]) == "outdated"
        page.evaluate("async () => (await api.openEngine()).close()")
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        button(page, "Scan").click()
        expect(page.get_by_role("alert")).to_contain_text("This site has been updated")
        expect(button(page, "Reload")).to_be_visible()


def test_packs_that_an_earlier_release_stored_still_scan(page, publish, pack):
    released = json.loads(RELEASED.read_bytes())
    photo = encode_image(
        Image.fromarray(printed_from_its_words(Pack.open(FIXTURE).store, 1)), "PNG"
    )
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
