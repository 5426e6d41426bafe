"""Read a page's words, hotspots and media from a pack. `page` counts through the pack from 0."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from paragraph_py.content.hotspots import PageHotspots, Size, unpack_hotspots
from paragraph_py.content.media import detect_format, media_type
from paragraph_py.content.validation import ContentError
from paragraph_py.content.words import Word, unpack_words
from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.store import Store


@contextmanager
def _report_damage(store: Store, page: int, part: str) -> Iterator[None]:
    """Turn a `ContentError` in the block into a `PackError` that names the page."""
    try:
        yield
    except ContentError as error:
        document, number = store.locate(page)
        fault = f"the {part} of {document.name}, page {number}, break the format"
        raise damaged_error(store.sections.name, fault) from error


def page_size(store: Store, page: int) -> Size:
    """Return a page's width and height, in its own unit."""
    width, height = store.pages[page].item()
    return width, height


def page_words(store: Store, page: int) -> list[Word]:
    """Return a page's words, in reading order. Raises `PackError`."""
    with _report_damage(store, page, "words"):
        return unpack_words(store.content("text", page))


def page_hotspots(store: Store, page: int) -> PageHotspots:
    """Return a page's hotspots and PDF links. Raises `PackError`."""
    with _report_damage(store, page, "hotspots"):
        data = store.content("hotspots", page)
        return unpack_hotspots(data, page_size(store, page))


def page_json(store: Store, page: int) -> dict[str, Any]:
    """Return a page's words and shown hotspots as plain values. Raises `PackError`."""
    return {
        "words": [word.as_json() for word in page_words(store, page)],
        "hotspots": [hotspot.as_json() for hotspot in page_hotspots(store, page).shown],
    }


def read_media(store: Store, name: str) -> tuple[memoryview, str]:
    """Return a media file and its type, after checking that they agree. Raises `PackError`."""
    mime = media_type(name)
    try:
        if mime and f"media.{name}" in store.sections:
            data = store.media(name)
            if name.endswith(detect_format(data, mime.partition("/")[0])):
                return data, mime
        raise ContentError("it is not what its name says")
    except ContentError as error:
        fault = "a media file is missing, or is not what its name says"
        raise damaged_error(store.sections.name, fault) from error
