"""Packs that download on demand, and new editions and versions of a saved site."""

import io
from base64 import b64encode
from functools import partial

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, wait_until
from browser.saved_sites import (
    FlakyHost,
    evict,
    expect_offline_card,
    find_in_photo,
    list_pieces,
    pages_found,
    read_manifest,
    save_offline,
    stored_hashes,
)
from paragraph_py.geometry import lattice, project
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


def urls(pieces):
    return {url for url, _ in pieces}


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
        places = lattice(0, 1, 3) * (595, 842)
        for number, photo in enumerate(photos[1:4], 2):
            [match] = find_in_photo(page, photo)["matches"]
            [expected] = pack.find(np.asarray(Image.open(io.BytesIO(photo))))
            assert (match["page"], match["inliers"]) == (number, expected.inliers)
            there = project(np.array(match["homography"]), places)
            np.testing.assert_allclose(there, project(expected.homography, places), atol=0.01)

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
