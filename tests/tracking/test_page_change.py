"""A page that is swapped for a near-duplicate, with no movement to give it away."""

from dataclasses import replace

import pytest

from paragraph_py import Tracker

pytest.importorskip("reportlab")

from support import layouts
from support.camera import Shot
from support.pdfs import Publication, printed, write_pdf


def shown(tracker, shots):
    steps = [
        tracker.update(replace(shot, seed=n).image(), time=n / 30) for n, shot in enumerate(shots)
    ]
    return [matches[0].page if matches else None for matches in steps]


def test_a_slide_gains_a_line_and_loses_it(tmp_path):
    steps = Publication.of(tmp_path, [layouts.slide(7, n) for n in (4, 5)], layouts.SLIDE)
    first, second = (Shot(steps.sheet(n), span=1.1 * layouts.SLIDE[0] / 2.83) for n in (1, 2))
    seen = shown(Tracker(steps.pack), [first] * 4 + [second] * 3 + [first] * 3)
    assert (seen[3], seen[6], seen[9]) == (1, 2, 1)


@pytest.mark.parametrize("in_pack", [True, False])
def test_a_letter_is_swapped_for_one_with_the_same_notice(tmp_path, in_pack):
    letters = Publication.of(tmp_path, map(layouts.with_boilerplate, range(2)))
    stranger = printed(write_pdf(tmp_path / "stranger.pdf", [layouts.with_boilerplate(9)]), 1)
    sheets = [letters.sheet(1)] * 2 + [letters.sheet(2) if in_pack else stranger] * 4
    seen = shown(Tracker(letters.pack), [Shot(sheet, aim=(0.5, 0.72)) for sheet in sheets])
    assert seen[1] == 1
    assert seen[4:] == [2 if in_pack else None] * 2
