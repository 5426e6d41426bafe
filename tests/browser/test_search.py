"""A site with a search server: what is sent and when, and what a bad server can do."""

import json
import zlib

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import PHONE, next_match, opened_page, scan, status, wait_until
from browser.photos import as_text, photograph, write_clip
from browser.reader_actions import card, middle, tap
from paragraph_py import index
from paragraph_py.pack import container
from paragraph_py.pack.store import DOCUMENTS
from support.layouts import prose
from support.pdfs import printed, write_pdf
from support.serving import search_server

NOTE, PICTURE = [60, 90, 300, 140], [60, 200, 220, 300]
REMOTE_PAGES = 7
LOCAL, STRANGER = "local.pdf", "stranger.pdf"
OPEN = "async () => { window.engine = await (await import('./paragraph.js')).openEngine(); }"
FIND = """async ([text, options]) => {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return engine.find(await createImageBitmap(new Blob([bytes])), options);
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    write_pdf(folder / "remote.pdf", map(prose, range(REMOTE_PAGES)), title="Far away")
    write_pdf(folder / LOCAL, [prose(20)])
    write_pdf(folder / STRANGER, [prose(21)])
    index([folder / LOCAL]).save(folder / "local.pack")
    pack = index([folder / "remote.pdf"], detail="compact")
    Image.new("RGB", (160, 100), "purple").save(folder / "picture.png")
    note, image = {"kind": "note", "text": "Built 1821"}, {"kind": "image", "src": "picture.png"}
    entries = [
        {"document": "remote.pdf", "page": 2, "rect": rect, "title": title, "actions": [action]}
        for title, rect, action in (("Harbour", NOTE, note), ("Purple", PICTURE, image))
    ]
    pack.set_hotspots({"hotspots": entries}, folder=folder)
    pack.save(folder / "remote.pack")
    return folder


@pytest.fixture(scope="module")
def picture(folder):
    def of(number, document="remote.pdf"):
        return photograph(Image.fromarray(printed(folder / document, number, 5).grey))

    return of


@pytest.fixture(scope="module")
def shot(picture):
    return picture(2)


@pytest.fixture(scope="module")
def sites(folder):
    with Host(folder) as host:
        yield host


@pytest.fixture(scope="module")
def server(folder, sites, paragraph):
    with search_server(folder / "remote.pack", "--allow-origin", sites.url) as running:
        paragraph("site", "-o", folder / "bare", "--search", running.url)
        paragraph("site", folder / "local.pack", "-o", folder / "both", "--search", running.url)
        yield running


def watch(page, sites):
    """The requests that leave the site's origin, the worker's too."""
    sent = []
    origin = sites.url.rsplit("/", 3)[0]
    page.context.on("request", lambda each: f"{origin}/" in each.url or sent.append(each))
    return sent


def more_frames(page, count):
    wait_until(page, "results.length > argument", page.evaluate("results.length") + count)


def test_from_the_camera_through_the_server_to_a_hotspot(page, sites, server):
    sent = watch(page, sites)
    page.goto(f"{sites.url}bare/")
    expect(page.locator("#home footer")).to_contain_text(f"are sent to {server.url[7:-1]}")
    scan(page, f"{sites.url}bare/")
    match = next_match(page)
    assert (match["document"], match["page"]) == ("remote.pdf", 2)
    expect(page.locator(".surface img")).to_have_js_property("naturalWidth", 160)

    count = len(sent)
    more_frames(page, 15)
    assert page.evaluate("results.slice(-10).some(({ tracked }) => tracked)")
    tap(page, middle(NOTE))
    expect(card(page, "Harbour")).to_contain_text("Built 1821")
    assert len(sent) == count
    assert page.evaluate("violations") == []

    kinds = [request.url.removeprefix(server.url).partition("/")[0] for request in sent]
    assert list(dict.fromkeys(kinds)) == ["search", "excerpts", "media"]
    for request in (each for each in sent if each.method != "GET"):
        assert len(request.post_data) < 80_000  # the frame has 921,600 pixels
        ((key, views),) = json.loads(request.post_data).items()
        assert key == "views"
        for view in views:
            assert set(view) - {"codes"} == {"sigma", "x", "y", "area", "thorough"}
            assert len(view["x"]) == len(view["y"]) == len(view["area"]) <= 2000


def test_a_silent_server_stalls_no_frame(page, sites, server, clip, picture):
    write_clip(clip, [picture(1, STRANGER)])
    unanswered = []
    page.context.route(f"{server.url}**", lambda route: unanswered.append(route))
    scan(page, f"{sites.url}both/")
    expect(page.locator("paragraph-scanner .sending")).to_contain_text("are sent to 127.0.0.1")
    expect(status(page)).to_contain_text("too slow")
    assert page.evaluate("results.filter(({ reason }) => /^Asking/.test(reason)).length") > 4
    assert 1 <= len(unanswered) < page.evaluate("results.length") / 3


@pytest.fixture(scope="module")
def opened(chromium, sites, server):
    """A page with the engine of the site that has a pack of its own."""
    with opened_page(chromium, **PHONE) as page:
        page.goto(f"{sites.url}both/")
        page.evaluate(OPEN)
        yield page, watch(page, sites)


def find(page, image, **options):
    return page.evaluate(FIND, [as_text(image, quality=90), options])


def named(result):
    return [(match["document"], match["page"]) for match in result["matches"]]


def test_a_local_page_sends_nothing(opened, picture):
    page, sent = opened
    sent.clear()
    image = picture(1, LOCAL)
    assert named(find(page, image)) == [(LOCAL, 1)]
    for frame in range(6):
        assert named(find(page, image, live=True, time=frame / 10)) == [(LOCAL, 1)]
    assert sent == []


def test_photos_are_found_and_only_the_last_few_pages_kept(opened, picture):
    page, sent = opened
    for number in range(1, 6):
        assert named(find(page, picture(number))) == [("remote.pdf", number)]
    sent.clear()
    assert named(find(page, picture(4))) == [("remote.pdf", 4)]
    assert sent == []
    assert named(find(page, picture(1))) == [("remote.pdf", 1)]
    assert sent[0].url.endswith("/search")

    result = find(page, picture(1, STRANGER))
    assert (result["matches"], "does not have this page" in result["reason"]) == ([], True)


def bomb(folder):
    names = zlib.compress(b"[" + b" " * 50_000_000 + b"]")
    return container.to_bytes(container.read(folder / "local.pack") | {DOCUMENTS: names})


ASTRAY = json.dumps({"editions": [], "excerpts": [{"edition": "../..", "pages": [1]}]})
TROUBLES = {
    "down": ("search", None, "cannot be reached"),
    "busy": ("search", {"status": 429}, "is busy"),
    "refusing": ("search", {"status": 403, "body": "<b>Ring 555</b>"}, "refuses this site"),
    "not JSON": ("search", {"body": "<html>"}, "cannot be used"),
    "astray": ("search", {"body": ASTRAY}, "cannot be used"),
    "long": ("search", {"body": " " * 300_000 + '{"editions":[],"excerpts":[]}'}, "cannot be used"),
    "no pack": ("excerpts/**", {"body": "nonsense"}, "cannot be used"),
    "bomb": ("excerpts/**", bomb, "cannot be used"),
}


@pytest.mark.parametrize("trouble", TROUBLES)
def test_a_bad_server_gives_a_hint_and_harms_nothing(opened, server, picture, folder, trouble):
    page, sent = opened
    path, answer, hint = TROUBLES[trouble]
    answer = {"body": answer(folder)} if callable(answer) else answer
    anyone = {"Access-Control-Allow-Origin": "*"}

    def misbehave(route):
        return route.fulfill(**answer, headers=anyone) if answer else route.abort()

    wanted = picture(REMOTE_PAGES)
    with page.context.route(server.url + path, misbehave):
        result = find(page, wanted)
    assert (result["matches"], hint in result["reason"]) == ([], True), result["reason"]
    assert named(find(page, picture(1, LOCAL))) == [(LOCAL, 1)]
    assert all(request.url.startswith(server.url) for request in sent)
