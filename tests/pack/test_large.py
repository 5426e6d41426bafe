"""The features of large packs, forced on in a small one: tags, and blocks checked on first use."""

import zlib

import numpy as np
import pytest

from paragraph_py import Pack
from paragraph_py.errors import PackError
from paragraph_py.pack import container, table
from paragraph_py.pack.store import POINTS, Store
from support.camera import Shot
from support.sheets import stroke_pack

FINE_BLOCK = 64


@pytest.fixture(scope="module")
def frame(sheets):
    return Shot(sheets[0], span=110, frame=(640, 480)).image()


@pytest.fixture(scope="module")
def large(sheets):
    """The bytes of a small pack that has tags and fine checksums."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table, "MIN_CHECK_BITS", 32)
        patch.setattr(container, "MIN_FINE_SECTION_BYTES", 0)
        patch.setattr(container, "FINE_BLOCK", FINE_BLOCK)
        return container.to_bytes(stroke_pack(sheets[:3]).store.sections)


@pytest.fixture(autouse=True)
def checked_on_use(monkeypatch):
    monkeypatch.setattr(container, "MAX_EAGER_CHECK_BYTES", 0)
    monkeypatch.setattr(container, "FINE_BLOCK", FINE_BLOCK)


def find_in(data, frame):
    matches = Pack(Store.from_bytes(data)).find(frame)
    return [(m.page, m.inliers, m.homography.tolist()) for m in matches]


def directory_entry(data, name):
    return next(entry for entry in container.entries(data, len(data)) if entry.name == name)


def test_a_lookup_reads_only_the_blocks_that_it_needs_and_checks_each_once(large, monkeypatch):
    sizes, real = [], zlib.crc32
    monkeypatch.setattr(zlib, "crc32", lambda data: sizes.append(len(data)) or real(data))
    store = Store.from_bytes(large)
    assert table.TAGS in store.sections
    assert sum(sizes) < len(large) / 5
    keys = np.uint64([1 << 60, 1 << 63])
    sizes.clear()
    store.table.lookup(keys)
    assert 0 < len(sizes) <= 8
    sizes.clear()
    store.table.lookup(keys)
    assert not sizes


def test_damage_anywhere_is_refused_or_changes_no_answer(large, frame, rng):
    expected, refused = find_in(large, frame), 0
    assert [page for page, *_ in expected] == [1]
    for offset in rng.integers(len(large), size=25).tolist():
        corrupt = bytearray(large)
        corrupt[offset] ^= 1 << offset % 8
        try:
            assert find_in(corrupt, frame) == expected
        except PackError:
            refused += 1
        with pytest.raises(PackError):
            dict(Store.from_bytes(corrupt).sections)
    assert 0 < refused < 25


def test_saving_does_not_put_good_checksums_on_damage(large, tmp_path):
    points = directory_entry(large, POINTS)
    corrupt = bytearray(large)
    corrupt[points.offset + points.length - 1] ^= 1
    pack = Pack(Store.from_bytes(corrupt, "a.pack"))
    with pytest.raises(PackError, match=r"a\.pack: the pack is damaged"):
        pack.save(tmp_path / "b.pack")
    assert not list(tmp_path.iterdir())


def test_nonsense_under_good_checksums_names_no_wrong_page(large, frame, rng):
    sections = Store.from_bytes(large).sections
    for name in sections.without(container.FINE_CHECKSUMS):
        data = np.frombuffer(sections[name], np.uint8).copy()
        offsets = rng.integers(len(data), size=len(data) // 100 + 1)
        data[offsets] = rng.integers(256, size=len(offsets))
        try:
            found = find_in(container.to_bytes(sections | {name: data.tobytes()}), frame)
        except PackError:
            continue
        assert [page for page, *_ in found] in ([], [1])


def test_a_large_table_without_its_tags_is_refused(large, monkeypatch):
    monkeypatch.setattr(table, "MIN_CHECK_BITS", 32)
    with pytest.raises(PackError, match="its table has no tags"):
        Store(Store.from_bytes(large).sections.without(table.TAGS))
