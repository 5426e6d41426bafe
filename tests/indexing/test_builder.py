"""Building a pack a little at a time gives the same keys and table as doing it all at once."""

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


def use_small_batches(monkeypatch, size):
    for module in (scratch, builder):
        monkeypatch.setattr(module, "RECORDS_IN_MEMORY", size)
    monkeypatch.setattr(builder, "POINTS_PER_BATCH", size)
    monkeypatch.setattr(scratch, "SLICE_BITS", 7)


def test_rings_found_in_batches_match_brute_force(rng):
    pages = [random_page(rng, count) for count in (6, 700, 3, 0, 40, 200)]
    row = np.sort(rng.integers(1 << 20, size=300, dtype=np.uint32))  # all at one height
    pages.append(IndexedPage(600, 600, [Layer(row, 1.0, Ink.DARK, 300)]))
    batch = PageBatch.of(pages)
    layer_of = np.arange(len(pages)).repeat(batch.layers["points"])
    centres = keys.choose_smallest_points(batch, layer_of)
    members = keys.find_ring_members(batch, layer_of, centres)
    for number, (layer,) in enumerate(page.layers for page in pages):
        first, own = layer_of.searchsorted(number), layer_of[centres] == number
        keyed = layer.keyed * (len(layer.points) > RING)
        expected = np.sort((layer.points & 255).argsort(kind="stable")[:keyed])
        assert (centres[own] - first).tolist() == expected.tolist()
        if keyed:
            apart = distances(
                decode_positions(layer.points[expected]), decode_positions(layer.points)
            )
            found = np.take_along_axis(apart, members[own] - first, axis=1)
            np.testing.assert_allclose(found, np.sort(apart)[:, 1 : RING + 1], rtol=1e-3)


def test_the_batch_size_does_not_change_the_pack(rng, monkeypatch):
    pages = [random_page(rng, 150) for _ in range(30)]
    pages += pages[:10]
    at_once = build_from_pages([Document("a", "A", 40)], pages, "standard")
    use_small_batches(monkeypatch, 100)
    assert (
        build_from_pages([Document("a", "A", 40)], pages, "standard").sections == at_once.sections
    )
    assert at_once.near_duplicate_groups


def test_a_compact_pack_spreads_its_keys_and_fills_its_size(rng):
    pages = [random_page(rng, count) for count in (400, 3, 0, 500, 600, 700, 90, 800, 800)]
    for page in pages:
        page.layers[0] = replace(page.layers[0], keyed=len(page.layers[0].points) // 10)
    store = build_from_pages([Document("a", "A", len(pages))], pages, "compact")
    assert 2400 < store.sizes()["recognition"] / len(pages) < 2540  # few pages share the settings
    keyed = np.sort(store.table.read_buckets(0, store.table.bucket_count)[1])
    assert np.diff(keyed).max() < 20
    assert merge([Pack(store)]).store.sections == store.sections


def test_a_larger_pack_gets_finer_keys(monkeypatch):
    monkeypatch.setattr(keys, "QUANTISATION_LEVELS", [(500, (6, 6, 3, 4)), (np.inf, (8, 7, 4, 5))])
    pages = [random_page(np.random.default_rng(seed), 200) for seed in range(20)]
    stores = [build_from_pages([Document("a", "A", n)], pages[:n], "compact") for n in (2, 20)]
    assert [len(store.cuts[0]) + 1 for store in stores] == [6, 8]


def test_memory_does_not_grow_with_the_pack(tmp_path, monkeypatch):
    use_small_batches(monkeypatch, 4000)
    monkeypatch.setattr(keys.RingScheme, "sample_size", 2000)
    monkeypatch.setattr("paragraph_py.pack.sections.CHUNK", 1 << 16)

    def size_and_peak_memory(count):
        rng = np.random.default_rng(0)
        tracemalloc.start()
        pack_builder = builder.PackBuilder(
            keys.RingScheme("compact"), "compact", tempfile.TemporaryFile
        )
        pack_builder.add(
            Document("a", "A", count), (PageBatch.of([random_page(rng, 500)]) for _ in range(count))
        )
        size = sum(map(len, container.iter_file_chunks(pack_builder.finish())))
        peak_bytes = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size, peak_bytes

    (small, small_peak), (large, large_peak) = size_and_peak_memory(100), size_and_peak_memory(600)
    assert large_peak - small_peak < (large - small) / 5


@pytest.mark.parametrize("count", [0, 1])
def test_an_empty_pack_and_a_blank_page_can_be_built(count):
    store = build_from_pages(
        [Document("a", "A", 1)] * count, [IndexedPage(9, 9, [])] * count, "fine"
    )
    assert len(store.pages) == count
