"""Keys and tables that are made a little at a time are those that the plain way gives."""

import tempfile
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from paragraph_py.api import Pack, merge
from paragraph_py.features.blobs import Ink
from paragraph_py.features.rings import RING
from paragraph_py.indexing import scratch
from paragraph_py.indexing.building import builder, keys
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.pages import IndexedPage, PageBatch
from paragraph_py.pack import container
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import Layer, decode_positions, encode_points
from support.planes import distances, random_blobs


def random_page(rng, count):
    codes = encode_points(random_blobs(rng, count), 600)
    return IndexedPage(600, 600, [Layer(codes, 1.0, Ink.DARK, int(rng.integers(count + 1)))])


def in_small_steps(monkeypatch, part):
    for module in (scratch, builder):
        monkeypatch.setattr(module, "PART", part)
    monkeypatch.setattr(builder, "KEYING_POINTS", part)
    monkeypatch.setattr(scratch, "SLICE_BITS", 7)


def test_rings_of_many_layers_at_once_are_the_plain_ones(rng):
    pages = [random_page(rng, count) for count in (6, 700, 3, 0, 40, 200)]
    row = np.sort(rng.integers(1 << 20, size=300, dtype=np.uint32))  # all at one height
    pages.append(IndexedPage(600, 600, [Layer(row, 1.0, Ink.DARK, 300)]))
    flat = PageBatch.of(pages)
    layer_of = np.arange(len(pages)).repeat(flat.layers["points"])
    centres = keys.smallest_points(flat, layer_of)
    members = keys.ring_members(flat, layer_of, centres)
    for number, (layer,) in enumerate(page.layers for page in pages):
        first, own = layer_of.searchsorted(number), layer_of[centres] == number
        keyed = layer.keyed * (len(layer.points) > RING)
        wanted = np.sort((layer.points & 255).argsort(kind="stable")[:keyed])
        assert (centres[own] - first).tolist() == wanted.tolist()
        if keyed:
            apart = distances(
                decode_positions(layer.points[wanted]), decode_positions(layer.points)
            )
            found = np.take_along_axis(apart, members[own] - first, axis=1)
            np.testing.assert_allclose(found, np.sort(apart)[:, 1 : RING + 1], rtol=1e-3)


def test_the_size_of_the_steps_does_not_change_the_pack(rng, monkeypatch):
    pages = [random_page(rng, 150) for _ in range(30)]
    pages += pages[:10]
    whole = build_from_pages([Document("a", "A", 40)], pages, "standard")
    in_small_steps(monkeypatch, 100)
    assert build_from_pages([Document("a", "A", 40)], pages, "standard").sections == whole.sections
    assert whole.near_duplicate_groups


def test_a_compact_pack_spreads_its_keys_and_fills_its_size(rng):
    pages = [random_page(rng, count) for count in (400, 3, 0, 500, 600, 700, 90, 800, 800)]
    for page in pages:
        page.layers[0] = replace(page.layers[0], keyed=len(page.layers[0].points) // 10)
    store = build_from_pages([Document("a", "A", len(pages))], pages, "compact")
    assert 2400 < store.sizes()["recognition"] / len(pages) < 2540  # a few pages bear the settings
    keyed = np.sort(store.table.read_buckets(0, store.table.bucket_count)[1])
    assert np.diff(keyed).max() < 20
    assert merge([Pack(store)]).store.sections == store.sections


def test_a_larger_pack_gets_finer_keys(monkeypatch):
    monkeypatch.setattr(keys, "PRECISION", [(500, (6, 6, 3, 4)), (np.inf, (8, 7, 4, 5))])
    pages = [random_page(np.random.default_rng(seed), 200) for seed in range(20)]
    stores = [build_from_pages([Document("a", "A", n)], pages[:n], "compact") for n in (2, 20)]
    assert [len(store.cuts[0]) + 1 for store in stores] == [6, 8]


def test_memory_does_not_grow_with_the_pack(tmp_path, monkeypatch):
    in_small_steps(monkeypatch, 4000)
    monkeypatch.setattr(keys.RingScheme, "sample_size", 2000)
    monkeypatch.setattr("paragraph_py.pack.sections.CHUNK", 1 << 16)

    def peak(count):
        rng = np.random.default_rng(0)
        tracemalloc.start()
        making = builder.PackBuilder(keys.RingScheme("compact"), "compact", tempfile.TemporaryFile)
        making.add(
            Document("a", "A", count), (PageBatch.of([random_page(rng, 500)]) for _ in range(count))
        )
        size = sum(map(len, container.iter_file_chunks(making.finish())))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size, most

    (small, little), (large, much) = peak(100), peak(600)
    assert much - little < (large - small) / 5


@pytest.mark.parametrize("count", [0, 1])
def test_a_pack_with_next_to_nothing_in_it(count):
    store = build_from_pages(
        [Document("a", "A", 1)] * count, [IndexedPage(9, 9, [])] * count, "fine"
    )
    assert len(store.pages) == count
