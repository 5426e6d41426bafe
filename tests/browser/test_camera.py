"""Scanning with the camera in index.html."""

import re

import numpy as np
from playwright.sync_api import expect

from browser.driving import (
    PHONE,
    assert_outlined,
    button,
    drawn_line,
    next_match,
    scan,
    status,
    track_states,
    wait_until,
)
from browser.scenes import (
    CORNERS,
    FRAME,
    bare_desk,
    outline_error,
    photograph,
    placed_corners,
    write_clip,
)


def test_names_the_page_and_reports_where_it_is(page, host, manifest):
    page.goto(host.url)
    expect(page.locator("#sample")).to_be_visible()
    expect(page.get_by_role("button", name="scan", include_hidden=True)).to_have_count(1)
    button(page, "Scan").click()
    match = next_match(page)

    document = manifest["packs"][0]["documents"][0]
    assert (match["document"], match["page"]) == (document["name"], 4)
    assert np.abs(placed_corners(match) - CORNERS).max() < 3
    assert outline_error(match, CORNERS) < 3
    label = manifest["sample"]["pages"][3]["label"]
    expect(status(page)).to_have_text(f"Page {label} {document['title']}")
    result = page.evaluate("results.at(-1)")
    assert result.keys() == {"matches", "ms", "reason", "tracked"}
    assert result["ms"] > 0
    assert (result["reason"], result["tracked"]) == (None, False)


def test_outline_lies_on_the_page_in_any_box_fit_and_pixel_ratio(open_page, host):
    page = open_page(**PHONE, device_scale_factor=2.5)
    scan(page, host.url)
    next_match(page)
    for box in ((390, 780), (780, 390)):
        page.set_viewport_size({"width": box[0], "height": box[1]})
        stretch = np.divide(box, FRAME)
        for fit, scale in {"cover": max(stretch), "contain": min(stretch), "fill": stretch}.items():
            page.locator("video").evaluate("(video, fit) => video.style.objectFit = fit", fit)
            next_match(page)
            assert_outlined(page, (CORNERS - np.divide(FRAME, 2)) * scale + np.divide(box, 2))
        assert page.locator("canvas.overlay").evaluate("canvas => canvas.width") == box[0] * 2.5


def test_follows_a_turned_page(page, host, clip, shot, sample_page):
    write_clip(clip, [shot] * 15 + [photograph(sample_page(7))] * 15)
    scan(page, host.url)
    seen = "new Set(results.flatMap((r) => r.matches.map((match) => match.page)))"
    wait_until(page, f"{seen}.size > 1")
    assert sorted(page.evaluate(f"[...{seen}]")) == [4, 7]


def test_keeps_the_page_for_a_few_frames_then_gives_the_engines_hint(page, host, clip, shot):
    write_clip(clip, [shot] * 15 + [bare_desk()] * 45)
    scan(page, host.url)
    page.evaluate(
        """() => {
          const shadow = document.querySelector("paragraph-scanner").shadowRoot;
          addEventListener("paragraph-frame", ({ detail }) => {
            detail.said = shadow.querySelector(".status").textContent;
            detail.state = detail.matches.length ? "F" : detail.said.startsWith("Page") ? "k" : "h";
          });
        }"""
    )
    states = "results.map((result) => result.state).join('')"
    wait_until(page, f"/Fk*h/.test({states})")
    # Found, kept for five frames, then a hint.
    dropped = re.search("F(k*)h", page.evaluate(states))
    assert dropped[1] == "kkkkk"
    result = page.evaluate("(index) => results[index]", dropped.end() - 1)
    assert result["said"] == result["reason"]


def test_shows_the_camera_and_real_progress_while_loading(page, host, manifest):
    host.held = {manifest["runtime"]["wasm"]["url"]}
    scan(page, host.url)
    scanner = page.locator("paragraph-scanner")
    expect(scanner.locator("video")).to_have_js_property("videoWidth", FRAME[0])
    total = sum(path.stat().st_size for path in host.folder.rglob("*.bin"))
    loaded = total - manifest["runtime"]["wasm"]["bytes"]
    expect(scanner).to_contain_text(f"Loading {loaded / 1e6:.1f} of {total / 1e6:.1f} MB")
    expect(scanner.get_by_role("progressbar")).to_have_js_property("value", loaded / total)

    host.released.set()
    assert next_match(page)["page"] == 4
    expect(scanner.get_by_role("progressbar")).to_be_hidden()


def test_every_way_out_releases_the_camera(page, host):
    page.goto(host.url)
    ways = (button(page, "Close").click, page.go_back, lambda: page.keyboard.press("Escape"))
    for opened, leave in enumerate(ways, start=1):
        button(page, "Scan").click()
        next_match(page)
        assert track_states(page)[-1] == "live"
        leave()
        expect(button(page, "Scan")).to_be_focused()
        assert track_states(page) == ["ended"] * opened

    # Closed while the browser is still asking for permission.
    page.evaluate("() => { window.permission = new Promise((allow) => window.allow = allow) }")
    button(page, "Scan").click()
    assert len(drawn_line(page)) == 0
    button(page, "Close").click()
    expect(button(page, "Scan")).to_be_visible()
    page.evaluate("allow()")
    wait_until(page, "tracks[3]?.readyState === 'ended'")
    assert len(page.workers) == 1


def test_closes_every_frame_that_it_captures(page, host):
    page.add_init_script(
        """window.bitmaps = [];
        const { transferToImageBitmap } = OffscreenCanvas.prototype;
        OffscreenCanvas.prototype.transferToImageBitmap = function () {
          bitmaps.push(transferToImageBitmap.call(this));
          return bitmaps.at(-1);
        };"""
    )
    scan(page, host.url)
    wait_until(page, "results.length > 20")
    # One with the worker, one waiting.
    assert page.evaluate("bitmaps.filter((bitmap) => bitmap.width).length") <= 2
    button(page, "Close").click()
    wait_until(page, "bitmaps.length > 20 && bitmaps.every((bitmap) => !bitmap.width)")


def test_only_fetches_the_sites_own_files_and_nothing_while_scanning(page, host, manifest):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: requests.append(socket))
    scan(page, host.url)
    next_match(page)
    before = len(requests)
    wait_until(page, "results.length > 20")
    assert len(requests) == before

    own = {host.url + path.relative_to(host.folder).as_posix() for path in host.folder.rglob("*")}
    fetched = {request.url for request in requests if not request.url.startswith("blob:")}
    assert host.url + manifest["packs"][0]["edition"]["url"] in fetched
    assert fetched <= own | {host.url}
    assert {(request.method, request.post_data) for request in requests} == {("GET", None)}
    assert page.evaluate("violations") == []
