"""Searching a page's words for what a reader types into Find."""

import pytest

from paragraph_py.content.text_search import search_words
from paragraph_py.content.words import Word


def words_of(text):
    """Split text into words at "|". Trailing whitespace becomes the word's `after`."""
    pieces = text.split("|")
    return [Word.at(each.rstrip(), (0, 0, 1, 1), 0, each[len(each.rstrip()) :]) for each in pieces]


@pytest.mark.parametrize("printed", ["thirty-five", "thirty-\n|five", "thirty|five", "thirty–five"])
@pytest.mark.parametrize("typed", ["thirty five", "Thirty-five", "thirtyfive", " irty  fi"])
def test_spaces_and_dashes_match_each_other(printed, typed):
    words = words_of(f"all |{printed} |steps")
    assert search_words(words, typed) == [(1, len(words) - 2)]


@pytest.mark.parametrize(
    ("printed", "typed", "runs"),
    [
        ("thirty |five", "thirty-five", [(0, 1)]),
        ("“Café |— |ﬁne |har|bour”", "cafe fine harbour", [(0, 4)]),
        ("我|们|在|图|书\n|馆|学|习", "图书馆", [(3, 5)]),
        ("ذَهَبَ |الولد |إلى", "ذهب الولد", [(0, 1)]),
        ("banana |and |nan", "an", [(0, 0), (1, 1), (2, 2)]),
        ("the |red |the\n|reef |there", "there", [(4, 4)]),
        ("into |in |to", "in to", [(1, 2)]),
        ("stop! |now", " ! ", []),
        ("", "a", []),
    ],
)
def test_words_are_found_in_any_script_but_not_across_untyped_spaces(printed, typed, runs):
    assert search_words(words_of(printed), typed) == runs
