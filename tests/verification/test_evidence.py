"""What counts for a page and against it, on bare points."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from paragraph_py.alignment.folds import cross_folds
from paragraph_py.verification.evidence import gather_evidence
from paragraph_py.verification.hypothesis import ACCEPTED
from paragraph_py.verification.model import odds, probability
from paragraph_py.verification.scoring import ScoredFit, is_hopeless
from paragraph_py.verification.split_words import Words, are_pieces
from support.points import PAGE, fitted, joined, lines_of_words, photographed, picture_points, pose

KINDS = {"words": lines_of_words, "keypoints": picture_points}
EACH_KIND = pytest.mark.parametrize("kind", KINDS)


def answers(rng, kind, page, printed):
    """The probabilities that a view of some print shares the page's, and that that is intact."""
    matrix = pose(rng)
    fit = fitted(page, photographed(rng, printed, matrix), matrix)
    return [*map(probability, odds(kind, gather_evidence(fit).measurements))]


def in_band(points, top, bottom):
    return (points.xy[:, 1] > top) & (points.xy[:, 1] < bottom)


@EACH_KIND
def test_the_page_itself_is_sure(rng, kind):
    page = KINDS[kind](rng)
    assert min(answers(rng, kind, page, page)) > 0.99


@EACH_KIND
def test_another_page_shares_nothing(rng, kind):
    assert answers(rng, kind, KINDS[kind](rng), KINDS[kind](rng))[0] < 0.1


@EACH_KIND
def test_hidden_print_is_not_against_the_page(rng, kind):
    page = KINDS[kind](rng)
    assert min(answers(rng, kind, page, page.subset(~in_band(page, 200, 450)))) > 0.99


@EACH_KIND
def test_ink_where_the_page_is_blank_is_not_against_it(rng, kind):
    page, notes = KINDS[kind](rng), KINDS[kind](rng)
    page, notes = page.subset(page.xy[:, 1] < 350), notes.subset(notes.xy[:, 1] > 400)
    assert min(answers(rng, kind, page, joined(page, notes))) > 0.99


@pytest.mark.parametrize(("kind", "bottom"), [("words", 275), ("keypoints", 500)])
def test_replaced_print_is_against_it_however_much_agrees(rng, kind, bottom):
    page, other = KINDS[kind](rng), KINDS[kind](rng)
    kept, new = page.subset(~in_band(page, 200, bottom)), other.subset(in_band(other, 200, bottom))
    shared, intact = answers(rng, kind, page, joined(kept, new))
    assert shared > 0.99
    assert intact < 0.5


def test_a_few_shared_lines_do_not_vouch_for_a_page_whose_other_print_lies_elsewhere(rng):
    page, other = lines_of_words(rng), lines_of_words(rng)
    shared = page.subset(in_band(page, 300, 350))
    page = joined(shared, page.subset(in_band(page, 0, 290)))
    printed = joined(shared, other.subset(in_band(other, 360, 700)))
    assert answers(rng, "words", page, printed)[1] < 0.9


def test_print_missing_from_one_end_and_added_at_the_other_shows_a_quotation(rng):
    page, other = lines_of_words(rng), lines_of_words(rng)
    passage = page.subset(in_band(page, 240, 540))
    lacking, added = page.subset(in_band(page, 550, 700)), other.subset(in_band(other, 80, 230))
    whole, quoting = joined(passage, lacking), joined(passage, added)

    assert answers(rng, "words", whole, quoting)[1] < 0.5
    assert answers(rng, "words", whole, passage)[1] > 0.99
    assert answers(rng, "words", passage, quoting)[1] > 0.99


def test_lines_that_run_through_the_pages_edge_show_a_quotation(rng):
    page, other, height = lines_of_words(rng), lines_of_words(rng), PAGE[1]
    page, lines = page.subset(in_band(page, 500, 700)), other.subset(in_band(other, 100, 260))

    def intact(top):
        moved = replace(lines, xy=lines.xy + np.array([0, top - 100]))
        matrix = np.array([[1.5, 0, 0], [0, 1.5, -600], [0, 0, 1]])
        fit = fitted(page, photographed(rng, joined(page, moved), matrix), matrix)
        return probability(odds("words", gather_evidence(fit).measurements).intact)

    assert intact(height - 80) < ACCEPTED
    assert intact(height + 10) > 0.99  # another sheet, under the page


@pytest.mark.parametrize("is_true", [True, False])
def test_a_small_fit_is_given_up_only_if_its_pairs_look_like_chance(rng, is_true):
    page, matrix = lines_of_words(rng), pose(rng)
    fit = fitted(page, photographed(rng, page, matrix), matrix)
    rows = np.hypot(*(fit.on_page - fit.on_page.mean(axis=0)).T).argsort()[:10]
    fit = replace(fit, page_rows=fit.page_rows[rows], view_rows=fit.view_rows[rows])
    if not is_true:
        fit = replace(fit, view_rows=rng.permutation(fit.view_rows))
    layer = SimpleNamespace(is_keypoints=False, is_picture_blobs=False, points=page)

    assert is_hopeless(layer, fit) is not is_true


def test_a_clear_view_must_show_more_of_a_page_than_a_poor_one(rng):
    page, other, matrix = lines_of_words(rng), lines_of_words(rng), pose(rng)
    shared = page.subset(in_band(page, 220, 500))
    page = joined(shared, page.subset(in_band(page, 0, 210)))
    half_shared = joined(shared, other.subset(in_band(other, 510, 700)))

    def intact(view):
        measured = gather_evidence(fitted(page, view, matrix)).measurements
        return probability(odds("words", measured).intact)

    assert intact(photographed(rng, page, matrix, kept=0.5)) > 0.9
    assert intact(photographed(rng, half_shared, matrix, kept=1)) < 0.1


def test_only_print_between_lines_that_pair_is_enclosed(rng):
    page, other, matrix = lines_of_words(rng), lines_of_words(rng), pose(rng)

    def enclosed(top, bottom):
        kept = page.subset(~in_band(page, top, bottom))
        view = photographed(rng, joined(kept, other.subset(in_band(other, top, bottom))), matrix)
        fit = fitted(page, view, matrix)
        real = ~in_band(page, top, bottom)[fit.page_rows]
        fit = replace(fit, page_rows=fit.page_rows[real], view_rows=fit.view_rows[real])
        return math.expm1(gather_evidence(fit).measurements.enclosed)

    assert enclosed(460, 900) < 10 < 20 < enclosed(200, 250)


@pytest.mark.parametrize("in_lines", [True, False], ids=["print", "scribbles"])
def test_only_added_ink_that_stands_in_lines_is_foreign(rng, in_lines):
    page, added, matrix = lines_of_words(rng), lines_of_words(rng), pose(rng)
    page, added = page.subset(in_band(page, 0, 400)), added.subset(in_band(added, 450, 600))
    if not in_lines:
        added = replace(added, xy=added.xy + rng.uniform(-6, 6, (len(added), 2)))
    view = photographed(rng, joined(page, added), matrix)
    measured = gather_evidence(fitted(page, view, matrix)).measurements
    assert math.expm1(measured.extra_rows) > len(added) / 2
    assert (math.expm1(measured.foreign) > len(added) / 2) is in_lines


def test_what_a_finger_leaves_of_a_word_is_a_piece_of_it():
    word = Words(np.array([[100.0, 50.0]]), np.array([150.0]))  # 30 sigmas long
    xy = np.array([[90.0, 50], [110, 50], [125, 50], [90, 62], [100, 50]])
    blobs = Words(xy, np.array([50.0, 50, 50, 50, 150]))
    assert are_pieces(blobs, word).tolist() == [True, True, False, False, False]


def test_words_that_split_in_two_are_still_found(rng):
    page, matrix = lines_of_words(rng), pose(rng)
    splits = in_band(page, 200, 300) & (page.areas > 100)
    whole = page.subset(splits)
    steps = np.stack([whole.areas / 20, 0 * whole.areas], axis=1)
    left, right = (
        replace(whole, xy=whole.xy + s * steps, areas=whole.areas / 2.2) for s in (-1, 1)
    )
    view = photographed(rng, joined(page.subset(~splits), joined(left, right)), matrix, kept=1)
    fit = fitted(page, view, matrix)
    assert splits[fit.page_rows].sum() < 0.1 * splits.sum()
    assert gather_evidence(fit).found[splits].mean() > 0.8


def test_a_column_of_like_figures_is_not_enough(rng):
    page = lines_of_words(rng).subset(np.arange(50))
    xy = np.stack([np.full(50, PAGE[0] - 60), 50 + 12.0 * np.arange(50)], axis=1)
    column = replace(page, xy=xy, areas=np.full(50, 70.0))
    assert answers(rng, "words", column, column)[0] < 0.1


@pytest.mark.parametrize(("places", "is_fragment"), [(5, True), (20, False)])
def test_keypoints_that_share_a_few_corners_are_only_a_fragment(rng, places, is_fragment):
    points, matrix = picture_points(rng, 20), pose(rng)
    points = replace(points, xy=points.xy[np.arange(20) % places])
    fit = fitted(points, photographed(rng, points, matrix, kept=1), matrix)
    scored = ScoredFit(SimpleNamespace(is_keypoints=True), fit, gather_evidence(fit), None)
    assert len(fit) >= 15
    assert scored.is_fragment is is_fragment


def test_perspective_does_not_make_dots_of_one_size_seem_alike(rng):
    page = lines_of_words(rng)
    dots = replace(page, areas=rng.normal(70, 1, len(page)))
    steep = pose(rng) @ np.array([[1, 0, 0], [0, 1, 0], [0, 1e-3, 1]])
    fit = fitted(dots, photographed(rng, dots, steep), steep)
    assert len(fit) > 100
    assert gather_evidence(fit).measurements.similarity < 0.6


@pytest.mark.parametrize("axes", [[0, 1], [1, 0]], ids=["columns", "lines"])
def test_print_that_only_repeats_itself_is_no_evidence_for_a_page(rng, axes):
    """Any two tables have a column of dates and a column of figures."""
    xy = np.array([(place, row) for place in (61, 181, 401) for row in range(50, 450, 12)], float)
    areas = np.repeat([220.0, 60.0, 130.0], len(xy) // 3)
    pattern = replace(lines_of_words(rng), xy=xy[:, axes], areas=areas)
    assert answers(rng, "words", pattern, pattern)[0] < 0.5


def test_a_table_needs_more_evidence_than_prose_does(rng):
    prose, matrix = lines_of_words(rng), pose(rng)
    xy = np.array([(x, y) for x in range(201, 450, 60) for y in range(50, 650, 12)], float)
    dates = replace(prose, xy=xy, areas=np.full(len(xy), 220.0))
    table = joined(prose.subset(prose.xy[:, 0] < 100), dates)
    for page, is_discounted in ((prose, False), (table, True)):
        fit = fitted(page, photographed(rng, page, matrix), matrix)
        measured = gather_evidence(fit).measurements
        varied = odds("words", measured._replace(repeated=0))
        assert (varied.shared - odds("words", measured).shared > 0.5) is is_discounted


@pytest.mark.parametrize("illustrated", [0.0, 1.0])
def test_words_that_share_nothing_are_not_intact(rng, illustrated):
    """A page that was found by its picture is still refused over other words."""
    page, matrix = lines_of_words(rng), pose(rng)
    fit = fitted(page, photographed(rng, lines_of_words(rng), matrix), matrix)
    measured = gather_evidence(fit).measurements._replace(illustrated=illustrated)
    assert probability(odds("words", measured).intact) < 0.5


def test_a_line_of_other_words_is_rewritten_though_some_of_them_pair(rng):
    page, other, matrix = lines_of_words(rng), lines_of_words(rng), pose(rng)

    def rewritten(top, bottom):
        kept = page.subset(~in_band(page, top, bottom))
        printed = joined(kept, other.subset(in_band(other, top, bottom)))
        fit = fitted(page, photographed(rng, printed, matrix), matrix)
        return math.expm1(gather_evidence(fit).measurements.rewritten)

    assert rewritten(0, 0) < 3 < 8 < rewritten(200, 224)


def test_lines_are_counted_alike_on_flat_and_on_folded_paper(rng):
    def bend(xy):
        return np.maximum(xy[:, :1] - 250, 0) * (-0.1, 0.2)

    page, other, matrix = lines_of_words(rng), lines_of_words(rng), pose(rng)
    printed = joined(page.subset(~in_band(page, 200, 248)), other.subset(in_band(other, 200, 248)))
    flat = fitted(page, photographed(rng, printed, matrix), matrix)
    folded = cross_folds(fitted(page, photographed(rng, printed, matrix, bend), matrix))
    on_flat, on_folded = (gather_evidence(fit).measurements.rewritten for fit in (flat, folded))
    assert on_folded > on_flat + math.log(0.85)
