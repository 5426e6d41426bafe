from dataclasses import replace

import pytest

from paragraph_py import Pack, index
from paragraph_py.content import page_json
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store
from support.camera import Shot


def test_an_excerpt_finds_its_pages_under_their_own_names(pack, sheets):
    labelled = replace(pack.documents[0], labels=("i", "ii", "1", "2", "3"))
    store = Store(pack.store.sections | {DOCUMENTS: pack_documents([labelled])})
    excerpt = Pack(Store.from_bytes(build_excerpt(store, [3, 1, 3])))
    frames = [Shot(sheets[page], span=110, frame=(640, 480)).image() for page in (1, 3)]
    found = [(m.document, m.page, m.label) for frame in frames for m in excerpt.find(frame)]
    assert (len(excerpt), found) == (2, [("book.pdf", 2, "ii"), ("book.pdf", 4, "2")])


def test_an_excerpt_keeps_words_hotspots_and_near_duplicate_groups(write):
    pack = index(write("a.pdf", 1, 2, 3, 2, 2))
    note = {"page": 5, "rect": [9, 9, 90, 90], "actions": [{"kind": "page", "page": 3}]}
    pack.set_hotspots([note])
    excerpt = Store.from_bytes(build_excerpt(pack.store, [0, 4, 3]))
    assert page_json(excerpt, 1) == page_json(pack.store, 4)
    assert excerpt.near_duplicate_groups == {1: [1, 2]}


@pytest.mark.parametrize("pages", [[], [-1], [5], range(100)])
def test_an_excerpt_of_no_pages_too_many_or_missing_ones_is_refused(pack, pages):
    with pytest.raises(ValueError, match="An excerpt"):
        build_excerpt(pack.store, pages)


def test_a_blank_page_makes_an_excerpt_too():
    store = build_from_pages([Document("a", "A", 2)], [IndexedPage(9, 9, [])] * 2, "compact")
    assert Store.from_bytes(build_excerpt(store, [1])).locate(0)[1] == 2
