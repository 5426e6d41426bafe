"""No damaged file opens, and no file crashes the reader or a search."""

import json
import struct

import numpy as np
import pytest

from paragraph_py import Pack
from paragraph_py.errors import PackError
from paragraph_py.features.blobs import Ink
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.pack import container
from paragraph_py.pack.points import LAYER, Layer, encode_points
from paragraph_py.pack.store import NEAR_DUPLICATE, PAGE_SIZE, Document
from support.camera import Shot
from support.planes import random_blobs

NONSENSE = [None, True, -1, 1.5, 10**30, float("nan"), "", "x", [], [[]], [None], {}, {"a": 1}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "test.pack"


@pytest.fixture
def tiny(path):
    """The bytes of a pack so small that each of them can be damaged in turn."""
    layer = Layer(encode_points(random_blobs(np.random.default_rng(0), 9), 600), 1.0, Ink.DARK, 9)
    pages = [IndexedPage(600, 600, [layer])]
    Pack(build_from_pages([Document("a.pdf", "A", 1)], pages, "standard")).save(path)
    return path.read_bytes()


def assert_refused(path, data=None, match=r"test\.pack: .+; .+\.$"):
    if data is not None:
        path.write_bytes(data)
    with pytest.raises(PackError, match=match):
        Pack.open(path)


def write_with_section(pack, path, name, data):
    """Write a pack with one section replaced, and with correct checksums."""
    container.write(path, pack.store.sections | {f"recognition.{name}": memoryview(bytes(data))})


def test_a_saved_pack_opens_as_it_was(pack, path):
    pack.save(path)
    opened = Pack.open(path)
    assert opened.store.sections == pack.store.sections
    assert (len(opened), opened.documents) == (5, pack.documents)


def test_any_changed_byte_is_refused(tiny, path):
    for offset, byte in enumerate(tiny):
        assert_refused(path, tiny[:offset] + bytes([byte ^ 1 << offset % 8]) + tiny[offset + 1 :])


def test_any_other_length_is_refused(tiny, path):
    for length in range(len(tiny)):
        assert_refused(path, tiny[:length])
    assert_refused(path, tiny + b"\0")


def test_every_block_of_a_long_section_is_checked(pack, path):
    container.write(path, pack.store.sections | {"media.x": memoryview(bytes(container.BLOCK + 9))})
    assert_refused(path, path.read_bytes()[:-1] + b"\1", "checksum")


@pytest.mark.parametrize("version", [0, container.OLDEST_VERSION - 1, container.VERSION + 1])
def test_an_unknown_format_version_is_refused_by_number(tiny, path, version):
    data = tiny[:8] + struct.pack("<I", version) + tiny[12:]
    assert_refused(path, data, f"a pack of format {version}, .* upgrade pARagraph, or index again")


def test_an_unknown_section_is_kept_and_counted(pack, path):
    container.write(path, pack.store.sections | {"text.words": memoryview(b"later")})
    Pack.open(path).save(path)
    assert Pack.open(path).store.sections["text.words"] == b"later"
    assert Pack.open(path).store.sizes()["text"] == 5


def test_a_nonsensical_directory_is_refused(path):
    entry = {"name": "a", "length": 0, "crc32": []}
    listings = NONSENSE + [[entry | {key: value}] for key in entry for value in NONSENSE]
    for text in [*(json.dumps(each).encode() for each in listings), b"[" * 2000, b"\xff"]:
        header = struct.pack(
            "<III",
            container.VERSION,
            len(text),
            container.directory_checksum(text, container.VERSION),
        )
        assert_refused(path, container.MAGIC + header + text)


def test_a_missing_empty_or_short_section_is_refused(pack, path):
    sections = pack.store.sections
    for name, data in sections.items():
        for changed in ({}, {name: data[:0]}, {name: data[:-1]}, {name: data[: len(data) // 2]}):
            container.write(path, {n: d for n, d in sections.items() if n != name} | changed)
            assert_refused(path)


@pytest.mark.parametrize(
    ("section", "field"), [("keys", "cuts"), ("documents", "pages"), ("keys", "method")]
)
def test_nonsense_in_json_is_refused(pack, path, section, field):
    valid = container.unpack_json(pack.store.sections[f"recognition.{section}"])
    for value in NONSENSE:
        changed = [valid[0] | {field: value}] if section == "documents" else valid | {field: value}
        for content in (value, changed):
            write_with_section(pack, path, section, container.pack_json(content))
            assert_refused(path)


@pytest.mark.parametrize(
    ("section", "dtype", "field", "value"),
    [
        ("pages", PAGE_SIZE, "width", 0),
        ("pages", PAGE_SIZE, "height", np.nan),
        ("kin", NEAR_DUPLICATE, "group", 5),
        ("kin", NEAR_DUPLICATE, "dx", np.inf),
        ("layers", LAYER, "page", 5),
        ("layers", LAYER, "points", 0xFFFFFFFF),
        ("layers", LAYER, "keyed", 0xFFFFFFFF),
        ("layers", LAYER, "sigma", -1),
        ("layers", LAYER, "ink", 99),
    ],
)
def test_an_impossible_record_is_refused(pack, path, section, dtype, field, value):
    records = np.frombuffer(pack.store.sections[f"recognition.{section}"], dtype).copy()
    records[field][-1] = value
    write_with_section(pack, path, section, records.tobytes())
    assert_refused(path)


@pytest.mark.parametrize(
    "section", ["pages", "kin", "layers", "points", "table.pages", "table.entries"]
)
def test_scrambled_arrays_are_refused_or_name_no_wrong_page(pack, sheets, path, section):
    rng, frame = np.random.default_rng(0), Shot(sheets[0], span=110, frame=(640, 480)).image()
    for trial in range(8):
        words = np.frombuffer(pack.store.sections[f"recognition.{section}"], "<u4").copy()
        offsets = rng.integers(len(words), size=len(words) // 10 + 1)
        words[offsets] = rng.integers(
            1 << 32 if trial % 2 else 5, size=len(offsets), dtype=np.uint32
        )
        write_with_section(pack, path, section, words.tobytes())
        try:
            opened = Pack.open(path)
        except PackError:
            continue
        assert [match.page for match in opened.find(frame)] in ([], [1])
