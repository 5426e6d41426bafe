"""What a new edition blacks out or withdraws is not published, and does not come back later."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pymupdf
import pytest

from paragraph_py import Pack, index
from paragraph_py.content.compression import inflate
from paragraph_py.content.pages import page_hotspots, page_words
from paragraph_py.editions.mark_placer import MarkPlacer
from paragraph_py.pack import container
from paragraph_py.pack.documents import pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store
from support.manuscripts import SIZE, Author, Manuscript
from support.marking import entry

pytestmark = pytest.mark.usefixtures("files_read")

SECRET = "zebedee@example.org"
LINE = f"For tickets please mail {SECRET} before the end of May"
NOTE = [{"kind": "note", "text": "Mine"}]


def letter(seed, line=LINE):
    def draw(pen):
        pen.prose(seed, (30, 30, 270, 200))
        pen.text(10, 230, line, 8)
        pen.text(10, 260, "Timetables are at www.ferry.example all year", 8)

    return draw


def black_out(path, page=0):
    with pymupdf.open(path) as pdf:
        [box] = pdf[page].search_for(SECRET)
        pdf[page].draw_rect(box, fill=(0, 0, 0))
        pdf.saveIncr()
    return path


def imitate_first_release(pdf):
    """Make a.pack look as if the first release, which kept hidden words, had read this file."""
    store, new = Store.open("a.pack"), index(pdf).documents[0]
    old = replace(store.documents[0], sha256=new.sha256, reading=0)
    data = container.to_bytes(store.sections | {DOCUMENTS: pack_documents([old])})
    Path("b.pack").write_bytes(data)
    Path("b.pack").replace("a.pack")


def add_hotspots(*entries, links=True):
    pack = Pack.open("a.pack")
    pack.set_hotspots([*(pack.hotspots()["hotspots"] if links else ()), *entries])
    pack.save("a.pack")


def stored_text(page):
    """Return all the text that the pack stores for a page."""
    store = Store.open("a.pack")
    packed = store.content("hotspots", page)
    return " ".join(page_words(store, page)) + (inflate(packed).decode() if packed else "")


def titles(page):
    return [hotspot.title for hotspot in page_hotspots(Store.open("a.pack"), page).shown]


@pytest.mark.parametrize("text", ["--text", "--no-text"])
def test_a_kept_page_loses_what_is_blacked_out_though_the_next_page_shows_it(write, run, text):
    run("index", write("a.pdf", letter(1), letter(2)), "-o", "a.pack")
    link = Pack.open("a.pack").hotspots()["hotspots"][0]
    add_hotspots(
        {"page": 1, "quote": f"mail {SECRET} before", "actions": NOTE}, link | {"title": "Ask"}
    )
    run("index", black_out("a.pdf"), "-o", "a.pack", "--keep-earlier", text)
    if text == "--text":
        assert titles(2) == ["www.ferry.example", "mail before"]
        assert "For tickets please mail before the end of May" in stored_text(2)
    assert SECRET in stored_text(1) and "zebedee" not in stored_text(0)
    assert all("zebedee" not in stored_text(page) for page in range(2, len(Pack.open("a.pack"))))
    run("check", "a.pack")


def test_a_page_that_was_kept_before_loses_what_a_later_edition_withdraws(write, run):
    run("index", write("a.pdf", letter(1)), "-o", "a.pack")
    june = letter(1, LINE.replace("May", "June"))
    run("index", write("a.pdf", june), "-o", "a.pack", "--keep-earlier")
    assert f"mailto:{SECRET}" in stored_text(1) and "May" not in stored_text(1)
    run("index", black_out("a.pdf"), "-o", "a.pack", "--keep-earlier")
    assert ["zebedee" in stored_text(page) for page in range(3)] == [False] * 3
    assert all("www.ferry.example" in titles(page) for page in range(3))


@pytest.mark.parametrize("name", ["a.pdf", "unrelated.pdf"])
def test_a_page_that_is_withdrawn_keeps_only_what_its_author_added(write, run, name):
    run("index", write("a.pdf", letter(1)), "-o", "a.pack")
    add_hotspots({"page": 1, "quote": SECRET, "actions": NOTE})
    run("index", write(name, 9), "-o", "a.pack", "--keep-earlier")
    assert titles(1) == ["Note"] and "example" not in stored_text(1)
    assert not page_words(Store.open("a.pack"), 1)


def test_a_kept_page_loses_the_hidden_words_that_the_first_release_stored(write, run):
    run("index", write("a.pdf", letter(1)), "-o", "a.pack")
    imitate_first_release(black_out("a.pdf"))
    write("a.pdf", letter(1, LINE.replace("May", "June")))
    run("index", black_out("a.pdf"), "-o", "a.pack", "--keep-earlier")
    assert "tickets" in stored_text(1) and "zebedee" not in stored_text(1)


def test_words_that_flowed_to_another_page_stay_on_the_kept_one_and_take_marks(tmp_path, run):
    writer = Author(np.random.default_rng(0))
    paragraphs = [writer.paragraph() for _ in range(20)]
    Manuscript(paragraphs).write(tmp_path / "a.pdf")
    run("index", tmp_path / "a.pdf", "-o", tmp_path / "a.pack")
    before = page_words(Store.open(tmp_path / "a.pack"), 0)
    Manuscript([writer.paragraph(), writer.paragraph(), *paragraphs]).write(tmp_path / "a.pdf")
    run("index", tmp_path / "a.pdf", "-o", tmp_path / "a.pack", "--keep-earlier")
    store, placer = Store.open(tmp_path / "a.pack"), MarkPlacer()
    kept = store.documents[0].pages
    assert [(w, w.rect) for w in page_words(store, kept)] == [(w, w.rect) for w in before]

    word = page_words(store, 1)[3]
    mark = entry("highlight", page=2, size=SIZE, rects=[list(word.rect)], quote=word)
    mark |= {"anchor": placer.anchors(store, 1, [mark])[mark["id"]]}
    [place] = placer.places(store, kept, [mark])
    assert place["page"] == 1 and place["rects"][0] in [list(w.rect) for w in before if w == word]


@pytest.mark.parametrize("options", [(), ("--add",), ("--no-text",)])
def test_reading_a_file_again_takes_hidden_words_out_of_quotes_and_titles(write, run, options):
    run("index", write("a.pdf", letter(1)), "-o", "a.pack")
    quotes = (f"mail {SECRET}", f"mail {SECRET} before", SECRET)
    add_hotspots(*({"page": 1, "quote": quote, "actions": NOTE} for quote in quotes), links=False)
    drawn = Pack.open("a.pack").hotspots()["hotspots"][1]
    add_hotspots({key: drawn[key] for key in ("page", "rect", "title", "actions")})
    imitate_first_release(black_out("a.pdf"))
    assert "check them" in run("index", "a.pdf", "-o", "a.pack", *options).err
    assert "zebedee" not in stored_text(0)
    saved = Path("a.pack.unplaced-1/hotspots.json")
    unplaced = json.loads(saved.read_bytes())["hotspots"] if saved.exists() else []
    assert len(titles(0)) + len(unplaced) == 4


def test_without_text_a_quote_is_dropped_when_its_print_changes(write, run):
    run("index", write("a.pdf", letter(1)), "-o", "a.pack")
    add_hotspots({"page": 1, "quote": LINE, "actions": NOTE})
    run("index", "a.pdf", "-o", "a.pack", "--no-text")
    run("index", black_out("a.pdf"), "-o", "a.pack", "--no-text")
    assert "zebedee" not in stored_text(0)


def test_leaving_the_text_out_changes_no_quote(write, run):
    run("index", write("a.pdf", letter(1)), "-o", "a.pack")
    add_hotspots({"page": 1, "quote": "For tickets", "actions": NOTE}, links=False)
    run("index", "a.pdf", "-o", "a.pack", "--no-text")
    assert titles(0) == ["For tickets"]


@pytest.mark.parametrize(
    ("kept", "seeds", "counts"),
    [
        (slice(1, None), (1, 2), [1, 2]),
        (slice(1, None), (2, 1), [2, 1]),
        (slice(0), (1, 2), [0, 0]),
    ],
)
def test_a_removed_link_stays_removed_after_an_edition_that_withholds_links(
    write, run, kept, seeds, counts
):
    def publish(seeds, *options):
        with pymupdf.open(write("plain.pdf", *map(letter, seeds))) as pdf:
            pdf.save("a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="key")
        run("index", "a.pdf", "-o", "a.pack", "--password", "key", *options)

    publish((1, 2), "--text")
    add_hotspots(*Pack.open("a.pack").hotspots()["hotspots"][kept], links=False)
    for _ in range(2):
        publish(seeds)
        assert "example" not in stored_text(0) + stored_text(1)
        assert json.loads(run("hotspots", "a.pack", "--pdf-links").out)["hotspots"] == []
    publish(seeds, "--text")
    assert [len(titles(page)) for page in (0, 1)] == counts
