"""After random edits, nothing lands on wrong words or is lost silently, and little is unplaced."""

import json
import warnings
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from paragraph_py import Pack, index
from paragraph_py.editions.edition import stored_pages
from paragraph_py.editions.mark_placer import MarkPlacer
from paragraph_py.marks.export import write_pdf
from support.manuscripts import SIZE, Author, Manuscript, Word, rects_of, serials_under
from support.marking import entry, marks

SEEDS = [*range(10), 5002]  # the last corrects the first word of a paragraph that is repeated
EDITS = ("insert", "delete", "reorder", "reflow", "correct", "page", "rename")


def apply_random_edits(manuscript, author, edits):
    rng, paragraphs = author.rng, [list(each) for each in manuscript.paragraphs]
    width = manuscript.width
    for edit in edits:
        at = rng.integers(len(paragraphs))
        if edit == "insert":
            paragraphs[at:at] = [author.paragraph() for _ in range(rng.integers(1, 4))]
        elif edit == "delete":
            del paragraphs[at : at + rng.integers(1, 4)]
        elif edit == "reorder":
            paragraphs.insert(rng.integers(len(paragraphs)), paragraphs.pop(at))
        elif edit == "reflow":
            width = rng.uniform(240, 320)
        elif edit == "page":
            paragraphs[at:at] = [[], author.paragraph(), author.paragraph(), []]
        elif edit == "correct":
            for paragraph in filter(None, paragraphs):
                place = rng.integers(len(paragraph))
                paragraph[place] = replace(paragraph[place], text=author.word())
    return Manuscript(paragraphs, width)


def choose_word_runs(manuscript, places, rng, count):
    """Return random runs of one to eight words, each on one page."""
    runs = []
    while len(runs) < count:
        paragraph = manuscript.paragraphs[rng.integers(len(manuscript.paragraphs))]
        start = rng.integers(len(paragraph))
        run = paragraph[start : start + rng.integers(1, 9)]
        if places[run[0]][0] == places[run[-1]][0]:
            runs.append(run)
    return runs


def hotspots_after(folder, runs, places, new_path, text=True):
    """Put a hotspot on each run, and return its page and rectangles in the new edition.

    It is None for a hotspot that was reported as unplaced.
    """
    pack = Pack.open(folder / "a.pack")
    entries = []
    for number, run in enumerate(runs):
        hotspot = {
            "page": places[run[0]][0],
            "rects": rects_of(run, places),
            "title": f"#{number}#",
        }
        quote = {"quote": " ".join(word.text for word in run)} if number % 2 else {}
        entries.append(hotspot | quote | {"actions": [{"kind": "note", "text": "Look"}]})
    pack.set_hotspots(entries)
    pack.save(folder / "a.pack")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        after = index(new_path, text=text, output=folder / "a.pack").hotspots()["hotspots"]
    found = {e["title"]: (e["page"], e.get("rects", [e["rect"]])) for e in after}
    for saved in folder.glob("a.pack.unplaced-1/hotspots.json"):
        assert any(str(saved) in str(warning.message) for warning in caught)
        found |= {e["title"]: None for e in json.loads(saved.read_bytes())["hotspots"]}
    return [found[e["title"]] for e in entries]


def first_release_anchor(anchor, page):
    """Return an anchor as the first release made it: no details or breaks, less context."""
    before, words, after = (" ".join(anchor[key].split()) for key in ("before", "words", "after"))
    old = {"before": f"{before} "[-120:], "words": words, "after": f" {after}"[:120]}
    old["sketch"] = page.text.phrases[:32].tolist()
    return {key: value for key, value in anchor.items() if key != "details"} | old


def marks_after(folder, runs, places, new_path, released=False):
    """Do as `hotspots_after` does for highlights and rings of ink, as an export places them."""
    store, placer, entries = Pack.open(folder / "a.pack").store, MarkPlacer(), []
    for run in runs:
        page, rects = places[run[0]][0], rects_of(run, places)
        fields = {"page": page, "size": SIZE, "sha256": store.documents[0].sha256}
        if len(run) == 1:
            [(left, top, right, bottom)] = rects
            ring = [[left, top], [right, top], [right, bottom], [left, bottom]]
            mark = entry("ink", points=ring, **fields)
        else:
            mark = entry("highlight", rects=rects, quote=" ".join(w.text for w in run), **fields)
        anchor = placer.anchors(store, page - 1, [mark])[mark["id"]]
        if released:
            anchor = first_release_anchor(anchor, stored_pages(store, 0)[page - 1])
        entries.append(mark | {"anchor": anchor})
    own = write_pdf(marks(*entries), new_path, folder / "copy.pdf", None, None)
    found = dict.fromkeys(mark.id for mark in own.unplaced)
    for mark in own.placed:
        ink = [[*mark.points.min(axis=0), *mark.points.max(axis=0)]] if len(mark.points) else []
        found[mark.id] = mark.page, ink or mark.rects.tolist()
    return [found[each["id"]] for each in entries]


def first_release_marks_after(*arguments):
    return marks_after(*arguments, released=True)


def classify_outcome(run, place, places):
    """Return what became of something that lay on a run of words."""
    own = {word.serial for word in run}
    if place is None:
        return "missed" if all(word in places for word in run) else "set aside"
    under = serials_under(place[1], place[0], places)
    if not under or under - own:
        return "wrong"
    on_page = {word.serial for word in run if places.get(word, [0])[0] == place[0]}
    return "right" if on_page <= under else "missed"


def run_trial(folder, seed, follow):
    rng = np.random.default_rng(seed)
    author = Author(rng)
    first = Manuscript([author.paragraph() for _ in range(36)])
    edits = rng.choice(EDITS, rng.integers(2, 7)).tolist()
    new_path = folder / ("handbook.pdf" if "rename" in edits else "guide.pdf")
    before = first.write(folder / "guide.pdf")
    index(folder / "guide.pdf").save(folder / "a.pack")
    after = apply_random_edits(first, author, edits).write(new_path)
    runs = choose_word_runs(first, before, rng, 40)
    found = follow(folder, runs, before, new_path)
    return [
        (classify_outcome(run, place, after), run, place) for run, place in zip(runs, found)
    ], after


@pytest.mark.parametrize("follow", [hotspots_after, marks_after, first_release_marks_after])
def test_hotspots_and_marks_follow_their_words_or_are_reported_unplaced(tmp_path_factory, follow):
    trials = (run_trial(tmp_path_factory.mktemp("edits"), seed, follow)[0] for seed in SEEDS)
    counts = Counter(name for outcomes in trials for name, *_ in outcomes)
    assert counts["wrong"] == 0 < counts["set aside"]
    assert counts["right"] >= 0.98 * (counts["right"] + counts["missed"])


@pytest.mark.parametrize("follow", [hotspots_after, marks_after, first_release_marks_after])
@pytest.mark.parametrize("is_new", [False, True])
def test_a_deleted_passage_is_not_taken_for_another_that_has_a_phrase_of_it(
    tmp_path, follow, is_new
):
    author = Author(np.random.default_rng(0))

    def fresh(count):
        return [Word(author.word()) for _ in range(count)]

    phrase, rest = fresh(10), [author.paragraph() for _ in range(8)]
    echo = [*fresh(20), *(Word(word.text) for word in phrase), *fresh(20)]
    passage = [*fresh(20), *phrase, *fresh(20)]
    before = Manuscript([passage, *rest, *([] if is_new else [echo])]).write(tmp_path / "a.pdf")
    index(tmp_path / "a.pdf").save(tmp_path / "a.pack")
    Manuscript([*rest, echo]).write(tmp_path / "a.pdf")
    runs = [phrase[4:5], phrase[2:5], phrase[1:9], phrase, rest[0][:4]]
    found = follow(tmp_path, runs, before, tmp_path / "a.pdf")
    assert [place is None for place in found] == [True] * 4 + [False]


def test_without_text_no_hotspot_lands_on_other_words(tmp_path_factory):
    follow = partial(hotspots_after, text=False)
    trials = (run_trial(tmp_path_factory.mktemp("edits"), seed, follow)[0] for seed in SEEDS)
    counts = Counter(name for outcomes in trials for name, *_ in outcomes)
    assert counts["wrong"] == 0 < counts["right"]
