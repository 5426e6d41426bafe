"""What readers get of a pack, from a site and from a search server."""

import json
import zlib
from dataclasses import replace

import pytest

from paragraph_py.content import read_media
from paragraph_py.hosting.site import assemble_site
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.pack.documents import pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store
from support.tagged_media import SECRET, picture

NOTE = {"page": 1, "rect": [9, 9, 90, 90], "actions": [{"kind": "note", "text": "Closed"}]}


def from_a_site(store):
    """Return the pack that a reader can reassemble from a site's files."""
    files = {url: bytes(content) for url, content in assemble_site({"a": store}).files.items()}
    [entry] = json.loads(files["site.json"])["packs"]
    listing = json.loads(zlib.decompress(files[entry["edition"]["url"]]))

    def piece(sha256, size, length):
        data = files[f"packs/{sha256[:2]}/{sha256[2:16]}.bin"]
        return data if size == length else zlib.decompress(data)

    parts = listing["table"] | listing["later"]
    sections = {name: b"".join(piece(*each) for each in parts[name]) for name in parts}
    media = sections.pop("media")
    return Store(sections | {f"media.{n}": media[a:b] for n, (a, b) in listing["media"].items()})


def from_a_server(store):
    return Store.from_bytes(build_excerpt(store, [0, 1]))


def hotspot_bytes(store):
    return b"".join(zlib.decompress(data) for data in store.contents("hotspots", 0, 2) if data)


@pytest.mark.parametrize("fetch", [from_a_site, from_a_server])
def test_a_removed_link_is_kept_in_the_pack_but_not_published(book, fetch):
    [link] = book.hotspots()["hotspots"]
    assert b"example.org/hours" in hotspot_bytes(fetch(book.store))
    moved = link | {"actions": [{"kind": "link", "href": "https://example.org/new"}]}
    for hotspots, kept in ([], b""), ([NOTE], b"Closed"), ([moved], b"example.org/new"):
        book.set_hotspots(hotspots)
        got = hotspot_bytes(fetch(book.store))
        assert kept in got
        assert b"example.org/hours" not in got
        assert link in book.hotspots(pdf_links=True)["hotspots"]


@pytest.mark.parametrize("fetch", [from_a_site, from_a_server])
def test_a_title_that_is_a_private_path_is_not_published(book, fetch):
    document = replace(book.documents[0], title=r"Microsoft Word - C:\Users\ann\draft.docx")
    store = Store(book.store.sections | {DOCUMENTS: pack_documents([document])})
    assert fetch(store).documents[0].title == "guide"


def test_a_site_has_only_the_media_that_are_shown_and_not_their_metadata(book, guide):
    book.set_hotspots(
        [NOTE | {"actions": [{"kind": "image", "src": "media/quay.png"}]}], folder=guide
    )
    [shown] = (name for name in book.store.sections if name.startswith("media."))
    tagged = {shown: picture("PNG"), f"media.{'0' * 64}.png": picture("PNG")}
    got = from_a_site(Store(book.store.sections | tagged))
    assert [name for name in got.sections if name.startswith("media.")] == [shown]
    assert SECRET not in bytes(read_media(got, shown.removeprefix("media."))[0])
