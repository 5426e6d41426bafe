"""Scanning with the camera in index.html."""

import numpy as np
from playwright.sync_api import expect

from browser.page_actions import (
    PHONE,
    assert_outlined,
    button,
    next_match,
    overlay_pixels,
    scanner_status,
    start_scanning,
    track_states,
    wait_until,
)
from browser.photos import (
    CORNERS,
    FRAME,
    match_corners,
    outline_error,
)
from browser.saved_sites import list_pieces

READ_CONTENT = """async (page) =>
  (await (await import('./paragraph.js')).openEngine()).call('pageContent', page)"""


def test_scanning_names_the_page_and_reports_its_position(page, host, manifest):
    page.goto(host.url)
    expect(page.locator("#sample")).to_be_visible()
    expect(page.get_by_role("button", name="scan", include_hidden=True)).to_have_count(1)
    button(page, "Scan").click()
    match = next_match(page)

    document = manifest["packs"][0]["documents"][0]
    assert (match["document"], match["page"]) == (document["name"], 4)
    assert np.abs(match_corners(match) - CORNERS).max() < 3
    assert outline_error(match, CORNERS) < 3
    label = manifest["sample"]["pages"][3]["label"]
    expect(scanner_status(page)).to_have_text(f"Page {label} {document['title']}")
    result = wait_until(page, "results.find((result) => result.tracked)")
    assert result.keys() == {"matches", "ms", "reason", "hint", "tracked"}
    assert result["ms"] > 0
    assert result["reason"] is None


def test_outline_lies_on_the_page_in_any_box_fit_and_pixel_ratio(open_page, host):
    page = open_page(**PHONE, device_scale_factor=2.5)
    start_scanning(page, host.url)
    next_match(page)
    for box in ((390, 780), (780, 390)):
        page.set_viewport_size({"width": box[0], "height": box[1]})
        stretch = np.divide(box, FRAME)
        for fit, scale in {"cover": max(stretch), "contain": min(stretch), "fill": stretch}.items():
            page.locator("video").evaluate("(video, fit) => video.style.objectFit = fit", fit)
            next_match(page)
            assert_outlined(page, (CORNERS - np.divide(FRAME, 2)) * scale + np.divide(box, 2))
        assert page.locator("canvas.overlay").evaluate("canvas => canvas.width") == box[0] * 2.5


def test_the_camera_and_the_progress_show_while_the_engine_loads(page, host, manifest):
    host.held = {manifest["runtime"]["wasm"]["url"]}
    start_scanning(page, host.url)
    scanner = page.locator("paragraph-scanner")
    expect(scanner.locator("video")).to_have_js_property("videoWidth", FRAME[0])
    # All has come but the file that is held. The figures are rounded to 0.1 MB.
    loaded, total = wait_until(
        page,
        r"""(([, done, all]) => Math.abs(all - done - argument) <= 0.1 && [+done, +all])(
          document.querySelector("paragraph-scanner").shadowRoot.textContent
            .match(/Loading ([\d.]+) of ([\d.]+) MB/) ?? [])""",
        manifest["runtime"]["wasm"]["bytes"] / 1e6,
    )
    assert abs(scanner.get_by_role("progressbar").evaluate("b => b.value") - loaded / total) < 0.05

    host.released.set()
    assert next_match(page)["page"] == 4
    expect(scanner.get_by_role("progressbar")).to_be_hidden()


def test_close_back_and_escape_release_the_camera(page, host):
    page.goto(host.url)
    exits = (button(page, "Close").click, page.go_back, lambda: page.keyboard.press("Escape"))
    for opened, leave in enumerate(exits, start=1):
        button(page, "Scan").click()
        next_match(page)
        assert track_states(page)[-1] == "live"
        leave()
        expect(button(page, "Scan")).to_be_focused()
        assert track_states(page) == ["ended"] * opened

    # Closed while the browser is still asking for permission.
    page.evaluate("() => { window.permission = new Promise((allow) => window.allow = allow) }")
    button(page, "Scan").click()
    assert len(overlay_pixels(page)) == 0
    button(page, "Close").click()
    expect(button(page, "Scan")).to_be_visible()
    page.evaluate("allow()")
    wait_until(page, "tracks[3]?.readyState === 'ended'")
    assert len(page.workers) == 1


COUNT_PICTURES = """() => {
  self.pictures = [];
  const keep = (picture) => (pictures.push(picture), picture);
  const wrap = (owner, name) => {
    const original = owner[name];
    owner[name] = function (...values) {
      const made = original.apply(this, values);
      return made.then?.(keep) ?? keep(made);
    };
  };
  wrap(OffscreenCanvas.prototype, "transferToImageBitmap");
  wrap(VideoFrame.prototype, "clone");
  wrap(self, "createImageBitmap");
  // A bitmap that was lent to the worker comes back as another, which the page then shows.
  const { drawImage } = self.CanvasRenderingContext2D?.prototype ?? {};
  if (drawImage) CanvasRenderingContext2D.prototype.drawImage = function (image, ...place) {
    if (image instanceof ImageBitmap) keep(image);
    drawImage.call(this, image, ...place);
  };
  self.VideoFrame = new Proxy(VideoFrame, { construct: (Frame, of) => keep(new Frame(...of)) });
  addEventListener("message", ({ data }) => {
    const [name, picture] = data.argumentList ?? [];
    if (name?.value === "find") keep(picture.value);
  });
  self.unclosed = () => pictures.filter((picture) => picture.width || picture.codedWidth).length;
}"""
# Pyodide enters each proxy of a Python object here, and takes it out when it is destroyed.
COUNT_PROXIES = """() => {
  self.proxies = { made: 0, alive: new Set() };
  const { register, unregister } = FinalizationRegistry.prototype;
  FinalizationRegistry.prototype.register = function (target, held, token) {
    proxies.made += 1;
    proxies.alive.add(token);
    return register.call(this, target, held, token);
  };
  FinalizationRegistry.prototype.unregister = function (token) {
    proxies.alive.delete(token);
    return unregister.call(this, token);
  };
}"""
FIND_NOTHING = """async () => {
  const engine = await (await import("./paragraph.js")).openEngine();
  await engine.find(await createImageBitmap(new ImageData(8, 8)));
}"""


def test_no_frame_bitmap_or_proxy_leaks_on_either_capture_path(page, host):
    page.add_init_script(f"({COUNT_PICTURES})()")
    start_scanning(page, host.url)
    next_match(page)
    worker = page.workers[0]
    worker.evaluate(COUNT_PICTURES)
    worker.evaluate(COUNT_PROXIES)
    # The camera's own frames, and then the canvas that a browser without `rotation` needs.
    for kind in ("VideoFrame", "ImageBitmap"):
        wait_until(page, "results.length > argument", page.evaluate("results.length") + 25)
        assert worker.evaluate("pictures.at(-1).constructor.name") == kind
        assert next_match(page)["page"] == 4
        # One being read, with its copy for the worker.
        assert page.evaluate("unclosed()") <= 2
        page.evaluate("delete VideoFrame.prototype.rotation")
    for _ in range(2):
        button(page, "Freeze").click()
    next_match(page)
    button(page, "Close").click()
    wait_until(page, "unclosed() === 0")
    # Pictures are answered in order, and the worker closes each just after its answer.
    page.evaluate(FIND_NOTHING)
    worker.evaluate("new Promise(setTimeout)")
    made, alive, unclosed = worker.evaluate("[proxies.made, proxies.alive.size, unclosed()]")
    assert made >= 25
    assert alive < 10
    assert unclosed == 0


def test_only_the_sites_own_files_are_fetched_and_none_while_tracking(page, host, manifest):
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    page.on("websocket", lambda socket: requests.append(socket))
    start_scanning(page, host.url)
    # A first match brings its page's words and hotspots, and the rest of the points.
    page.evaluate(READ_CONTENT, next_match(page))
    for _, sha256 in list_pieces(host.folder)["recognition.points"]:
        wait_until(page, "await caches.match(`stored/${argument}`)", sha256)
    next_match(page)
    before = len(requests)
    wait_until(page, "results.length > argument + 20", page.evaluate("results.length"))
    assert requests[before:] == []

    own = {host.url + path.relative_to(host.folder).as_posix() for path in host.folder.rglob("*")}
    fetched = {request.url for request in requests if not request.url.startswith("blob:")}
    assert host.url + manifest["packs"][0]["edition"]["url"] in fetched
    assert fetched <= own | {host.url}
    assert {(request.method, request.post_data) for request in requests} == {("GET", None)}
    assert page.evaluate("violations") == []
