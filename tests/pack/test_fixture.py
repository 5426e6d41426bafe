"""A pack that the first release wrote, which every later version must open. Never rebuild it."""

from pathlib import Path

import numpy as np

from paragraph_py import Pack
from paragraph_py.content import page_json, read_media

FIXTURE = Path(__file__).with_name("format-2.pack")


def render_words_as_bars(store, page, scale=2):
    """Draw a page with a bar of ink for each word, which is near enough to the print."""
    width, height = (np.array(store.pages[page].item()) * scale).astype(int)
    image = np.full((height, width), 230, np.uint8)
    for word in page_json(store, page)["words"]:
        left, top, right, bottom = np.rint(np.multiply(word["rect"], scale)).astype(int)
        third = (bottom - top) // 3
        image[top + third : bottom - third + 2, left + 1 : right - 1] = 90
    return image


def test_a_format_2_pack_has_its_words_hotspots_and_media():
    pack = Pack.open(FIXTURE)
    assert [(d.name, d.title, d.pages) for d in pack.documents] == [("guide.pdf", "A guide", 2)]
    content = page_json(pack.store, 0)
    assert [word["text"] for word in content["words"][:3]] == ["The", "old", "harbour"]
    picture, link = content["hotspots"]
    assert link["actions"] == [{"kind": "link", "href": "https://example.org/hours"}]
    assert [action["kind"] for action in picture["actions"]] == ["image", "note", "page"]
    assert read_media(pack.store, picture["actions"][0]["src"])[1] == "image/png"


def test_a_format_2_pack_finds_its_pages():
    pack = Pack.open(FIXTURE)
    assert [match.page for match in pack.find(render_words_as_bars(pack.store, 1))] == [2]
