"""Packs, hotspot files and media that are damaged or malicious."""

import io
import json
import random
import struct
import zlib
from contextlib import suppress

import pytest
from PIL import Image

from paragraph_py.content import page_json, read_media, referenced_media
from paragraph_py.content.hotspot_json import HotspotError, hotspots_json, replace_hotspots
from paragraph_py.content.media import detect_format
from paragraph_py.content.validation import ContentError
from paragraph_py.errors import PackError
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.store import Store
from support.mutations import corrupt_bytes, mutate_json


def picture(kind, **options):
    file = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(file, kind, **options)
    return file.getvalue()


FILES = {"a.png": picture("PNG")}
ACTIONS = [
    {"kind": "link", "href": "https://example.org/a"},
    {"kind": "page", "page": 2},
    {"kind": "note", "text": "A note"},
    {"kind": "image", "src": "a.png"},
    {"kind": "telephone", "href": "+44 1632 960123"},
    {"kind": "email", "href": "a@example.org"},
]
GOOD = {
    "pdf_links": True,
    "hotspots": [
        {"document": "guide.pdf", "page": 1, "rect": [1, 2, 30, 40], "actions": ACTIONS},
        {"page": 1, "quote": "twice", "occurrence": 2, "title": "T", "actions": ACTIONS[:1]},
    ],
}


@pytest.fixture
def store(book):
    return replace_hotspots(book.store, GOOD, FILES.__getitem__).store


def with_page_content(store, role, data):
    return Store(store.sections | content_sections(role, [data, b""]))


def assert_harmless(store):
    content = page_json(store, 0)
    assert "javascript" not in str(
        [a.get("href") for h in content["hotspots"] for a in h["actions"]]
    )
    json.dumps(content, allow_nan=False, ensure_ascii=False).encode()


def test_any_hotspot_file_is_refused_or_survives_a_round_trip(book):
    random_source, accepted = random.Random(0), 0
    for _ in range(400):
        try:
            new = replace_hotspots(
                book.store, mutate_json(GOOD, random_source), FILES.__getitem__
            ).store
        except HotspotError:
            continue
        accepted += 1
        assert_harmless(new)
        again = replace_hotspots(new, hotspots_json(new), {}.__getitem__).store
        assert hotspots_json(again) == hotspots_json(new)
    assert 10 < accepted < 200


def test_corrupt_page_content_is_refused_or_harmless(store):
    random_source, refused = random.Random(0), 0
    text, hotspots = (zlib.decompress(store.content(role, 0)) for role in ("text", "hotspots"))
    store = Store(store.sections.without("text."))
    for _ in range(150):
        for role, data in [
            ("text", zlib.compress(corrupt_bytes(text, random_source), 1)),
            ("hotspots", corrupt_bytes(store.content("hotspots", 0), random_source)),
            ("hotspots", zlib.compress(corrupt_bytes(hotspots, random_source))),
            (
                "hotspots",
                zlib.compress(
                    json.dumps(mutate_json(json.loads(hotspots), random_source)).encode()
                ),
            ),
        ]:
            with suppress(PackError):
                assert all(len(name) < 70 for name in referenced_media(data))
            try:
                assert_harmless(with_page_content(store, role, data))
            except PackError:
                refused += 1
    assert 300 < refused < 600


@pytest.mark.parametrize("role", ["text", "hotspots"])
def test_a_decompression_bomb_is_refused(store, role):
    with pytest.raises(PackError, match=r"guide\.pdf, page 1"):
        page_json(with_page_content(store, role, zlib.compress(b" " * (20 << 20), 1)), 0)


@pytest.mark.parametrize(
    ("old", "new"),
    [(b"https://example.org/a", b"javascript:f()"), (b".png", b".svg"), (b"30.0", b"NaN")],
)
def test_stored_hotspots_are_validated_like_a_hotspot_file(store, old, new):
    data = zlib.decompress(store.content("hotspots", 0))
    assert old in data
    with pytest.raises(PackError, match="damaged"):
        page_json(with_page_content(store, "hotspots", zlib.compress(data.replace(old, new))), 0)


def test_stored_media_must_match_their_suffix(store):
    [name] = referenced_media(store.content("hotspots", 0))
    assert read_media(store, name) == (FILES["a.png"], "image/png")
    for data in (b"<script>f()</script>", picture("GIF")):
        with pytest.raises(PackError, match="not what its name says"):
            read_media(Store(store.sections | {f"media.{name}": data}), name)


@pytest.mark.parametrize(
    ("kind", "options", "suffix"),
    [
        ("PNG", {}, "png"),
        ("GIF", {}, "gif"),
        ("JPEG", {"progressive": True, "comment": bytes(60_000), "xmp": bytes(60_000)}, "jpg"),
        ("WEBP", {}, "webp"),
        ("WEBP", {"lossless": True}, "webp"),
        ("WEBP", {"xmp": b"x"}, "webp"),
        ("AVIF", {}, "avif"),
    ],
    ids=range(7),
)
def test_an_images_format_and_size_come_from_its_bytes(monkeypatch, kind, options, suffix):
    monkeypatch.setattr("PIL.ImageFile.MAXBLOCK", 1 << 20)  # Pillow 11 needs room for the headers
    data, random_source = picture(kind, **options), random.Random(0)
    for _ in range(100):
        with suppress(ContentError):
            assert detect_format(corrupt_bytes(data, random_source), "image") == suffix
    monkeypatch.setattr("paragraph_py.content.media.MAX_PIXELS", 40 * 30)
    assert detect_format(data, "image") == suffix
    monkeypatch.setattr("paragraph_py.content.media.MAX_PIXELS", 40 * 30 - 1)
    with pytest.raises(ContentError, match="megapixels"):
        detect_format(data, "image")


def test_a_small_file_of_a_huge_image_is_refused():
    data = FILES["a.png"]
    with pytest.raises(ContentError, match="over 100 megapixels"):
        detect_format(data[:16] + struct.pack(">II", 50_000, 50_000) + data[24:], "image")
