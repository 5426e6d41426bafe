"""Pages that speak and move, and what a page's own script hears of them."""

import hashlib
import io
import json
import re
import wave

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import PHONE, TIMEOUT_MS, button, start_scanning, wait_until
from browser.photos import CORNERS, empty_desk, photograph, write_clip
from browser.reader_actions import SCANNER, card, chips, page_to_screen, rect_centre, tap
from browser.saved_sites import FlakyHost, save_offline
from browser.studio_actions import (
    LAPTOP,
    add_files,
    download_pack,
    drag_on_page,
    page_tiles,
    press,
    save_hotspot,
)
from browser.test_accessibility import axe_violations
from bundle.downloads import node_packages
from paragraph_py import index
from paragraph_py.content import page_json
from paragraph_py.hosting.assets import asset
from paragraph_py.hosting.folder import write_site
from paragraph_py.hosting.site import assemble_site
from paragraph_py.pack import container
from support.layouts import prose
from support.manual import examples
from support.models import glb, gltf, pyramid
from support.pdfs import printed, write_pdf

MODEL_RECT, SIDE_RECT = [180, 160, 420, 400], [60, 440, 200, 500]
MAGENTA, GREEN = (255, 0, 255), (0, 255, 0)
MODEL, SOUND = {"kind": "model", "src": "pyramid.glb"}, {"kind": "audio", "src": "long.wav"}
LINK = {"kind": "link", "href": "https://example.org/"}
HOTSPOTS = [
    (1, MODEL_RECT, "Boat", "found", [MODEL, SOUND]),
    (1, SIDE_RECT, "Bell", "tap", [SOUND]),
    (2, MODEL_RECT, "Film", "found", [{"kind": "video", "src": "film.mp4"}]),
    (3, MODEL_RECT, "Tower", "tap", [MODEL]),
    (3, SIDE_RECT, "Shop", "tap", [LINK]),
    (4, MODEL_RECT, "Left", "found", [SOUND]),
    (5, MODEL_RECT, "Right", "found", [SOUND]),
]
# Records the scanner's events. It also allows sound only after a tap, as Safari on a phone does,
# and fakes a voice whose utterances end when a test says so.
RECORD_EVENTS_AND_SOUND = """
window.heard = [];
for (const type of ["found", "lost", "action"]) {
  document.addEventListener(`paragraph-${type}`, (event) => {
    const { match, hotspot, action, trigger } = event.detail;
    heard.push([type, match.page, hotspot?.id, action?.kind, trigger].filter(Boolean).join(" "));
    if (window.cancels) event.preventDefault();
  });
}
const { play, load } = HTMLMediaElement.prototype, touched = new WeakSet();
let isTap = false;
addEventListener("click", () => { isTap = true; setTimeout(() => (isTap = false)); }, true);
window.players = new Set();
window.starts = 0;
window.sounding = () => [...players].filter((player) => !player.paused && !player.muted);
HTMLMediaElement.prototype.load = function () {
  if (isTap) touched.add(this);
  load.call(this);
};
HTMLMediaElement.prototype.play = function () {
  if (isTap || this.controls) touched.add(this);
  if (this.muted) return play.call(this);
  if (!touched.has(this)) return Promise.reject(new DOMException("", "NotAllowedError"));
  players.add(this);
  starts += 1;
  return play.call(this);
};
window.voices = [{ name: "Own", lang: "en-US", localService: true }];
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = (utterance) => utterance.text && spoken.push((window.saying = utterance));
speechSynthesis.cancel = () => (window.saying = null);
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("playing")
    write_pdf(folder / "book.pdf", [prose(seed) for seed in range(1, 6)])
    (folder / "pyramid.glb").write_bytes(glb(*pyramid()))
    (folder / "film.mp4").write_bytes(asset("sample/media/ferry.mp4").read_bytes())
    with wave.open(str(folder / "long.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 300)
    return folder


@pytest.fixture(scope="module")
def book(folder):
    pack = index([folder / "book.pdf"])
    write_site(assemble_site({"book": pack.store}), folder / "plain")
    entries = [
        {"page": number, "rect": rect, "title": title, "id": title.lower()}
        | {"when": when, "actions": actions}
        for number, rect, title, when, actions in HOTSPOTS
    ]
    pack.set_hotspots(entries, folder=folder)
    return pack


@pytest.fixture(scope="module")
def site(folder, book):
    write_site(assemble_site({"book": book.store}), folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def page_image(folder):
    return lambda number: Image.fromarray(printed(folder / "book.pdf", number, 5).grey)


@pytest.fixture(scope="module")
def camera_frame(page_image):
    return photograph(page_image(1))


@pytest.fixture
def show_to_camera(clip, tmp_path):
    """A function that changes what the open camera sees, by rewriting the clip's file in place."""

    def change(frame):
        write_clip(tmp_path / "next.y4m", [frame])
        with clip.open("r+b") as file:
            file.write((tmp_path / "next.y4m").read_bytes())

    return change


@pytest.fixture
def page(open_page):
    page = open_page(**PHONE)
    page.add_init_script(RECORD_EVENTS_AND_SOUND)
    yield page
    assert page.evaluate("violations") == []


def narration_bar(page):
    return page.get_by_role("region", name="Narration")


def expect_events(page, *events):
    """Wait for exactly these events since the last call, in any order."""
    wait_until(page, "heard.length >= argument", len(events))
    assert sorted(page.evaluate("heard.splice(0)")) == sorted(events)


def pixels_with_colour(page, colour):
    """Return the (N, 2) CSS pixels of the screen that have this colour."""
    pixels = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
    return np.argwhere(np.abs(pixels - colour).max(axis=2) < 40)[:, ::-1]


def wait_for_square(page, colour, rect):
    """Wait until the pixels of a colour fill a rectangle of the page, as a low pyramid's do."""
    left, top, right, bottom = rect
    corners = np.array([page_to_screen(page, (x, y)) for x in (left, right) for y in (top, bottom)])
    expected, found = np.array([corners.min(axis=0), corners.max(axis=0)]), None
    for _ in range(TIMEOUT_MS // 200):
        if len(points := pixels_with_colour(page, colour)):
            found = np.array([points.min(axis=0), points.max(axis=0) + 1])
            if np.abs(found - expected).max() < 4:
                return
        page.wait_for_timeout(200)
    raise AssertionError(f"{found} is not {expected}")


def model_viewer_url(site):
    return json.loads((site / "site.json").read_bytes())["workshop"]["tools"]["models"]["url"]


def test_each_page_of_a_saved_book_plays_once_when_it_is_turned_to(
    page, site, page_image, camera_frame, show_to_camera
):
    with FlakyHost(site) as host:
        page.goto(host.url)
        save_offline(page)
        host.reachable = False
        start_scanning(page, host.url)
        expect_events(page, "found 1", "action 1 boat model found", "action 1 boat audio found")
        wait_for_square(page, MAGENTA, MODEL_RECT)
        wait_until(page, "sounding()[0]?.currentTime > 0")

        # A lowered phone neither stops it nor starts it again.
        show_to_camera(empty_desk())
        expect_events(page, "lost 1")
        expect(page.locator(".models")).to_be_hidden()
        show_to_camera(camera_frame)
        expect_events(page, "found 1")
        expect(page.locator(".models")).to_be_visible()
        assert page.evaluate("[starts, sounding().length]") == [1, 1]

        # It makes way for a sound that is tapped, and goes on from where it was.
        seconds = page.evaluate("sounding()[0].currentTime")
        tap(page, rect_centre(SIDE_RECT))
        expect_events(page, "action 1 bell audio tap")
        wait_until(page, "sounding().length === 1 && sounding()[0].controls")
        button(card(page), "Done").click()
        narration_bar(page).get_by_label("Speed").select_option("1.5")
        button(narration_bar(page), "Play").click()
        playing = "sounding().map((it) => [it.playbackRate, it.currentTime])[0]"
        speed, resumed = wait_until(page, playing)
        assert speed == 1.5
        assert resumed >= seconds

        # No tap has touched a new page's video, so one is asked for.
        show_to_camera(photograph(page_image(2)))
        expect_events(page, "lost 1", "found 2", "action 2 film video found")
        expect(narration_bar(page)).to_contain_text("Tap Play to hear this page.")
        expect(page.locator(".models")).to_be_hidden()
        assert page.evaluate("sounding().length") == 0
        button(narration_bar(page), "Play").click()
        expect(narration_bar(page)).to_be_hidden()
        film = "(it) => [it.currentTime === it.duration, it.paused, it.muted]"
        assert page.locator(".media-overlay video").evaluate(film) == [True, True, True]

        show_to_camera(camera_frame)
        expect_events(
            page, "lost 2", "found 1", "action 1 boat model found", "action 1 boat audio found"
        )
        wait_until(page, "sounding().length === 1")
        button(page, "Close").click()
        expect_events(page, "lost 1")
        wait_until(page, "sounding().length === 0")
        expect(page.locator(".models")).to_have_count(0)


def test_a_spread_speaks_in_turn_and_hands_free_mode_reads_the_rest(
    page, host, site, book, page_image, clip, show_to_camera
):
    spread = Image.new("L", (2 * page_image(4).width, page_image(4).height))
    for place, number in enumerate((4, 5)):
        spread.paste(page_image(number), (place * page_image(4).width, 0))
    corners = np.array([[10.0, 380], [710, 385], [712, 880], [8, 875]])
    write_clip(clip, [photograph(spread, corners)])
    start_scanning(page, host.url)
    expect_events(
        page, "found 4", "found 5", "action 4 left audio found", "action 5 right audio found"
    )
    titles = []
    for started in (1, 2):
        wait_until(page, "starts === argument && sounding()[0]?.duration", started)
        titles.append(narration_bar(page).locator("> span").inner_text())
        page.evaluate("sounding()[0].currentTime = sounding()[0].duration")
    assert sorted(titles) == ["Left", "Right"]
    expect(narration_bar(page)).to_be_hidden()

    show_to_camera(photograph(page_image(3)))
    expect_events(page, "lost 4", "lost 5", "found 3")
    button(page, "Read the text").click()
    page.evaluate("voices[0].localService = false")
    button(card(page), "Read each page aloud").click()
    expect(narration_bar(page)).to_contain_text("The only voice for these pages is online.")
    assert page.evaluate("spoken") == []
    assert axe_violations(page) == []
    button(narration_bar(page), "Play").click()
    first = wait_until(page, "window.saying?.text")
    assert first.startswith(page_json(book.store, 2)["words"][0]["text"])
    page.evaluate("saying.onend()")
    second = wait_until(page, "spoken[1]?.text")
    button(narration_bar(page), "Pause").click()
    wait_until(page, "!saying")
    narration_bar(page).get_by_label("Speed").select_option("2")
    button(narration_bar(page), "Play").click()
    assert wait_until(page, "saying && [saying.text, saying.rate]") == [second, 2]

    # A page with a narration of its own plays that, and is not read as well.
    show_to_camera(photograph(page_image(4)))
    expect_events(page, "lost 3", "found 4", "action 4 left audio found")
    wait_until(page, "!saying && sounding().length === 1")
    show_to_camera(photograph(page_image(3)))
    expect_events(page, "lost 4", "found 3")
    assert wait_until(page, "!sounding().length && saying?.text") == first
    button(page, "Settings").click()
    page.get_by_role("checkbox", name="Read each page aloud").uncheck()
    wait_until(page, "!saying")
    expect(narration_bar(page)).to_be_hidden()
    button(page, "Settings").click()

    # A script can keep any action from happening. Only then does a model bring three.js.
    page.evaluate("window.cancels = true")
    chips(page).get_by_role("link", name="Shop").click()
    button(chips(page), "Tower").click()
    expect_events(page, "action 3 shop link tap", "action 3 tower model tap")
    assert (len(page.context.pages), card(page).count()) == (1, 0)
    assert model_viewer_url(site) not in dict(host.sent)
    page.evaluate("window.cancels = false")
    host.overrides[model_viewer_url(site)] = None
    tap(page, rect_centre(MODEL_RECT))
    expect(card(page, "Tower")).to_contain_text("The site is missing a file")
    button(card(page), "Done").click()
    del host.overrides[model_viewer_url(site)]
    tap(page, rect_centre(MODEL_RECT))
    wait_for_square(page, MAGENTA, MODEL_RECT)
    assert axe_violations(page) == []
    button(card(page), "Hide").click()
    expect(page.locator(".models")).to_be_hidden()


def test_a_site_without_models_saves_no_viewer_and_checks_an_added_packs_model(page, folder, book):
    with Host(folder / "plain") as host:
        page.goto(host.url)
        save_offline(page)
        assert not {model_viewer_url(host.folder), "paragraph.d.ts"} & dict(host.sent).keys()

        # A pack that was not made by `paragraph` may hold anything under a model's name.
        tree, buffer = pyramid()
        fetching = glb(tree | {"images": [{"uri": host.url + "beacon.png"}]}, buffer)
        name = f"{hashlib.sha256(fetching).hexdigest()}.glb"
        sections = book.store.sections | {f"media.{name}": memoryview(fetching)}
        host.overrides["other.pack"] = container.to_bytes(sections)
        ask = """async (names) => {
          const engine = await (await import("./paragraph.js")).openEngine();
          await engine.call("tryPack", "other", await (await fetch("other.pack")).blob());
          const ask = (name) => engine.call("media", { pack: "other", index: 0 }, name);
          return Promise.all(names.map((name) => ask(name).then((b) => b.type, (e) => e.code)));
        }"""
        own = book.hotspots()["hotspots"][0]["actions"][0]["src"]
        assert page.evaluate(ask, [own, name]) == ["model/gltf-binary", "pack"]


def test_the_manuals_three_js_example_stands_a_cube_on_the_page(page, host, page_image, clip):
    (example,) = (code for code in examples("docs/javascript.md", "js") if "THREE" in code)
    for file in (node_packages() / "node_modules/three/build").glob("three.*.js"):
        host.overrides[file.name] = file.read_bytes()
    host.overrides["own.html"] = f"""<!doctype html>
        <meta name="viewport" content="width=device-width">
        <script type="importmap">{{"imports": {{"three": "./three.module.js"}}}}</script>
        <script type="module" src="paragraph.js"></script>
        <paragraph-scanner plain style="height: 500px"></paragraph-scanner>
        <script type="module">{example}
          // Flat and of one colour, so that a screenshot shows just where it stands.
          cube.material = new THREE.MeshBasicMaterial({{ color: "lime" }});
          cube.scale.z = cube.position.z = -0.001;
        </script>""".encode()
    page.goto(host.url + "own.html")
    wait_for_square(page, GREEN, [200, 250, 300, 350])
    assert page.request.get(host.url + "paragraph.d.ts").text().count("paragraph-found") == 1

    # A page that only trembles keeps its pose, and a focal length that is given is used.
    write_clip(clip, [photograph(page_image(1), np.add(CORNERS, (dx, 0))) for dx in (0, 3, 6, 3)])
    page.evaluate(f"{SCANNER}.findOptions = {{ focal: 1500 }}; {SCANNER}.start()")
    wait_until(page, f"{SCANNER}.scene.result?.focal === 1500 && {SCANNER}.scene.pages[0]?.pose")
    page.evaluate("window.seen = []")
    page.evaluate(f"void {SCANNER}.addLayer({{ draw: (_, it) => seen.push(...it.pages) }})")
    poses = wait_until(page, "seen.length > 8 && seen.map(({ pose }) => pose)")
    assert np.ptp(poses, axis=0)[:12].max() < 0.02
    assert np.ptp(poses, axis=0)[12:].max() < 0.02 * abs(poses[0][14])


def test_the_studio_gives_a_page_a_model_that_stands_when_it_is_found(
    open_page, host, folder, tmp_path
):
    page = open_page(**LAPTOP)
    (tmp_path / "boat.gltf").write_bytes(gltf(*pyramid()))
    tree, buffer = pyramid()
    packed = tree | {"extensionsRequired": ["KHR_draco_mesh_compression"]}
    (tmp_path / "packed.glb").write_bytes(glb(packed, buffer))
    page.goto(f"{host.url}studio.html")
    add_files(page, write_pdf(tmp_path / "leaf.pdf", [prose(1)]))
    page_tiles(page).first.click()
    drag_on_page(page, MODEL_RECT[:2], MODEL_RECT[2:], 595)
    page.get_by_label("On a tap").select_option("model")
    page.get_by_label("Starts").select_option("found")
    page.get_by_role("textbox", name="ID (optional").fill("boat")
    for name in ("packed.glb", "boat.gltf"):
        with page.expect_file_chooser() as chooser:
            button(page, re.compile("Choose (a|another) file")).click()
        chooser.value.set_files(tmp_path / name)
        if name == "packed.glb":
            press(page, "Save")
            expect(page.get_by_text("it needs Draco compression")).to_be_visible()
    save_hotspot(page)
    press(page, "Try this page")
    expect(page.locator(".models")).to_be_visible()
    for _ in range(2):
        dialogs = page.locator("dialog[open]").count()
        page.keyboard.press("Escape")
        expect(page.locator("dialog[open]")).to_have_count(dialogs - 1)
    (made,) = download_pack(page, tmp_path).hotspots()["hotspots"]
    assert (made["id"], made["when"], made["actions"][0]["kind"]) == ("boat", "found", "model")
