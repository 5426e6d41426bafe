"""Pictures are still found in excerpts and merged packs, and `check` understands them."""

from paragraph_py import Pack, merge
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.indexing.checking.report import check_pages
from paragraph_py.pack.store import Store
from support import layouts
from support.camera import Shot
from support.pdfs import Publication
from support.sheets import picture_sheet, stroke_pack
from support.verdicts import assert_found

WHOLE_PAGE = {"frame": (720, 1280), "span": 230}


def test_an_excerpt_finds_its_picture(sheets):
    pack = stroke_pack([picture_sheet(0), picture_sheet(1), sheets[0]])
    excerpt = Pack(Store.from_bytes(build_excerpt(pack.store, [1, 2])))
    assert_found(excerpt, Shot(picture_sheet(1), **WHOLE_PAGE), 2, 1.0)


def test_a_merged_pack_finds_the_pictures_of_both(tmp_path):
    book = Publication.of(tmp_path, [layouts.prose(1), layouts.pictures(2)])
    pack = merge([book.pack, stroke_pack([picture_sheet(0)])])
    assert_found(pack, Shot(book.sheet(2), **WHOLE_PAGE), 2, 1.0)
    assert_found(pack, Shot(picture_sheet(0), **WHOLE_PAGE), 1, 1.0)


def test_check_passes_pictures_and_names_a_repeated_one():
    report = check_pages(stroke_pack([picture_sheet(seed) for seed in (0, 1, 0)]).store)
    assert report.weak == []
    assert [(f.name.page, f.problem) for f in report.look_alikes] == [
        (1, "identical"),
        (3, "identical"),
    ]
