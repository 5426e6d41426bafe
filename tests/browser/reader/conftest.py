"""Fixtures: the guide's site, and one scanning page that each file's tests share."""

import wave

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import PREFIX, Host
from browser.page_actions import (
    PHONE,
    RECORDER,
    TIMEOUT_MS,
    cached_module_loader,
    start_scanning,
)
from browser.photos import photograph
from browser.reader.guide import HOTSPOTS, LINK, draw_first_page
from browser.reader_actions import (
    SCANNER,
    card,
    chips,
    rect_centre,
    run_with_module,
)
from paragraph_py import index
from paragraph_py.content import page_json
from paragraph_py.hosting.assets import asset
from support.layouts import prose
from support.pdfs import printed, write_pdf

# Browsers on a test machine have no voices.
FAKE_VOICES = """
window.voices = [];
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = (utterance) => spoken.push([utterance.text, utterance.voice?.name]);
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    write_pdf(folder / "guide.pdf", [draw_first_page, prose(3)], title="Guide")
    Image.new("RGB", (160, 100), "purple").save(folder / "picture.png")
    (folder / "film.mp4").write_bytes(asset("sample/media/ferry.mp4").read_bytes())
    with wave.open(str(folder / "sound.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 120)
    return folder


@pytest.fixture(scope="module")
def link_host(folder):
    """The host that the link leads to."""
    with Host(folder) as host:
        host.overrides["hours.html"] = b"<link rel=icon href=data:,>Nine to five"
        yield host


@pytest.fixture(scope="module")
def guide(folder, link_host):
    LINK["href"] = link_host.insecure_url + "hours.html"
    pack = index([folder / "guide.pdf"])
    entries = [
        {"document": "guide.pdf", "page": 1, "rect": rect, "title": title, "actions": actions}
        for title, (rect, actions) in HOTSPOTS.items()
    ]
    pack.set_hotspots({"hotspots": entries}, folder=folder)
    pack.save(folder / "guide.pack")
    return pack


@pytest.fixture(scope="module")
def word_centre(guide):
    """A function from one of LINE's words to its centre."""
    words = page_json(guide.store, 0)["words"]
    line = [each for each in words if 380 < rect_centre(each["rect"])[1] < 410]
    return lambda text: next(rect_centre(each["rect"]) for each in line if each["text"] == text)


@pytest.fixture(scope="module")
def site(folder, guide, run_paragraph):
    run_paragraph("site", folder / "guide.pack", "-o", folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def page_image(folder):
    return lambda number: Image.fromarray(printed(folder / "guide.pdf", number, 5).grey)


@pytest.fixture(scope="module")
def camera_frame(page_image):
    return photograph(page_image(1))


@pytest.fixture(scope="module")
def shared_scanner(chromium, site):
    with Host(site) as host:
        context = chromium.new_context(**PHONE, permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(RECORDER + FAKE_VOICES)
        context.add_init_script(cached_module_loader())
        page, errors, outside = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request",
            lambda request: host.url[: -len(PREFIX)] in request.url or outside.append(request.url),
        )
        start_scanning(page, host.url)
        yield page, errors, outside
        context.close()


@pytest.fixture
def reader(shared_scanner):
    """The scanning page, with no card and no marks. Errors and outside requests fail the test."""
    page, errors, outside = shared_scanner
    expect(chips(page).get_by_role("listitem")).to_have_count(len(HOTSPOTS))
    yield page
    run_with_module(
        page, "marks/store.js", "for (const x of await m.allMarks()) await m.removeMarks(x.id)"
    )
    if card(page).count():
        card(page).locator("> header button").click()
    page.evaluate(f"{SCANNER}.scene.frozen && {SCANNER}.start()")
    page.evaluate("new Promise(requestAnimationFrame)")  # which wipes what the card had painted
    assert errors + outside + page.evaluate("violations") == []
