"""Marks and hotspots on words that the first release misread are found in today's words."""

import numpy as np
import pytest

from paragraph_py.content.text_search import is_legacy_reading
from paragraph_py.content.words import bounding_rect, line_rects, pack_words
from paragraph_py.editions.edition import Edition, EditionPage
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.editions.marks import anchor_marks, belongs_to_document, place_mark

SIZE = (600, 800)
HINDI = [consonant + vowel for consonant in "कखगचजटतदनपबमरलस" for vowel in "ािीुेो"]
THAI = [consonant + vowel for consonant in "กขคงจชดตทนบปมรส" for vowel in "ัิีึืุ"]


def make_edition(words, misread=None, top=50):
    """Lay out words of three syllables, eight to a line. `misread` splits each into pieces."""
    texts, boxes, lines = [], [], []
    for n, syllables in enumerate(words):
        pieces = misread(syllables) if misread else ["".join(syllables)]
        edges = 50 + n % 8 * 60 + np.linspace(0, 54, len(pieces) + 1)
        y = top + n // 8 * 16
        texts += pieces
        boxes += [(edges[k], y, edges[k + 1], y + 14) for k in range(len(pieces))]
        lines += [n // 8] * len(pieces)
    afters = ["\n" if a != b else " " for a, b in zip(lines, [*lines[1:], -1])]
    packed = pack_words(texts, np.array(boxes), afters, lines, max(SIZE))
    return Edition([EditionPage(1, "1", SIZE, lambda: packed, list)])


@pytest.mark.parametrize(
    ("syllables", "misread"),
    [(HINDI, list), (THAI, lambda parts: [f"{parts[0]}{parts[1]}{parts[0]}{parts[2]}"])],
    ids=["spaces inside words", "doubled syllables"],
)
def test_marks_and_hotspots_find_their_words(rng, syllables, misread):
    words = rng.choice(syllables, (80, 3)).tolist()
    old, same, moved = (
        make_edition(words, misread),
        make_edition(words),
        make_edition(words, top=250),
    )
    rects = line_rects(same.pages[0].words[34:37])
    mark = {"id": "a", "kind": "highlight", "page": 1, "size": SIZE, "rects": rects}
    mark["anchor"] = anchor_marks(old, 0, [mark])["a"]
    assert belongs_to_document(mark, moved, same_name=True)
    expected = bounding_rect(word.rect for word in moved.pages[0].words[34:37])
    assert bounding_rect(place_mark(mark, moved)["rects"]) == expected
    assert bounding_rect(EditionMap(old, moved).move(0, rects, is_quote=True).rects) == expected
    assert EditionMap(old, same, same_file=True).move(0, rects, is_quote=True).rects == rects
    assert place_mark(mark, make_edition(rng.choice(syllables, (80, 3)).tolist())) is None


def test_a_misread_quote_is_recognised_only_under_its_own_rectangle():
    words = make_edition([["café"], ["140"], ["Hall"]]).pages[0].words
    cafe, price, hall = ([word.rect] for word in words)
    assert is_legacy_reading("caf´e", words, cafe)
    assert is_legacy_reading("HHaallll", words, hall)
    assert not is_legacy_reading("Hal", words, cafe)
    assert not is_legacy_reading("410", words, price)
