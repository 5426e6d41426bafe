import numpy as np
import pytest

from paragraph_py import ParagraphError, index
from paragraph_py.indexing.jobs.tasks import PAGES_PER_TASK
from paragraph_py.indexing.near_duplicates.groups import NearDuplicateGrouper
from paragraph_py.indexing.scratch import IN_MEMORY
from paragraph_py.pack.points import POSITION_STEPS
from support import layouts
from support.pdfs import write_pdf
from support.planes import scatter


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    path = tmp_path_factory.mktemp("index") / "a.pdf"
    return write_pdf(path, [layouts.prose(seed, 11) for seed in range(PAGES_PER_TASK + 2)])


def test_processes_make_the_same_pack_and_report_progress(pdf):
    calls = []
    pack = index([pdf], jobs=2, progress=lambda *call: calls.append(call))
    assert pack.store.sections == index(str(pdf)).store.sections
    assert calls[0] in ((PAGES_PER_TASK, PAGES_PER_TASK + 2), (2, PAGES_PER_TASK + 2))
    assert calls[1:] == [(PAGES_PER_TASK + 2, PAGES_PER_TASK + 2)]


def test_each_level_of_detail_keeps_to_its_size(pdf):
    compact, standard, fine = (
        index([pdf], detail=detail).store.sizes()["recognition"] / (PAGES_PER_TASK + 2)
        for detail in ("compact", "standard", "fine")
    )
    # These pages are dense, and `compact` overruns its budget rather than lose words.
    assert compact < 0.75 * standard
    # `fine` holds every letter and its core beyond its budget, for the pen.
    assert standard < 4700 < fine < 50_000


def test_bad_arguments_are_refused(pdf):
    with pytest.raises(ValueError, match="compact, standard, fine"):
        index([pdf], detail="high")
    with pytest.raises(ValueError, match="jobs"):
        index([pdf], jobs=0)
    with pytest.raises(ParagraphError, match="Nothing to index"):
        index([])


def test_pages_with_the_same_keys_in_shifted_positions_are_grouped(rng):
    xy = scatter(rng, 40)
    positions = np.stack([xy, scatter(rng, 40), xy + np.array([12, -30])], axis=1).reshape(-1, 2)
    entries = np.zeros(120, [("key", "u8"), ("page", "u4"), ("packed", "u4")])
    entries["key"], entries["page"] = np.arange(40).repeat(3), np.tile(np.arange(3), 40)
    x, y = (positions + 100).astype(np.uint32).T
    entries["packed"] = y << 20 | x << 8
    grouper = NearDuplicateGrouper(IN_MEMORY, np.full(3, float(POSITION_STEPS)))
    grouper.add(entries)
    assert grouper.finish().tolist() == [(0, 0, 0), (1, 0, 0), (0, 12, -30)]
