"""Packs on demand, new editions and versions, and the library screen."""

import io
from functools import partial

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.driving import button, wait_until
from browser.host import Host
from browser.keeping import (
    FlakyHost,
    evict,
    expect_offline_card,
    find,
    manifest_in,
    pages_found,
    photo_of,
    pieces_in,
    save_offline,
    stored,
)
from paragraph_py.browser import layout
from paragraph_py.hosting import site as site_module
from paragraph_py.hosting.folder import write_site
from paragraph_py.pack import container
from support.sheets import stroke_pack

READ_POINTS = (
    "async (page) => (await (await import('./paragraph.js')).openEngine()).call('print', page)"
)


@pytest.fixture(scope="module")
def photos(sheets):
    return [photo_of(sheet) for sheet in sheets]


@pytest.fixture(scope="module")
def other_pack(sheets):
    """The one sheet that `pack` lacks."""
    return stroke_pack(sheets[5:])


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Writes a site, whose tiny packs are cut as a large one's would be."""
    monkeypatch.setattr(layout, "SLICED_FROM", 0)
    monkeypatch.setattr(layout, "SLICE", 256)
    read_folder = site_module.read_folder

    def write(pack, folder="", release=1):
        def marked(name):
            files = read_folder(name)
            for script in ("home.js", "engine-worker.js"):
                files[f"code/{site_module.VERSION_MARK}/{script}"] += (
                    b"(globalThis.releases ??= []).push(%d);" % release
                )
            return files

        monkeypatch.setattr(site_module, "read_folder", marked)
        write_site(site_module.site_of({"guide": pack.store}), tmp_path / folder)
        return tmp_path / folder

    return write


def urls(pieces):
    return {url for url, _ in pieces}


def test_a_scan_starts_with_the_table_and_answers_as_python_does(page, publish, pack, photos):
    folder = publish(pack)
    pieces = pieces_in(folder)
    whole, slices = urls(pieces["recognition.points"]), urls(pieces["slices"])
    with FlakyHost(folder) as host:
        page.goto(host.url)
        expect(page.locator("#readiness")).to_have_text("Ready")
        assert not (whole | slices) & set(host.take_sent())
        page.evaluate("async () => void (await import('./paragraph.js'))")
        with host.away():
            assert find(page, photos[2]) == "download"

        edition = manifest_in(folder)["packs"][0]["edition"]["sha256"]
        page.evaluate(READ_POINTS, {"pack": f"site/guide@{edition[:8]}", "index": 2})
        assert set() < set(host.take_sent()) & (slices | whole) < slices
        [match] = find(page, photos[2])["matches"]
        [expected] = pack.find(np.asarray(Image.open(io.BytesIO(photos[2]))))
        assert (match["page"], match["inliers"]) == (3, expected.inliers)
        np.testing.assert_allclose(match["homography"], expected.homography, 1e-4, 1e-6)

        # After a match the other points follow unasked, and no frame needs the host again.
        [(_, sha256)] = pieces["recognition.points"]
        wait_until(page, "await caches.match(`stored/${argument}`)", sha256)
        with host.away():
            assert pages_found(page, *photos) == [1, 2, 3, 4, 5, None]


def test_the_old_edition_and_version_work_until_the_new_are_whole(
    page, publish, pack, sheets, photos
):
    def releases():
        wait_until(page, "window.releases?.length === 1")
        expect(page.locator("#readiness")).to_have_text("Ready")
        return {*page.evaluate("releases"), *page.workers[-1].evaluate("releases")}

    publish = partial(publish, folder="guide")
    folder = publish(pack)
    old = pieces_in(folder)
    with FlakyHost(folder.parent) as host:
        page.goto(host.url + "guide/")
        save_offline(page)

        publish(stroke_pack(sheets[1:]), release=2)
        new = pieces_in(folder)
        [(table, _)] = new["recognition.table.entries"]
        host.answers[f"guide/{table}"] = None
        host.take_sent()
        page.reload()
        expect_offline_card(page, "A new version is out")
        button(page, "Update").click()
        expect_offline_card(page, "The download failed")
        assert releases() == {1}
        assert pages_found(page, photos[0], photos[5]) == [1, None]

        host.answers.clear()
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
        with host.away():
            assert pages_found(page, photos[0]) == [1]
        assert new["recognition.table.entries"][0][1] not in stored(page)

        # A saved version that loses a file which the host no longer has gives way to the host's.
        lost = next(f for f in manifest_in(folder)["files"] if f["url"].endswith("/home.js"))
        evict(page, lost["sha256"])
        publish(pack, release=3)
        page.reload(wait_until="commit")
        expect_offline_card(page, "Part of the saved copy is gone")
        assert page.evaluate("releases") == [3]


def test_the_library_adds_and_removes_packs_and_spares_another_site(
    page, publish, pack, other_pack, photos, tmp_path
):
    def add(name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
        page.locator("#file").set_input_files(file)

    def add_address(url):
        page.get_by_label("A pack’s address").fill(url)
        page.get_by_role("button", name="Add", exact=True).click()

    content = container.to_bytes(other_pack.store.sections)
    publish(pack)
    publish(other_pack, "inner")
    own, alert = page.locator("#added li"), page.get_by_role("alert")
    with FlakyHost(tmp_path) as host, Host(tmp_path) as elsewhere:
        for path in ("", "inner/"):
            page.goto(f"{host.url}{path}library.html")
            page.locator("#site").get_by_role("button", name="Save").click()
            expect(page.locator("#site .state")).to_have_text("Saved")
        inner_files = stored(page)

        page.goto(host.url + "library.html")
        expect(page.locator("#site li")).to_contain_text("5 pages")
        spoilt = content[:-99] + bytes([content[-99] ^ 1]) + content[-98:]
        for name, bad, cause in [
            ("<b>a.pdf", b"%PDF-1.7", "<b>a.pdf: not a pack"),
            ("short.pack", content[:-1], "cut short"),
            ("spoilt.pack", spoilt, "fails its checksum"),
        ]:
            add(name, bad)
            expect(alert).to_contain_text(cause)
        add_address(elsewhere.url)
        expect(alert).to_contain_text("gives a web page")
        add_address(elsewhere.url + "absent.pack")
        expect(alert).to_contain_text("answered 404")
        expect(own).to_have_count(0)

        elsewhere.answers["more.pack"] = content
        add_address(elsewhere.url + "more.pack")
        expect(own).to_contain_text("1 page")
        with host.away():
            page.reload()
            expect(own.locator(".state")).to_have_text("Saved")
            assert pages_found(page, photos[1], photos[5]) == [2, 1]
            own.get_by_role("button", name="Remove").click()
            expect(own).to_have_count(0)
            assert pages_found(page, photos[5]) == [None]
            add("more.pack", content)
            expect(own).to_have_count(1)

            page.on("dialog", lambda dialog: dialog.accept())
            for section in ("#added", "#site", "#app"):
                remove = page.locator(f"{section} li").first.get_by_role("button", name="Remove")
                remove.click()
                expect(remove).to_have_count(0)
            assert stored(page) == set()
            page.goto(host.url + "inner/library.html")
            expect(page.locator("#site .state")).to_have_text("Saved")
            assert stored(page) == inner_files
