"""Scanning, the offline path and the studio, in Firefox and WebKitGTK.

Neither can play a clip as its camera, and WebKitGTK's streams of a canvas stall. So here a video
that is given the camera's stream plays a file in its place.
"""

import base64
import io
import warnings

import av
import pytest

from browser.host import Host
from browser.other_browsers import firefox, webkit
from browser.page_actions import TIMEOUT_MS
from browser.photos import CORNERS, encode_image, outline_error, photograph
from paragraph_py import Pack
from support import layouts, pdfs
from support.camera import Shot

VIDEO_PAGE = 11
PREPARE = f"""async ([photoText, clipText]) => {{
  window.until = async (condition) => {{
    for (const end = Date.now() + {TIMEOUT_MS}; Date.now() < end; ) {{
      const value = condition();
      if (value) return value;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }}
    const scanner = document.querySelector("paragraph-scanner")?.shadowRoot;
    const shown = [document.body, ...(scanner?.querySelectorAll("[role]") ?? [])];
    throw new Error(`Never true: ${{condition}}. On show: ${{shown.map((e) => e.innerText)}}`);
  }};
  window.says = (words) => until(() => document.body.innerText.includes(words));
  const enabled = () => [...document.querySelectorAll("button:enabled, a")];
  window.press = async (name) =>
    (await until(() => enabled().find((each) => each.innerText.trim() === name))).click();
  window.bytesOf = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  window.photo = await createImageBitmap(new Blob([bytesOf(photoText)]));
  window.clip = URL.createObjectURL(new Blob([bytesOf(clipText)], {{ type: "video/webm" }}));
  window.seen = [];
  document.addEventListener("paragraph-frame", ({{ detail }}) => seen.push(...detail.matches));
}}"""
FAKE_CAMERA = b"""
MediaDevices.prototype.getUserMedia = async () => {
  while (!window.clip) await new Promise((resolve) => setTimeout(resolve, 50));
  const canvas = document.createElement("canvas");
  canvas.getContext("2d");
  return canvas.captureStream();
};
Object.defineProperty(HTMLMediaElement.prototype, "srcObject", {
  configurable: true,
  set(stream) { if (stream) Object.assign(this, { src: clip, loop: true }) },
});
"""
FIND = """async () => {
  // Firefox would give this script's own imports a second copy of the app.
  document.body.append(Object.assign(document.createElement("script"), { src: "probe.js" }));
  const engine = await (await until(() => window.api)).openEngine();
  return (await engine.find(photo)).matches[0];
}"""
SAVE = """async () => {
  await press("Save offline");
  await says("Available offline");
}"""
SCAN = """async () => {
  await says("Available offline");
  await until(() => navigator.serviceWorker.controller);
  await press("Scan");
  return until(() => seen[4]);
}"""
PLAY = """async () => {
  const scanner = document.querySelector("paragraph-scanner").shadowRoot;
  return until(() => scanner.querySelector(".media-overlay video")?.currentTime);
}"""
MEASURE_ORIGINALS_INK = """async () => {
  const scanner = document.querySelector("paragraph-scanner");
  const canvas = await until(() => scanner.shadowRoot.querySelector("[aria-busy=false]"));
  await until(() => scanner.shadowRoot.querySelector(".chips"));
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const levels = data.filter((_, at) => at % 4 === 1 && data[at + 2] === 255);
  return levels.filter((level) => level < 160).length / levels.length;
}"""
READ_REPORT = """async () => {
  await says("Finished");
  return document.querySelector("textarea").value;
}"""
ADD_FILES = """async (files) => {
  await says("Ready");
  const chosen = new DataTransfer();
  for (const [name, text] of Object.entries(files)) {
    chosen.items.add(new File([bytesOf(text)], name));
  }
  const input = document.querySelector("input[type=file]");
  input.files = chosen.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}"""
DOWNLOAD = """async (documents) => {
  await until(() => document.querySelectorAll(".document h2").length === documents);
  await until(() => !document.querySelector("#activity")?.offsetHeight);
  let address;
  HTMLAnchorElement.prototype.click = function () { address = this.href };
  await press("Download pack");
  const bytes = await (await fetch(await until(() => address))).arrayBuffer();
  return btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
}"""


def bytes_to_base64(content):
    return base64.b64encode(content).decode()


@pytest.fixture(scope="module")
def photo_and_clip(sample_page):
    """A photograph of a page, and a clip of it."""
    photo, clip = photograph(sample_page(VIDEO_PAGE)), io.BytesIO()
    with av.open(clip, "w", "webm") as file:
        video = file.add_stream("libvpx", 5, {"deadline": "realtime"})
        video.width, video.height, video.bit_rate = *photo.size, 8_000_000
        for frame in [*(av.VideoFrame.from_image(photo.convert("RGB")) for _ in range(30)), None]:
            file.mux(video.encode(frame))
    return [bytes_to_base64(encode_image(photo)), bytes_to_base64(clip.getvalue())]


@pytest.fixture(params=[firefox, webkit])
def browser_under_test(request):
    return request.param


@pytest.fixture
def run_visit(browser_under_test, tmp_path_factory, photo_and_clip):
    """A function that runs `visit(tab, open_page)` in a new profile of the browser."""

    def run_once(visit):
        with browser_under_test(tmp_path_factory.mktemp("profile")) as tab:

            def open_page(url):
                tab.goto(url)
                tab.run(PREPARE, photo_and_clip)
                tab.run(f"async () => {{ {FAKE_CAMERA.decode()} }}")

            return visit(tab, open_page)

    def run_with_one_retry(visit):
        # These browsers' drivers and media pipelines fail now and then on a busy machine. A fault
        # of the app's fails both times.
        try:
            return run_once(visit)
        except Exception as error:
            warnings.warn(f"Tried again after {error!r}", stacklevel=1)
            return run_once(visit)

    return run_with_one_retry


def test_the_self_test_passes(run_visit, browser_under_test, host, site, manifest):
    script = f"code/{manifest['version']}/selftest.js"
    host.overrides[script] = FAKE_CAMERA + (site / script).read_bytes()

    def visit(tab, open_page):
        open_page(host.url + "selftest.html")
        report = tab.run(READ_REPORT)
        assert report.count(": passed") == 5, report
        return report

    assert ("wasm-gc: avoided" in run_visit(visit)) == (browser_under_test is webkit)


def test_saves_and_then_scans_plays_and_opens_a_page_with_the_server_gone(run_visit, site):
    def visit(tab, open_page):
        with Host(site) as host:
            host.overrides["probe.js"] = b"import('./paragraph.js').then((m) => window.api = m)"
            open_page(host.url)
            online = tab.run(FIND)
            tab.run(SAVE)
        open_page(host.url + "index.html")
        scanned = online, tab.run(SCAN), tab.run(PLAY)
        open_page(host.url + "page.html#page=2")
        return *scanned, tab.run(MEASURE_ORIGINALS_INK)

    online, offline, seconds_played, ink_share = run_visit(visit)
    assert 0.02 < ink_share < 0.3
    assert seconds_played > 0
    for match in (online, offline):
        assert match["page"] == VIDEO_PAGE
        assert outline_error(match, CORNERS) < 4


def test_the_studio_makes_a_pack_and_keeps_its_work(
    run_visit, browser_under_test, host, site, tmp_path
):
    pdf = pdfs.write_pdf(tmp_path / "guide.pdf", [layouts.prose(1), layouts.prose(2)])
    files = {path.name: bytes_to_base64(path.read_bytes()) for path in (pdf, site / "selftest.jpg")}

    def visit(tab, open_page):
        open_page(host.url + "studio.html")
        tab.run(ADD_FILES, files)
        pack_text = tab.run(DOWNLOAD, len(files))
        if browser_under_test is webkit:
            tab.run("(words) => says(words)", "This browser cannot keep your work")
            return [pack_text]
        open_page(host.url + "studio.html")
        return pack_text, tab.run(DOWNLOAD, len(files))

    for number, text in enumerate(run_visit(visit)):
        path = tmp_path / f"{number}.pack"
        path.write_bytes(base64.b64decode(text))
        pack = Pack.open(path)
        (found,) = pack.find(Shot(pdfs.printed(pdf, 2)).image())
        assert (found.document, found.page) == ("guide.pdf", 2)
        assert pack.find(site / "selftest.jpg")[0].document == "selftest.jpg"
