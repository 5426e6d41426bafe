"""Helpers for saved copies: a host that goes offline, a site's files, and the browser's store."""

import base64
import json
import zlib
from contextlib import contextmanager
from functools import partial

from PIL import Image
from playwright.sync_api import expect

from browser.host import PREFIX, Handler, Host
from browser.page_actions import button
from browser.photos import encode_image, photograph
from support.sheets import shrunk

# The cache of the site whose page is open, and the key of one of its files.
CACHE = "await caches.open(`paragraph-1:${new URL('./', location)}`)"
KEY = "`stored/${sha256}`"
NOTE_MARK = {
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


class SoftNotFoundHandler(Handler):
    def do_GET(self):
        if self.path.removeprefix(f"/{PREFIX}") in self.server.soft_404s:
            self.path = f"/{PREFIX}index.html"
        return super().do_GET()


class FlakyHost(Host):
    """A host that can become unreachable, and come back at the same address."""

    def __init__(self, folder):
        self.reachable = True
        self.soft_404s = set()  # missing names, for which it sends its index page
        super().__init__(folder)
        self.RequestHandlerClass = partial(SoftNotFoundHandler, directory=str(folder))

    def verify_request(self, *_):
        return self.reachable

    @contextmanager
    def unreachable(self):
        self.reachable = False
        yield
        self.reachable = True

    def take_sent(self):
        """Return the names of the files sent since the last call."""
        names = [name for name, _ in self.sent]
        self.sent.clear()
        return names


def read_manifest(folder):
    return json.loads((folder / "site.json").read_bytes())


def piece_url(sha256):
    return f"packs/{sha256[:2]}/{sha256[2:16]}.bin"


def read_listing(folder, pack=0):
    """Return each section's files as an edition lists them, with the slices as one more section."""
    edition = folder / read_manifest(folder)["packs"][pack]["edition"]["url"]
    listing = json.loads(zlib.decompress(edition.read_bytes()))
    return {**listing["table"], **listing["later"], "slices": listing["slices"]}


def list_pieces(folder, pack=0):
    """Return each section's files as (URL, SHA-256)."""
    sections = read_listing(folder, pack).items()
    return {name: [(piece_url(sha), sha) for sha, *_ in pieces] for name, pieces in sections}


def read_section(folder, name):
    """Return a section of a site's first pack, joined from its files."""
    files = [
        ((folder / piece_url(sha)).read_bytes(), n) for sha, _, n in read_listing(folder)[name]
    ]
    return b"".join(data if len(data) == n else zlib.decompress(data) for data, n in files)


def photograph_sheet(sheet):
    """Return a PNG of a sheet on a desk."""
    paper = Image.fromarray(shrunk(sheet.grey, 2).astype("u1"))
    return encode_image(photograph(paper).convert("L"), "PNG")


def find_in_photo(page, photo):
    """Search a photo with the page's engine, and return the result or the error's code."""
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
    """Return the number of the page that is found in each photo, or None."""
    return [
        next((m["page"] for m in find_in_photo(page, photo)["matches"]), None) for photo in photos
    ]


def expect_offline_card(page, text):
    expect(page.locator("#offline")).to_contain_text(text)


def save_offline(page):
    button(page, "Save offline").click()
    expect(page.get_by_text("Available offline")).to_be_visible()


def stored_hashes(page):
    """Return the hashes of the site's files that are on the device."""
    urls = page.evaluate(f"async () => (await ({CACHE}).keys()).map((request) => request.url)")
    return {url.rpartition("/")[2] for url in urls}


def evict(page, sha256):
    assert page.evaluate(f"async (sha256) => ({CACHE}).delete({KEY})", sha256)


def damage(page, sha256):
    assert sha256 in stored_hashes(page)
    page.evaluate(f"async (sha256) => ({CACHE}).put({KEY}, new Response('rot'))", sha256)


def store_note(page):
    page.evaluate("async (mark) => (await load('marks/store.js')).putMarks(mark)", NOTE_MARK)


def stored_note_texts(page):
    marks = page.evaluate("async () => (await load('marks/store.js')).allMarks()")
    return [mark["text"] for mark in marks]
