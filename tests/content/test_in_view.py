"""Placing hotspots by quotes, and the words and hotspots that a match has in view."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from paragraph_py import ParagraphError, index
from paragraph_py.alignment.warp import Warp
from paragraph_py.content.pages import page_words
from support.pdfs import printed

NOTE = [{"kind": "note", "text": "A note"}]


@pytest.fixture(scope="module")
def top_half(guide):
    sheet = printed(guide / "guide.pdf", 1, pixels_per_mm=5)
    return np.ascontiguousarray(sheet.grey[:740])


@pytest.mark.parametrize(
    ("quote", "words", "lines"),
    [
        ("OLD  Harbour", "old harbour", 1),
        ("flood", "flood,", 1),
        (
            'the ﬂood, and\nthe miller\'s "fine" house',
            "the flood, and the miller’s “fine” house",
            2,
        ),
        ("north\u2013west", "north-west", 1),
        ("west quay", "north-west quay.", 1),
        ("wright worked", "wright worked", 1),
        ("shipwright", "ship wright", 2),
        ("ship- wright", "ship wright", 2),
    ],
)
def test_a_quote_covers_its_words(book, quote, words, lines):
    book.set_hotspots([{"page": 1, "quote": quote, "actions": NOTE}])
    [hotspot] = book.hotspots()["hotspots"]
    rects = hotspot.get("rects", [hotspot["rect"]])
    covered = [
        word
        for word in page_words(book.store, 0)
        for x, y in [np.reshape(word.rect, (2, 2)).mean(axis=0)]
        if any(left < x < right and top < y < bottom for left, top, right, bottom in rects)
    ]
    assert (" ".join(covered), len(rects)) == (words, lines)


def test_an_occurrence_chooses_among_equal_quotes(book):
    book.set_hotspots(
        [{"page": 1, "quote": "twice", "occurrence": n, "actions": NOTE} for n in (1, 2)]
    )
    first, second = (each["rect"] for each in book.hotspots()["hotspots"])
    assert first[2] < second[0]


def test_a_pack_without_text_keeps_its_links_but_none_of_their_words(guide, top_half):
    pack = index(guide / "guide.pdf", text=False)
    assert pack.store.sizes()["text"] == 0
    assert [each["title"] for each in pack.hotspots()["hotspots"]] == ["example.org"]
    assert pack.find(top_half)[0].words == []
    with pytest.raises(ParagraphError, match="--no-text"):
        pack.set_hotspots([{"page": 1, "quote": "harbour", "actions": NOTE}])


def test_a_match_lists_only_the_words_and_hotspots_in_view(book, top_half):
    rects = {"in": [60, 60, 90, 90], "across": [60, 400, 90, 600], "below": [60, 450, 90, 600]}
    book.set_hotspots(
        [{"page": 1, "title": t, "rect": r, "actions": NOTE} for t, r in rects.items()]
    )
    [match] = book.find(top_half)
    assert [hotspot.title for hotspot in match.hotspots] == ["in", "across"]
    assert match.words[:3] == ["The", "old", "harbour"]
    assert 405 < max(word.rect[1] for word in match.words) < 420
    assert "A shipwright worked there." in match.text


def test_hotspots_in_view_agree_with_a_brute_force_sampling(book, top_half, rng):
    corners = rng.uniform(0, 500, (60, 2))
    rects = np.hstack([corners, corners + rng.uniform(5, 300, (60, 2))]).tolist()
    book.set_hotspots([{"page": 1, "rect": rect, "actions": NOTE} for rect in rects])
    angle = rng.uniform(0.3, 1.2)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    page_to_frame = np.vstack([np.column_stack([turn, 50 - turn @ (300, 300)]), (0, 0, 1)])
    match = replace(book.find(top_half)[0], warp=Warp(page_to_frame), frame_size=(100, 100))
    grid = np.stack(np.meshgrid(*[np.linspace(0, 100, 201)] * 2), axis=-1)
    seen = match.to_page(grid)
    sampled = [
        tuple(each["rect"])
        for each in book.hotspots()["hotspots"]
        if ((seen > each["rect"][:2]) & (seen < each["rect"][2:])).all(axis=1).any()
    ]
    assert 0 < len(sampled) < 60
    assert [hotspot.rect for hotspot in match.hotspots] == sampled


def test_find_prints_the_words(paragraph, top_half):
    Image.fromarray(top_half).save("top.png")
    lines = paragraph("find", "guide.pack", "top.png", "--text").out.splitlines()
    assert lines[1] == "  The old harbour was rebuilt after the flood, and the"
    [match] = json.loads(paragraph("find", "guide.pack", "top.png", "--text", "--json").out)[
        "matches"
    ]
    assert match["text"].splitlines() == [line[2:] for line in lines[1:]]
    assert match["words"][1]["text"] == "old"
    assert "harbour" not in paragraph("find", "guide.pack", "top.png", "--json").out


def test_the_manuals_examples_run(paragraph, top_half, capfd):
    manual = (Path(__file__).parents[2] / "docs" / "hotspots.md").read_text("utf-8")
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
    Path("spots.json").write_text(examples["json"], "utf-8")
    Image.fromarray(top_half).save("photo.jpg", quality=90)
    exec(examples["python"], {})
    assert capfd.readouterr().out.endswith("['Opening hours', 'The harbour']\n")
