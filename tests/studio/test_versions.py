"""The studio handles new editions and copies of a document as the command line does."""

import pymupdf
import pytest

from paragraph_py import index
from paragraph_py.content.pages import page_hotspots
from paragraph_py.pack.store import DOCUMENTS, Store
from paragraph_py.studio import hotspots, packs, versions
from support.layouts import prose
from support.pdfs import write_pdf

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
NOTE = {"rect": [90, 200, 300, 260], "actions": [{"kind": "note", "text": "Mine"}]}


def index_guide(folder, name, seeds, password=None, stamp="", **options):
    """Index a guide.pdf whose first page has a link, and return the pack's path."""
    with pymupdf.open(write_pdf(folder / "plain.pdf", [*map(prose, seeds)])) as pdf:
        link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/"}
        pdf[0].insert_link(link | {"from": pymupdf.Rect(60, 90, 200, 120)})
        pdf[0].insert_text((60, 30), stamp)
        lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
        pdf.save(folder / "guide.pdf", **lock)
    index([folder / "guide.pdf"], output=folder / name, password=password, **options)
    return str(folder / name)


def current_document(path, edits=(), keeps=True):
    place = {"name": "guide.pdf", "path": path, "first": 0}
    return place | {"edits": [*edits], "files": {}, "keeps": keeps}


def save_part(path, answer):
    path.write_bytes(answer["part"])
    return str(path)


def action_kinds(store):
    pages = (page_hotspots(store, page).shown for page in range(len(store.pages)))
    return [[hotspot.actions[0]["kind"] for hotspot in page] for page in pages]


def test_the_studio_keeps_the_same_earlier_pages_as_the_command_line(tmp_path):
    old = index_guide(tmp_path, "old", [1, 2, 3, 4])
    (tmp_path / "theirs").write_bytes((tmp_path / "old").read_bytes())
    theirs = Store.open(index_guide(tmp_path, "theirs", [5, 2, 4], keep_earlier=True))
    part = save_part(
        tmp_path / "part",
        versions.replace_document(current_document(old), index_guide(tmp_path, "n", [5, 2, 4]), 0),
    )
    assert Store.open(part).sections.without(DOCUMENTS) == theirs.sections.without(DOCUMENTS)
    assert [each["earlier"] for each in packs.list_documents(part)] == [["1", "3"]]

    place = {"path": part, "name": "renamed.pdf", "first": 0}
    for keeps, pages in ((True, [3, 1, 1]), (False, [3])):
        whole = Store.from_bytes(packs.join_parts([place | {"keeps": keeps}], True))
        assert [(d.name, d.pages) for d in whole.documents] == [("renamed.pdf", n) for n in pages]


@pytest.mark.parametrize(("keeps", "earlier"), [(True, ["2", "1"]), (False, ["2"])])
def test_a_third_version_offers_the_firsts_pages_only_if_they_were_kept(tmp_path, keeps, earlier):
    first, second, third = (index_guide(tmp_path, str(n), n) for n in ([1, 2], [3, 2], [3, 4]))
    part = save_part(tmp_path / "a", versions.replace_document(current_document(first), second, 0))
    part = save_part(
        tmp_path / "b", versions.replace_document(current_document(part, keeps=keeps), third, 0)
    )
    assert packs.list_documents(part)[0]["earlier"] == earlier


def test_kept_pages_have_no_words_if_the_new_edition_withholds_its_own(tmp_path):
    old, new = index_guide(tmp_path, "old", [1]), index_guide(tmp_path, "new", [2], password="key")
    edits = [{"page": 0, "hotspots": [*hotspots.list_page_hotspots(old, 0), NOTE]}]
    answer = versions.replace_document(current_document(old, edits), new, 0)
    part = Store.from_bytes(answer["part"])
    assert (part.sizes()["text"], action_kinds(part)) == (0, [[], ["note"]])
    assert [each.title for each in part.documents] == ["guide", "guide"]
    assert [each["actions"] for each in answer["unplaced"]] == [NOTE["actions"]]


def test_a_link_that_is_deleted_leaves_the_kept_pages_too(tmp_path):
    old, new = index_guide(tmp_path, "old", [1]), index_guide(tmp_path, "new", [1], stamp="Revised")
    part = save_part(tmp_path / "part", versions.replace_document(current_document(old), new, 0))
    assert action_kinds(Store.open(part)) == [["link"], ["link"]]
    assert action_kinds(hotspots.apply_edits(part, [{"page": 0, "hotspots": []}], {})) == [[], []]


def test_merging_a_copy_brings_no_withheld_words(tmp_path):
    index_guide(tmp_path, "theirs", [1])
    theirs = index_guide(
        tmp_path, "theirs", [1], "key", "Now revised " * 9, text=True, keep_earlier=True
    )
    index([tmp_path / "guide.pdf"], output=tmp_path / "own", password="key")
    assert action_kinds(Store.open(theirs)) == [["link"], ["link"]]
    part = Store.from_bytes(
        versions.merge_copy(current_document(str(tmp_path / "own")), theirs, 0)["part"]
    )
    assert (part.sizes()["text"], action_kinds(part)[1]) == (0, [])


def test_merging_a_copy_does_not_restore_a_deleted_link(tmp_path):
    path = index_guide(tmp_path, "pack", [1])
    assert versions.merge_copy(current_document(path), path, 0) == {"part": None}
    edits = [{"page": 0, "hotspots": [NOTE]}]
    assert versions.merge_copy(current_document(path, edits), path, 0) == {"part": None}


def test_kept_pages_of_a_dropped_document_are_listed_as_a_document(tmp_path):
    path = index_guide(tmp_path, "pack", [1])
    index([write_pdf(tmp_path / "other.pdf", [prose(2)])], output=path, keep_earlier=True)
    assert [each["name"] for each in packs.list_documents(path)] == ["other.pdf", "guide.pdf"]
    edited = hotspots.apply_edits(path, [{"page": 1, "hotspots": [NOTE]}], {})
    assert action_kinds(edited) == [[], ["note"]]


def test_a_new_version_takes_its_documents_name_and_not_its_files(tmp_path):
    old = index_guide(tmp_path, "old", [1])
    with pymupdf.open(tmp_path / "guide.pdf") as pdf:
        pdf.set_metadata({"title": ""})
        pdf.save(tmp_path / "guide-final-2.pdf")
    index([tmp_path / "guide-final-2.pdf"], output=tmp_path / "new")
    answer = versions.replace_document(current_document(old), str(tmp_path / "new"), 0)
    [document] = Store.from_bytes(answer["part"]).documents
    assert (document.name, document.title, answer["outdated"]) == ("guide.pdf", "guide", False)


def test_a_corrected_file_is_known_by_its_words(tmp_path):
    others = [{"path": index_guide(tmp_path, str(n), [n]), "first": 0} for n in (1, 2)]
    for seed, place in ((2, 1), (3, None)):
        with pymupdf.open(write_pdf(tmp_path / "plain.pdf", [prose(seed)])) as pdf:
            pdf[0].insert_text((60, 30), "Revised")
            pdf.save(tmp_path / "renamed.pdf")
        index([tmp_path / "renamed.pdf"], output=tmp_path / f"new{seed}")
        assert versions.find_earlier_version(str(tmp_path / f"new{seed}"), others) == place
