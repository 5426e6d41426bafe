"""Fixtures: the picture book's sites, and a page that records its events and sounds."""

import wave

import pytest
from PIL import Image

from browser.page_actions import PHONE
from browser.photos import photograph, write_clip
from browser.playing.book import HOTSPOTS
from paragraph_py import index
from paragraph_py.hosting.assets import asset
from paragraph_py.hosting.folder import write_site
from paragraph_py.hosting.site import assemble_site
from support.layouts import prose
from support.models import glb, pyramid
from support.pdfs import printed, write_pdf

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
