"""The scan and the offline path in Firefox and WebKitGTK.

Neither can play a clip as its camera, so the camera here is a canvas's stream.
"""

import base64

import pytest

from browser.driving import TIMEOUT_MS
from browser.host import Host
from browser.others import firefox, webkit
from browser.scenes import CORNERS, encoded, outline_error, photograph

VIDEO_PAGE = 11
PREPARE = f"""async (text) => {{
  window.until = async (condition) => {{
    for (const end = Date.now() + {TIMEOUT_MS}; Date.now() < end; ) {{
      const value = condition();
      if (value) return value;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }}
    const scanner = document.querySelector("paragraph-scanner").shadowRoot;
    const shown = [document.body, ...scanner.querySelectorAll("[role]")].map((e) => e.innerText);
    throw new Error(`Never true: ${{condition}}. On show: ${{shown}}`);
  }};
  const enabled = () => [...document.querySelectorAll("button:enabled")];
  window.press = async (name) =>
    (await until(() => enabled().find((each) => each.innerText.trim() === name))).click();
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  window.photo = await createImageBitmap(new Blob([bytes]));
  MediaDevices.prototype.getUserMedia = async () => {{
    const {{ width, height }} = photo;
    const canvas = Object.assign(document.createElement("canvas"), {{ width, height }});
    const draw = () => canvas.getContext("2d").drawImage(photo, 0, 0);
    draw();
    setInterval(draw, 200);
    return canvas.captureStream();
  }};
  document.addEventListener("paragraph-frame", ({{ detail }}) => window.seen = detail.matches[0]);
  await until(() => !document.querySelector("#documents").hidden);
}}"""
FIND = """async () => {
  // Firefox would give this script's own imports a second copy of the app.
  document.body.append(Object.assign(document.createElement("script"), { src: "probe.js" }));
  const engine = await (await until(() => window.api)).openEngine();
  return (await engine.find(photo)).matches[0];
}"""
SAVE = """async () => {
  await press("Save offline");
  await until(() => document.body.innerText.includes("Available offline"));
}"""
SCAN = """async () => {
  await until(() => document.body.innerText.includes("Available offline"));
  await until(() => navigator.serviceWorker.controller);
  await press("Scan");
  return until(() => window.seen);
}"""
PLAY = """async () => {
  const scanner = document.querySelector("paragraph-scanner").shadowRoot;
  return until(() => scanner.querySelector(".plate video")?.currentTime);
}"""


@pytest.mark.parametrize("browser", [firefox, webkit])
def test_saves_and_then_scans_and_plays_with_the_server_gone(browser, site, sample_page, tmp_path):
    photo = base64.b64encode(encoded(photograph(sample_page(VIDEO_PAGE)))).decode()
    with browser(tmp_path) as tab:
        with Host(site) as host:
            host.answers["probe.js"] = b"import('./paragraph.js').then((m) => window.api = m)"
            tab.goto(host.url)
            tab.run(PREPARE, photo)
            online = tab.run(FIND)
            tab.run(SAVE)
        tab.goto(host.url + "index.html")
        tab.run(PREPARE, photo)
        offline = tab.run(SCAN)
        assert tab.run(PLAY) > 0
    for match in (online, offline):
        assert match["page"] == VIDEO_PAGE
        assert outline_error(match, CORNERS) < 4
