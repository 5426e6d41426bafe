from collections import defaultdict

import numpy as np
import pytest

from paragraph_py.pack.sections import Sections
from paragraph_py.pack.table import (
    BUCKET_SIZE,
    MAX_ENTRIES_PER_KEY,
    Table,
    build_table,
    select_table_entries,
)


def make_table(keys, key_points, points, part=50):
    parts = [(keys[at : at + part], key_points[at : at + part]) for at in range(0, len(keys), part)]
    sections = defaultdict(bytes)
    for name, array in build_table(parts, len(keys), points):
        sections[name] += array.tobytes()
    return Table(Sections(sections), points)


def random_keys(rng, count):
    return rng.integers(1 << 64, size=count, dtype=np.uint64)


@pytest.mark.parametrize("points", [1000, 1024, 1 << 24], ids=["32 bits", "power of 2", "tagged"])
def test_lookup_finds_the_same_points_as_a_dict(rng, points):
    keys = random_keys(rng, 300)
    keys = np.sort(np.concatenate([keys, keys[:20], keys[:5]]))
    key_points = rng.integers(points, size=len(keys))
    key_points[:2] = 0, points - 1
    by_key = defaultdict(list)
    for key, owner in zip(keys.tolist(), key_points.tolist()):
        by_key[key].append(owner)
    query = rng.permutation(np.concatenate([keys, random_keys(rng, 500)]))
    hits = make_table(keys, key_points, points).lookup(query)
    expected = {(i, point) for i, key in enumerate(query.tolist()) for point in by_key[key]}
    found = set(zip(hits.key_indices.tolist(), hits.points.tolist()))
    assert expected <= found
    assert len(found - expected) <= 3  # an entry holds only part of its key
    assert (hits.copies == np.bincount(hits.key_indices)[hits.key_indices]).all()


def test_a_full_bucket_keeps_one_entry_of_each_key_before_any_second():
    keys = np.arange(1, 11, dtype=np.uint64).repeat(3)
    hits = make_table(keys, np.arange(30), 30).lookup(keys[::3])
    assert len(hits.key_indices) == BUCKET_SIZE
    assert set(hits.key_indices) == set(range(10))
    assert (hits.points // 3 == hits.key_indices).all()


def test_an_empty_table_and_an_empty_query_find_nothing(rng):
    none, some = np.empty(0, np.uint64), np.sort(random_keys(rng, 50))
    query = np.append(some, np.uint64(0))
    assert len(make_table(none, np.empty(0, np.intp), 9).lookup(query).points) == 0
    assert len(make_table(some, np.arange(50), 50).lookup(none).points) == 0


def test_a_key_that_repeats_within_pages_is_dropped_and_a_templates_keeps_a_few():
    keys = np.uint64([1] * 2 + [2] * 20 + [3] * 20)
    pages = np.array([0, 0] + [4] * 10 + [5] * 10 + list(range(20)))
    assert keys[select_table_entries(keys, pages)].tolist() == [1, 1] + [3] * MAX_ENTRIES_PER_KEY


def test_every_page_that_has_a_notice_keeps_some_of_its_keys(rng):
    keys, pages = np.sort(random_keys(rng, 100)).repeat(12), np.tile(np.arange(12), 100)
    kept = np.bincount(pages[select_table_entries(keys, pages)], minlength=12)
    assert kept.sum() == 100 * MAX_ENTRIES_PER_KEY
    assert kept[0] == 100
    assert kept.min() > 20
