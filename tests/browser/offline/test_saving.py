"""Saving the demo's site, using it with no host, and recovering from each failure."""

import re

from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, next_match, wait_until
from browser.photos import encode_image, photograph, write_clip
from browser.saved_sites import (
    FlakyHost,
    damage,
    evict,
    expect_offline_card,
    find_in_photo,
    list_pieces,
    pages_found,
    save_offline,
    store_note,
    stored_hashes,
    stored_note_texts,
)

VIDEO_PAGE = 11
WATCH_WAKE_LOCK = """() => {
  window.wakeLocks = [];
  WakeLock.prototype.request = async () => {
    const lock = { released: false, release: async () => (lock.released = true) };
    wakeLocks.push(lock);
    return lock;
  };
}"""


def hash_of(manifest, url):
    return next(file["sha256"] for file in manifest["files"] if file["url"] == url)


def test_a_saved_site_scans_and_plays_with_the_server_gone(page, site, sample_page, clip):
    write_clip(clip, [photograph(sample_page(VIDEO_PAGE))])
    page.add_init_script(
        "StorageManager.prototype.persist = async () => window.askedToPersist = true"
    )
    with Host(site) as host:
        host.overrides["library.html"] = b"<!-- as some hosts do, this one alters pages -->"
        page.goto(host.url)
        expect_offline_card(page, "MB to download")
        page.evaluate(WATCH_WAKE_LOCK)
        save_offline(page)
        assert page.evaluate("askedToPersist")
        assert wait_until(page, "wakeLocks.length && wakeLocks.every((lock) => lock.released)")
        browser = page.context.new_cdp_session(page)
        install_errors = browser.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in install_errors} <= {"in-incognito"}
    runtime = [name for name, _ in host.sent if name.startswith("runtime/") and ".bin" in name]
    assert len(runtime) == len(set(runtime))
    browser.send("Network.clearBrowserCache")

    page.reload()
    expect(page.get_by_text("Available offline")).to_be_visible()
    button(page, "Scan").click()
    assert next_match(page)["page"] == VIDEO_PAGE
    scanner = "document.querySelector('paragraph-scanner').shadowRoot"
    wait_until(page, f"{scanner}.querySelector('.media-overlay video')?.currentTime > 0.2")
    button(page, "Your marks").click()
    expect(page.get_by_role("dialog", name="Your notes")).to_be_visible()
    assert page.evaluate("violations") == []
    for name in ("library.html", "notes?from=home"):
        assert page.goto(host.url + name).ok


def test_saving_resumes_after_each_kind_of_interruption(page, site):
    [(video, _), *_] = list_pieces(site)["media"]
    browser = page.context.new_cdp_session(page)
    with FlakyHost(site) as host:
        page.goto(host.url)
        store_note(page)
        expect(page.locator("#readiness")).to_have_text("Ready")
        origin = page.evaluate("location.origin")

        room = page.evaluate("navigator.storage.estimate()")["usage"] + 200_000
        browser.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": room})
        button(page, "Save offline").click()
        expect_offline_card(page, "There is not enough storage")
        browser.send("Storage.overrideQuotaForOrigin", {"origin": origin})

        host.soft_404s = {video}
        button(page, "Save offline").click()
        expect_offline_card(page, "The site is missing a file")
        host.soft_404s = set()

        host.held = {video}
        button(page, "Save offline").click()
        expect(page.locator("#offline progress")).to_have_attribute("value", re.compile(r"^0\.9"))
        button(page, "Pause").click()
        expect_offline_card(page, "kB to download")
        host.released.set()

        with host.unreachable():
            button(page, "Save offline").click()
            expect_offline_card(page, "The download failed")
            # Nearly all of it is here, but the copy is not complete.
            page.reload()
            expect(page.get_by_role("heading")).to_have_text("There is no connection")

        page.get_by_role("link", name="Try again").click()
        expect_offline_card(page, "kB to download")
        stored_before = stored_hashes(page)
        host.take_sent()
        save_offline(page)
        missing = {
            url
            for each in list_pieces(site).values()
            for url, sha in each
            if sha not in stored_before
        }
        assert video in missing
        assert {n for n in host.take_sent() if n.endswith((".bin", ".jpg", ".pdf"))} <= missing
        assert stored_note_texts(page) == ["Keep me"]


def test_a_damaged_copy_is_reported_and_repaired(page, site, manifest, camera_frame):
    photo, pieces = encode_image(camera_frame), list_pieces(site)
    [(table, table_hash)], [(words, words_hash), *_] = (
        pieces[name] for name in ("recognition.table.entries", "text.pages")
    )
    with FlakyHost(site) as host:
        page.goto(host.url)
        store_note(page)
        save_offline(page)
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")

        damage(page, table_hash)
        evict(page, words_hash)
        with host.unreachable():
            page.reload()
            expect_offline_card(page, "Part of the saved copy is gone")
            assert find_in_photo(page, photo) == "evicted"
        host.take_sent()
        save_offline(page)
        assert {name for name in host.take_sent() if name.endswith(".bin")} == {table, words}

        damage(page, hash_of(manifest, f"code/{manifest['version']}/home.js"))
        with host.unreachable():
            assert pages_found(page, photo) == [4]
            page.reload(wait_until="commit")
            expect(page.get_by_role("heading")).to_have_text("Part of the saved copy is gone")
        page.get_by_role("link", name="Try again").click()
        expect(page.get_by_text("Available offline")).to_be_visible()
        assert stored_note_texts(page) == ["Keep me"]


def test_a_new_service_worker_does_not_take_over_an_open_page(page, host, site):
    page.goto(host.url + "library.html")
    wait_until(page, "navigator.serviceWorker.controller !== null")
    host.overrides["sw.js"] = (site / "sw.js").read_bytes() + b"\n// A later one."
    page.evaluate("navigator.serviceWorker.ready.then((each) => each.update()).then(() => {})")
    is_waiting = "(await navigator.serviceWorker.ready).waiting?.state === 'installed'"
    wait_until(page, is_waiting)
    page.reload()
    expect(page.locator("#site li")).to_be_visible()
    assert page.evaluate(f"async () => {is_waiting}")
