"""`index --add`, `merge` and `remove`."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

from paragraph_py import Pack, ParagraphError, index
from paragraph_py.api import merge, remove
from paragraph_py.content import page_json
from paragraph_py.pack import container
from support import layouts
from support.pdfs import write_pdf

pytestmark = pytest.mark.usefixtures("files_read")


def document_names(path="a.pack"):
    return [document.name for document in Pack.open(path).documents]


def sections_of(path):
    return dict(Pack.open(path).store.sections.without("recognition.documents"))


def with_line(seed, line, y=20):
    def draw(pen):
        pen.text(30, y, line)
        pen.prose(seed, (30, 60, 270, 270))

    return draw


def set_hotspots(path, *entries):
    pack = Pack.open(path)
    pack.set_hotspots(list(entries))
    pack.save(path)


def hotspot(title, page, document="a.pdf", action=None, **place):
    actions = [action or {"kind": "note", "text": title}]
    entry = {"document": document, "page": page, "title": title, "actions": actions}
    return entry | (place or {"rect": [40, 100, 200, 140]})


def image_action(colour):
    Image.new("RGB", (8, 6), colour).save(f"{colour}.png")
    return {"kind": "image", "src": f"{colour}.png"}


def hotspots_by_title(path="a.pack"):
    return {entry["title"]: entry for entry in Pack.open(path).hotspots()["hotspots"]}


def test_adding_merging_and_removing_give_the_pack_of_one_run(write, run):
    for name, seed in zip("abc", (1, 3, 5)):
        write(f"{name}.pdf", seed, seed + 1)
        run("index", f"{name}.pdf", "-o", f"{name}.pack")
    run("index", "a.pdf", "b.pdf", "-o", "whole.pack")
    Path("a.pdf").unlink()
    run("merge", "a.pack", "c.pack", "b.pack", "-o", "merged.pack")
    run("remove", "merged.pack", "c.pdf")
    assert "1 added, 0 replaced" in run("index", "b.pdf", "-o", "a.pack", "--add").err
    assert sections_of("a.pack") == sections_of("merged.pack") == sections_of("whole.pack")
    assert document_names() == document_names("merged.pack") == ["a.pdf", "b.pdf"]
    assert not list(Path().glob(".*"))


def test_merging_and_removing_in_memory_leave_the_inputs_unchanged(write):
    a, b = index(write("a.pdf", 1)), index(write("b.pdf", 2))
    both = merge([a, b])
    assert (len(a), len(both)) == (1, 2)
    assert remove(both, "a.pdf").store.sections == b.store.sections


def test_an_unchanged_file_is_skipped_and_a_changed_one_replaced(write, run, files_read):
    write("docs/a.pdf", 1), write("docs/b.pdf", 2)
    run("index", "docs", "-o", "a.pack", "--add", "--detail", "compact")
    before = Path("a.pack").stat().st_ino
    assert "2 unchanged" in run("index", "docs", "-o", "a.pack", "--add").err
    assert Path("a.pack").stat().st_ino == before
    write("docs/a.pdf", 3, 4)
    assert "1 replaced, 1 unchanged" in run("index", "docs", "-o", "a.pack", "--add").err
    assert files_read == ["docs/a.pdf", "docs/b.pdf", "docs/a.pdf"]
    run("index", "docs", "-o", "fresh.pack", "--detail", "compact")
    assert Path("a.pack").read_bytes() == Path("fresh.pack").read_bytes()


def test_files_of_one_name_from_other_folders_are_separate_documents(write, run):
    write("en/a.pdf", 1, 2), write("fr/a.pdf", 1, 3), write("old/fr/a.pdf", 1, 4)
    index("en/a.pdf").save("a.pack")
    assert "added as fr/a.pdf" in run("index", "fr", "-o", "a.pack", "--add").err
    run("index", "old", "-o", "a.pack", "--add")
    write("fr/a.pdf", 5, 6, 7)
    run("index", "fr/a.pdf", "-o", "a.pack", "--add")
    documents = [(d.name, d.pages) for d in Pack.open("a.pack").documents]
    assert documents == [("a.pdf", 2), ("fr/a.pdf", 3), ("old/fr/a.pdf", 2)]
    assert b"old/fr" not in json.dumps([d.origin for d in Pack.open("a.pack").documents]).encode()


@pytest.mark.parametrize(("pages", "count"), [((1, 2, 3), 1), ((4, 5), 2)])
def test_a_file_that_moved_with_its_pack_is_known_by_its_pages(write, run, pages, count):
    write("here/a.pdf", 1, 2)
    run("index", "here", "-o", "here/a.pack")
    shutil.move("here", "there")
    assert "1 unchanged" in run("index", "there", "-o", "there/a.pack", "--add").err
    write("there/a.pdf", *pages)
    run("index", "there", "-o", "there/a.pack", "--add")
    assert len(document_names("there/a.pack")) == count


def test_an_unchanged_file_shows_that_a_whole_folder_has_moved(write, run):
    write("here/a.pdf", 1), write("here/b.pdf", 2)
    run("index", "here", "-o", "here/a.pack")
    shutil.move("here", "there")
    write("there/b.pdf", 3)
    assert "1 replaced, 1 unchanged" in run("index", "there", "-o", "there/a.pack", "--add").err


def test_a_copy_does_not_take_the_place_of_a_file_that_is_still_there(write, run):
    run("index", write("en/a.pdf", 1), "-o", "a.pack")
    run("index", "en", write("fr/a.pdf", 1), "-o", "a.pack", "--add")
    assert document_names() == ["a.pdf", "fr/a.pdf"]


def test_merging_keeps_one_of_two_copies_and_both_of_two_files_of_one_name(write, run):
    write("en/a.pdf", 1), write("fr/a.pdf", 2), write("b.pdf", 3)
    for language in ("en", "fr"):
        run("index", language, "b.pdf", "-o", f"{language}.pack")
        set_hotspots(f"{language}.pack", hotspot(language, 1, "b.pdf"))
    assert "now fr/a.pdf" in run("merge", "en.pack", "fr.pack", "-o", "en.pack").err
    assert document_names("en.pack") == ["a.pdf", "b.pdf", "fr/a.pdf"]
    assert hotspots_by_title("en.pack").keys() == {"en", "fr"}


def test_words_hotspots_and_media_move_with_their_pages(write, run):
    for name, colour in (("a", "red"), ("b", "blue")):
        index(write(f"{name}.pdf", ord(name), with_line(1, name * 5))).save(f"{name}.pack")
        set_hotspots(f"{name}.pack", hotspot(name, 2, f"{name}.pdf", image_action(colour)))
    b = Pack.open("b.pack").store
    run("merge", "a.pack", "b.pack", "-o", "a.pack")
    assert page_json(Pack.open("a.pack").store, 3) == page_json(b, 1)
    assert Pack.open("a.pack").store.sizes()["media"] > b.sizes()["media"]
    run("remove", "a.pack", "a.pdf")
    assert sections_of("a.pack") == sections_of("b.pack")


def test_hotspots_follow_their_pages_and_words_into_a_new_version(write, run):
    write("a.pdf", 1, with_line(2, "The old harbour"), with_line(3, "A tall lighthouse"), 4, 5)
    run("index", "a.pdf", "-o", "a.pack")
    set_hotspots(
        "a.pack",
        hotspot("same", 1, action={"kind": "page", "page": 2}),
        hotspot("quoted", 2, action=image_action("red"), quote="old harbour"),
        hotspot("drawn", 3, rect=[25, 10, 130, 24]),
        hotspot("gone", 4, action=image_action("blue")),
    )
    before = hotspots_by_title()
    moved = with_line(2, "See the old harbour", 40), with_line(3, "A tall lighthouse", 40)
    write("a.pdf", 9, 1, *moved, 5)
    assert "a.pack.unplaced-1" in run("index", "a.pdf", "-o", "a.pack", "--add").err
    after = hotspots_by_title()
    assert {title: e["page"] for title, e in after.items()} == {"same": 2, "quoted": 3, "drawn": 4}
    assert (after["same"]["rect"], after["same"]["actions"][0]["page"]) == ([40, 100, 200, 140], 3)
    for title in ("quoted", "drawn"):
        assert after[title]["rect"][1] == pytest.approx(before[title]["rect"][1] + 20, abs=0.3)
    run("check", "a.pack")
    run("hotspots", "a.pack", "--set", "a.pack.unplaced-1/hotspots.json")
    assert hotspots_by_title()["gone"]["actions"] == before["gone"]["actions"]


def test_a_hotspot_on_a_rewritten_page_is_reported_as_unplaced(write, run):
    run("index", write("a.pdf", 1), "-o", "a.pack")
    set_hotspots("a.pack", hotspot("kept", 1))
    assert "“kept” (a.pdf, page 1)" in run("index", write("a.pdf", 2), "-o", "a.pack", "--add").err
    assert not hotspots_by_title()


def test_indexing_afresh_loses_no_hotspots(write, run):
    run("index", write("a.pdf", 1), write("b.pdf", 2), "-o", "a.pack")
    set_hotspots(
        "a.pack", hotspot("kept", 1, action=image_action("red")), hotspot("saved", 1, "b.pdf")
    )
    before = hotspots_by_title()
    assert "unplaced-1" in run("index", "a.pdf", "-o", "a.pack", "--detail", "compact").err
    assert hotspots_by_title() == {"kept": before["kept"]}
    assert "saved" in Path("a.pack.unplaced-1/hotspots.json").read_text()
    Path("a.pack").write_bytes(Path("a.pack").read_bytes()[:-1])
    run("index", "a.pdf", "-o", "a.pack")


def test_a_pack_without_text_stays_without_unless_asked(write, run):
    def text_bytes():
        return Pack.open("a.pack").store.sizes()["text"]

    run("index", write("a.pdf", 1), "-o", "a.pack", "--no-text")
    run("index", write("b.pdf", 2), "-o", "a.pack", "--add")
    assert not text_bytes()
    assert "1 replaced" in run("index", "b.pdf", "-o", "a.pack", "--add", "--text").err
    assert text_bytes()


def test_the_dissertations_packs_can_be_edited_too(write):
    a, b = (index(write(f"{seed}.pdf", seed), method="area-7-6") for seed in (1, 2))
    assert merge([a, b]).store.sections == index(["1.pdf", "2.pdf"], method=a.method).store.sections


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("index b.pdf -o a.pack --add --detail fine", "standard detail, not fine"),
        ("index b.pdf -o a.pack --add --method area-7-6", "not the method area-7-6"),
        ("index b.pdf -o a.pdf --add", "is not a pack"),
        ("merge a.pack b.pack -o a.pack", "compact detail"),
        ("merge a.pack a.pdf -o c.pack", "not a pack"),
        ("merge a.pack -o a.pdf", "would be lost"),
        ("merge later.pack -o c.pack", "would lose"),
        ("remove a.pack docs/A.pdf", "name a.pdf"),
        ("remove a.pack z.pdf", "paragraph info"),
        ("remove a.pack a.pdf", "no document would be left"),
        ("remove none.pack a.pdf", "cannot be read"),
    ],
)
def test_a_refused_command_prints_one_line_and_changes_no_file(write, run, command, cause):
    index(write("a.pdf", 1)).save("a.pack")
    index(write("b.pdf", layouts.blank), detail="compact").save("b.pack")
    container.write("later.pack", Pack.open("a.pack").store.sections | {"text.more": b"later"})
    before = {path: path.read_bytes() for path in Path().iterdir()}
    (line,) = run(*command.split(), status=2).err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_too_many_pages_are_refused_before_any_is_read(write, files_read, monkeypatch):
    monkeypatch.setattr("paragraph_py.indexing.building.builder.MAX_PAGES", 2)
    with pytest.raises(ParagraphError, match="several packs"):
        index(write("a.pdf", 1, 2, 3))
    assert not files_read


def test_a_password_is_asked_for_until_it_is_right_and_is_not_kept(write):
    write_pdf("a.pdf", [layouts.prose(1)], (300, 300), encrypt="sesame")
    tries = ["sesame", "wrong"]
    assert len(index("a.pdf", password=lambda path: tries.pop(), output="a.pack")) == 1
    assert b"sesame" not in Path("a.pack").read_bytes()
    with pytest.raises(ParagraphError, match="password is wrong"):
        index("a.pdf", password=lambda path: "wrong")
