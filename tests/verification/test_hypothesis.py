"""Which of a page's fits a hypothesis keeps, and when they suffice."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from paragraph_py.verification.hypothesis import Hypothesis


@dataclass
class Scored:
    clarity: float
    shared: float = 1.0
    intact: float = 1.0
    is_fragment: bool = False
    layer: object = field(default_factory=lambda: SimpleNamespace(is_keypoints=False))


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (Scored(clarity=9, intact=0.1), Scored(clarity=5)),
        (Scored(clarity=5), Scored(clarity=9, shared=0.7)),
        (Scored(clarity=5, shared=0.95), Scored(clarity=9, is_fragment=True)),
        (Scored(clarity=9), Scored(clarity=5)),
    ],
    ids=["a clear view of a change", "the surer", "more than a phrase", "the clearer"],
)
def test_the_better_fit_is_kept_whichever_comes_first(better, worse):
    for first, second in ((better, worse), (worse, better)):
        assert Hypothesis("page").including(first).including(second).fits == (better,)


@pytest.mark.parametrize(("words_shared", "is_accepted"), [(0.0, False), (0.8, True)])
def test_a_fragment_names_a_page_only_with_other_print_that_is_seen(words_shared, is_accepted):
    fragment = Scored(clarity=5, is_fragment=True, layer=SimpleNamespace(is_keypoints=True))
    hypothesis = Hypothesis("page", (fragment, Scored(clarity=1, shared=words_shared)))
    assert hypothesis.is_accepted is is_accepted
