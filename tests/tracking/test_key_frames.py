"""Frames that are placed by a key frame, between locks."""

from dataclasses import replace

import numpy as np
import pytest

from paragraph_py import Tracker
from paragraph_py.browser.lazy_pyramid import LazyPyramid
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.tracking.multi_page import MultiPageTracker
from paragraph_py.tracking.track import Track
from tracking.test_tracker import SECOND, drifting, follow, misses, pages, view


@pytest.fixture
def locks(monkeypatch):
    """Gains an entry whenever a page's print is paired."""
    made, lock = [], Track.lock
    monkeypatch.setattr(Track, "lock", lambda *args, **more: made.append(1) or lock(*args, **more))
    return made


def test_few_frames_of_a_trembling_hand_need_a_lock(pack, sheets, locks):
    shots = [
        replace(shot, aim=(shot.aim[0] + 0.003 * np.sin(1.7 * n), shot.aim[1]))
        for n, shot in enumerate(drifting(view(sheets[0]), SECOND, 0.4))
    ]
    steps = follow(Tracker(pack), shots)
    assert pages(steps) == [[1]] * SECOND
    assert max(misses(shot, matches[0]).max() for shot, matches in steps) < 1
    assert len(locks) <= SECOND / 5


@pytest.mark.parametrize("order", [1, -1], ids=["taken away", "added"])
def test_a_line_that_changes_forces_a_lock_at_once(pack, sheets, locks, order):
    whole = view(sheets[0], turn=0, tilt=0).image()
    cut = whole.copy()
    cut[180:240, 150:500] = np.percentile(whole[180:240, 150:500], 80)
    before, after = [whole, cut][::order]
    tracker = Tracker(pack)
    tracker.update(before, time=0)
    locks.clear()
    assert tracker.update(before, time=1 / SECOND) and not locks
    tracker.update(after, time=2 / SECOND)
    assert locks


class Bytes:
    """Stands for a Uint8Array."""

    def __init__(self, image):
        self.assign_to = lambda target: np.copyto(target, image)


def browser_pyramid(image, asked):
    def read(level):
        asked.append(level)
        rows, columns = (max(side >> level, 1) for side in image.shape)
        return Bytes(Pyramid(image).grey(level)[:rows, :columns])

    return LazyPyramid(*image.shape[::-1], read)


@pytest.mark.parametrize("shape", [(400, 640), (363, 501), (1, 9)])
def test_the_browsers_halvings_stand_for_our_own(shape, rng):
    image = rng.integers(256, size=shape, dtype=np.uint8)
    ours, theirs = Pyramid(image), browser_pyramid(image, [])
    for level in (2, 4, 1, 0, 3):
        whole = slice(shape[0] >> level), slice(shape[1] >> level)
        assert theirs.grey(level).shape == ours.grey(level).shape
        assert theirs.sums(level).shape == ours.sums(level).shape
        # The browser's levels lack two bits, so what is made from them is up to a grey level less.
        assert (ours.grey(level)[whole] - theirs.grey(level)[whole] <= (level > 2)).all()
        assert (ours.sums(level)[whole] - theirs.sums(level)[whole] < 4).all()


def test_a_followed_page_takes_few_of_the_browsers_pixels(pack, sheets):
    tracker, asked = MultiPageTracker([pack.store]), []
    image = view(sheets[0], frame=(1280, 720)).image()
    assert tracker.step(browser_pyramid(image, []), 0).placed
    assert tracker.step(browser_pyramid(image, asked), 1 / SECOND).placed
    assert asked == [2]
