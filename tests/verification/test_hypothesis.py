"""Which of a page's fits a hypothesis keeps, and when they suffice."""

import math
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

from paragraph_py.verification.hypothesis import Hypothesis

PAGE = SimpleNamespace(size=(600, 800))
KEYPOINTS = SimpleNamespace(is_keypoints=True)


@dataclass
class Fit:
    warp: float = 0.0  # a shift along the page
    pairs: int = 20
    nonrigid: bool = False

    def __len__(self):
        return self.pairs

    def displacement(self, warp):
        return abs(warp - self.warp)


@dataclass
class Scored:
    clarity: float
    shared: float = 1.0
    intact: float = 0.99
    is_fragment: bool = False
    layer: object = field(default_factory=lambda: SimpleNamespace(is_keypoints=False))
    fit: Fit = field(default_factory=Fit)
    must_show: bool = True

    @property
    def odds(self):
        return SimpleNamespace(intact=math.log(self.intact / (1 - self.intact)))


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (Scored(clarity=9, intact=0.1), Scored(clarity=5)),
        (Scored(clarity=5), Scored(clarity=9, shared=0.7)),
        (Scored(clarity=5, shared=0.95), Scored(clarity=9, is_fragment=True)),
        (Scored(clarity=9), Scored(clarity=5)),
        (Scored(clarity=5, intact=0.1), Scored(clarity=9, fit=Fit(pairs=21))),
        (Scored(clarity=9, intact=0.9999), Scored(clarity=5, intact=0.4)),
        (Scored(clarity=9, fit=Fit(pairs=30)), Scored(clarity=5, intact=0.1)),
        (Scored(clarity=9, fit=Fit(nonrigid=True)), Scored(clarity=5, intact=0.1)),
    ],
    ids=[
        "a clear view of a change",
        "the surer",
        "more than a phrase",
        "the clearer",
        "a change in a view as good",
        "a sure view, against a slight doubt",
        "a view with more pairs",
        "a bend that explains the change",
    ],
)
def test_the_better_fit_is_kept_whichever_comes_first(better, worse):
    for first, second in ((better, worse), (worse, better)):
        assert Hypothesis(PAGE).including(first).including(second).fits == (better,)


@pytest.mark.parametrize(("words_shared", "is_accepted"), [(0.0, False), (0.8, True)])
def test_a_fragment_names_a_page_only_with_other_print_that_is_seen(words_shared, is_accepted):
    fragment = Scored(clarity=5, is_fragment=True, layer=KEYPOINTS)
    hypothesis = Hypothesis(PAGE, (fragment, Scored(clarity=1, shared=words_shared)))
    assert hypothesis.is_accepted is is_accepted


@pytest.mark.parametrize(("shift", "is_accepted"), [(5, True), (1000, False)])
def test_a_fit_that_puts_the_page_elsewhere_cannot_vouch_for_its_pictures(shift, is_accepted):
    earlier = Scored(clarity=4, shared=0.02, layer=KEYPOINTS, fit=Fit(shift))
    check = Scored(clarity=-4, shared=0.0, intact=0.001, layer=KEYPOINTS)
    hypothesis = Hypothesis(PAGE, (earlier, Scored(clarity=20)), cross_checked=True)
    assert hypothesis.including(check).is_accepted is is_accepted
