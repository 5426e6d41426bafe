"""What a frame's rejected pages rule out, on bare points."""

from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from paragraph_py.recognition.rejections import Rejections, adds_to
from paragraph_py.verification.disambiguation import Detection
from paragraph_py.verification.hypothesis import Hypothesis
from paragraph_py.verification.model import Odds
from paragraph_py.verification.scoring import ScoredFit
from support.points import PAGE, fitted, lines_of_words, photographed, pose


def hypothesis(name, fit, intact, shared=10):
    page = SimpleNamespace(name=name, size=PAGE)
    layer = SimpleNamespace(page=page, is_keypoints=False)
    return Hypothesis(page, (ScoredFit(layer, fit, None, Odds(shared, intact)),))


@pytest.mark.parametrize(("share", "is_contradicted"), [(0.3, True), (0.9, False)])
def test_a_page_is_not_named_if_a_rejected_one_explains_far_more(rng, share, is_contradicted):
    words, page_to_frame = lines_of_words(rng), pose(rng)
    whole = fitted(words, photographed(rng, words, page_to_frame), page_to_frame)
    count = int(share * len(whole))
    part = replace(whole, page_rows=whole.page_rows[:count], view_rows=whole.view_rows[:count])
    rejections = Rejections()
    rejections.add(hypothesis("rejected", whole, intact=-5))

    assert rejections.contradict(Detection(hypothesis("new", part, intact=5))) is is_contradicted


@pytest.mark.parametrize(("pairs", "is_ruled_out"), [(40, True), (45, True), (60, False)])
def test_pages_rejected_together_are_compared_again_only_in_a_better_view(rng, pairs, is_ruled_out):
    words, page_to_frame = lines_of_words(rng), pose(rng)
    whole = fitted(words, photographed(rng, words, page_to_frame), page_to_frame)
    earlier, new = (
        replace(whole, page_rows=whole.page_rows[:count], view_rows=whole.view_rows[:count])
        for count in (40, pairs)
    )
    first, second, other = (Mock(size=PAGE) for _ in range(3))
    rejections = Rejections()
    rejections.add_group({first, second}, earlier)

    assert rejections.rules_out(second, new) is is_ruled_out
    assert not rejections.rules_out(other, new)


@pytest.mark.parametrize(
    ("shared", "intact", "is_bent", "is_in_doubt"),
    [(1, 5, False, True), (10, 1, True, True), (10, 1, False, False), (-1, 5, False, False)],
    ids=["few pairs", "a poor bend", "print seems replaced", "unlikely"],
)
def test_only_doubt_that_a_poor_fit_explains_earns_another_try(
    rng, shared, intact, is_bent, is_in_doubt
):
    words, page_to_frame = lines_of_words(rng), pose(rng)
    fit = fitted(words, photographed(rng, words, page_to_frame), page_to_frame)
    rejected = hypothesis("page", replace(fit, nonrigid=is_bent), intact, shared)
    rejections = Rejections()
    rejections.add(rejected)

    assert rejections.is_in_doubt(rejected.page) is is_in_doubt


@pytest.mark.parametrize(
    ("start", "stop", "adds"), [(0, 40, False), (10, 50, False), (0, 60, True), (35, 60, True)]
)
def test_a_layer_is_tried_again_only_from_more_pairs_or_other_pairs(rng, start, stop, adds):
    words, page_to_frame = lines_of_words(rng), pose(rng)
    whole = fitted(words, photographed(rng, words, page_to_frame), page_to_frame)
    earlier, new = (
        replace(whole, page_rows=whole.page_rows[rows], view_rows=whole.view_rows[rows])
        for rows in (slice(0, 40), slice(start, stop))
    )
    assert adds_to(new, [earlier]) is adds
