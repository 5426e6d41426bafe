"""Small sites that a test can publish again, and what the browser has kept of them."""

import base64
import json
import zlib
from contextlib import contextmanager
from functools import partial

from PIL import Image
from playwright.sync_api import expect

from browser.host import PREFIX, Handler, Host
from browser.page_actions import button
from browser.photos import encoded, photograph
from support.sheets import shrunk

# The cache of the site whose page is open, and the key of one of its files.
CACHE = "await caches.open(`paragraph-1:${new URL('./', location)}`)"
KEY = "`stored/${sha256}`"
MARK = {
    "id": "mine",
    "document": "book.pdf",
    "page": 1,
    "label": "1",
    "size": [595, 842],
    "kind": "note",
    "colour": "#ffcc00",
    "created": "2026-01-01T00:00:00.000Z",
    "rects": [[10, 10, 20, 20]],
    "text": "Keep me",
}


class IndexForLost(Handler):
    def do_GET(self):
        if self.path.removeprefix(f"/{PREFIX}") in self.server.lost:
            self.path = f"/{PREFIX}index.html"
        return super().do_GET()


class FlakyHost(Host):
    """A host that can go out of reach and come back at the same address."""

    def __init__(self, folder):
        self.reachable = True
        self.lost = set()  # names that it answers with its index page
        super().__init__(folder)
        self.RequestHandlerClass = partial(IndexForLost, directory=str(folder))

    def verify_request(self, *_):
        return self.reachable

    @contextmanager
    def away(self):
        self.reachable = False
        yield
        self.reachable = True

    def take_sent(self):
        """The names of the files sent since the last call."""
        names = [name for name, _ in self.sent]
        self.sent.clear()
        return names


def manifest_in(folder):
    return json.loads((folder / "site.json").read_bytes())


def url_of(sha256):
    return f"packs/{sha256[:2]}/{sha256[2:16]}.bin"


def listed_in(folder, pack=0):
    """Each section's files as an edition lists them, with the slices as one more section."""
    edition = folder / manifest_in(folder)["packs"][pack]["edition"]["url"]
    listing = json.loads(zlib.decompress(edition.read_bytes()))
    return {**listing["table"], **listing["later"], "slices": listing["slices"]}


def pieces_in(folder, pack=0):
    """Each section's files as (URL, SHA-256)."""
    sections = listed_in(folder, pack).items()
    return {name: [(url_of(sha), sha) for sha, *_ in pieces] for name, pieces in sections}


def section_in(folder, name):
    """A section of a site's first pack, put together again."""
    files = [((folder / url_of(sha)).read_bytes(), n) for sha, _, n in listed_in(folder)[name]]
    return b"".join(data if len(data) == n else zlib.decompress(data) for data, n in files)


def photo_of(sheet):
    """A PNG of a sheet on a desk."""
    paper = Image.fromarray(shrunk(sheet.grey, 2).astype("u1"))
    return encoded(photograph(paper).convert("L"), "PNG")


def find(page, photo):
    """The result, or the code of the problem."""
    return page.evaluate(
        """async (text) => {
          const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
          const bitmap = await createImageBitmap(new Blob([bytes]));
          const { openEngine } = await import("./paragraph.js");
          return openEngine().then((engine) => engine.find(bitmap)).catch((error) => error.code);
        }""",
        base64.b64encode(photo).decode(),
    )


def pages_found(page, *photos):
    return [next((m["page"] for m in find(page, photo)["matches"]), None) for photo in photos]


def expect_offline_card(page, text):
    expect(page.locator("#offline")).to_contain_text(text)


def save_offline(page):
    button(page, "Save offline").click()
    expect(page.get_by_text("Available offline")).to_be_visible()


def stored(page):
    """The hashes of the site's files on the device."""
    urls = page.evaluate(f"async () => (await ({CACHE}).keys()).map((request) => request.url)")
    return {url.rpartition("/")[2] for url in urls}


def evict(page, sha256):
    assert page.evaluate(f"async (sha256) => ({CACHE}).delete({KEY})", sha256)


def damage(page, sha256):
    assert sha256 in stored(page)
    page.evaluate(f"async (sha256) => ({CACHE}).put({KEY}, new Response('rot'))", sha256)


def write_note(page):
    page.evaluate("async (mark) => (await load('marks/store.js')).putMarks(mark)", MARK)


def notes(page):
    marks = page.evaluate("async () => (await load('marks/store.js')).allMarks()")
    return [mark["text"] for mark in marks]
