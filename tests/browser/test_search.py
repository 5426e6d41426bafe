"""A site with a search server: what is sent and when, and what a bad server can do."""

import json
import zlib

import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import (
    PHONE,
    next_match,
    open_checked_page,
    scanner_status,
    start_scanning,
    wait_until,
)
from browser.photos import image_to_base64, photograph, write_clip
from browser.reader_actions import card, rect_centre, tap
from paragraph_py import index
from paragraph_py.pack import container
from paragraph_py.pack.store import DOCUMENTS
from support.layouts import prose
from support.pdfs import printed, write_pdf
from support.serving import search_server

NOTE, PICTURE = [60, 90, 300, 140], [60, 200, 220, 300]
REMOTE_PAGES = 7
LOCAL, UNKNOWN = "local.pdf", "stranger.pdf"
OPEN_ENGINE = "async () => { window.engine = await (await import('./paragraph.js')).openEngine(); }"
FIND = """async ([text, options]) => {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return engine.find(await createImageBitmap(new Blob([bytes])), options);
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    write_pdf(folder / "remote.pdf", map(prose, range(REMOTE_PAGES)), title="Far away")
    write_pdf(folder / LOCAL, [prose(20)])
    write_pdf(folder / UNKNOWN, [prose(21)])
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
def photo_of(folder):
    def of(number, document="remote.pdf"):
        return photograph(Image.fromarray(printed(folder / document, number, 5).grey))

    return of


@pytest.fixture(scope="module")
def camera_frame(photo_of):
    return photo_of(2)


@pytest.fixture(scope="module")
def sites(folder):
    with Host(folder) as host:
        yield host


@pytest.fixture(scope="module")
def server(folder, sites, run_paragraph):
    with search_server(folder / "remote.pack", "--allow-origin", sites.url) as running:
        run_paragraph("site", "-o", folder / "bare", "--search", running.url)
        run_paragraph("site", folder / "local.pack", "-o", folder / "both", "--search", running.url)
        yield running


def record_outside_requests(page, sites):
    """Return a growing list of the requests that leave the site's origin, the worker's too."""
    sent = []
    origin = sites.url.rsplit("/", 3)[0]
    page.context.on("request", lambda each: f"{origin}/" in each.url or sent.append(each))
    return sent


def wait_for_frames(page, count):
    wait_until(page, "results.length > argument", page.evaluate("results.length") + count)


def test_a_page_and_its_hotspot_are_found_through_the_server(page, sites, server):
    sent = record_outside_requests(page, sites)
    page.goto(f"{sites.url}bare/")
    expect(page.locator("#home footer")).to_contain_text(f"are sent to {server.url[7:-1]}")
    start_scanning(page, f"{sites.url}bare/")
    match = next_match(page)
    assert (match["document"], match["page"]) == ("remote.pdf", 2)
    expect(page.locator(".surface img")).to_have_js_property("naturalWidth", 160)

    count = len(sent)
    wait_for_frames(page, 15)
    assert page.evaluate("results.slice(-10).some(({ tracked }) => tracked)")
    tap(page, rect_centre(NOTE))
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


def test_a_server_that_never_answers_does_not_stall_the_frames(page, sites, server, clip, photo_of):
    write_clip(clip, [photo_of(1, UNKNOWN)])
    unanswered = []
    page.context.route(f"{server.url}**", lambda route: unanswered.append(route))
    start_scanning(page, f"{sites.url}both/")
    expect(page.locator("paragraph-scanner .sending")).to_contain_text("are sent to 127.0.0.1")
    expect(scanner_status(page)).to_contain_text("too slow")
    assert page.evaluate("results.filter(({ reason }) => /^Asking/.test(reason)).length") > 4
    assert 1 <= len(unanswered) < page.evaluate("results.length") / 3


@pytest.fixture(scope="module")
def engine_page(chromium, sites, server):
    """A page with the engine of the site that has a pack of its own."""
    with open_checked_page(chromium, **PHONE) as page:
        page.goto(f"{sites.url}both/")
        page.evaluate(OPEN_ENGINE)
        yield page, record_outside_requests(page, sites)


def find(page, image, **options):
    return page.evaluate(FIND, [image_to_base64(image, quality=90), options])


def matched_pages(result):
    return [(match["document"], match["page"]) for match in result["matches"]]


def test_a_local_page_sends_nothing(engine_page, photo_of):
    page, sent = engine_page
    sent.clear()
    image = photo_of(1, LOCAL)
    assert matched_pages(find(page, image)) == [(LOCAL, 1)]
    for frame in range(6):
        assert matched_pages(find(page, image, live=True, time=frame / 10)) == [(LOCAL, 1)]
    assert sent == []


def test_photos_are_found_and_only_the_last_few_pages_kept(engine_page, photo_of):
    page, sent = engine_page
    for number in range(1, 6):
        assert matched_pages(find(page, photo_of(number))) == [("remote.pdf", number)]
    sent.clear()
    assert matched_pages(find(page, photo_of(4))) == [("remote.pdf", 4)]
    assert sent == []
    assert matched_pages(find(page, photo_of(1))) == [("remote.pdf", 1)]
    assert sent[0].url.endswith("/search")

    result = find(page, photo_of(1, UNKNOWN))
    assert (result["matches"], "does not have this page" in result["reason"]) == ([], True)


def zip_bomb(folder):
    names = zlib.compress(b"[" + b" " * 50_000_000 + b"]")
    return container.to_bytes(container.read(folder / "local.pack") | {DOCUMENTS: names})


PATH_TRAVERSAL = json.dumps({"editions": [], "excerpts": [{"edition": "../..", "pages": [1]}]})
FAILURES = {
    "down": ("search", None, "cannot be reached"),
    "busy": ("search", {"status": 429}, "is busy"),
    "refusing": ("search", {"status": 403, "body": "<b>Ring 555</b>"}, "refuses this site"),
    "not JSON": ("search", {"body": "<html>"}, "cannot be used"),
    "path traversal": ("search", {"body": PATH_TRAVERSAL}, "cannot be used"),
    "long": ("search", {"body": " " * 300_000 + '{"editions":[],"excerpts":[]}'}, "cannot be used"),
    "no pack": ("excerpts/**", {"body": "nonsense"}, "cannot be used"),
    "bomb": ("excerpts/**", zip_bomb, "cannot be used"),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_bad_server_gives_a_hint_and_harms_nothing(
    engine_page, server, photo_of, folder, failure
):
    page, sent = engine_page
    path, answer, hint = FAILURES[failure]
    answer = {"body": answer(folder)} if callable(answer) else answer
    cors = {"Access-Control-Allow-Origin": "*"}

    def misbehave(route):
        return route.fulfill(**answer, headers=cors) if answer else route.abort()

    photo = photo_of(REMOTE_PAGES)
    with page.context.route(server.url + path, misbehave):
        result = find(page, photo)
    assert (result["matches"], hint in result["reason"]) == ([], True), result["reason"]
    assert matched_pages(find(page, photo_of(1, LOCAL))) == [(LOCAL, 1)]
    assert all(request.url.startswith(server.url) for request in sent)
