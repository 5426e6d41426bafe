"""Following pages through simulated video, in numpy alone so that it also runs in Pyodide."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from paragraph_py import Tracker
from paragraph_py.pack.table import Table
from support.camera import Shot, curl
from support.sheets import MM, picture_sheet, stroke_pack

FRAME = (640, 400)
SECOND = 30  # frames


def view(sheet, **changes):
    return replace(Shot(sheet, span=95, frame=FRAME), **changes)


def drifting(shot, count, pace=1.0):
    """A hand that moves, turns and comes nearer."""
    for number in range(count):
        t = pace * number / SECOND
        aim = (shot.aim[0] + 0.12 * math.sin(2 * t), shot.aim[1] + 0.08 * math.sin(1.5 * t))
        turn, span = shot.turn + 25 * t, shot.span * (1 - 0.2 * math.sin(t))
        yield replace(shot, aim=aim, turn=turn, span=span, seed=number)


def follow(tracker, shots, start=0):
    return [
        (shot, tracker.update(shot.image(), time=number / SECOND))
        for number, shot in enumerate(shots, start)
    ]


def pages(steps):
    return [[match.page for match in matches] for _, matches in steps]


def misses(shot, match):
    """Pixels by which a match misplaces the middle of the view."""
    shares = np.linspace(0.2, 0.8, 5)
    pixels = np.dstack(np.meshgrid(shares, shares)).reshape(-1, 2) * shot.frame
    return np.hypot(*(match.to_frame(shot.to_page(pixels)) - pixels).T)


@pytest.fixture
def tracker(pack):
    return Tracker(pack)


def test_a_still_page_does_not_shake(tracker, sheets):
    steps = follow(tracker, (view(sheets[1], seed=seed, noise=4) for seed in range(15)))
    assert pages(steps) == [[2]] * 15
    assert tracker.tracked
    places = view(sheets[1]).to_page([[60, 60], [580, 60], [320, 340]])
    drawn = np.array([matches[0].to_frame(places) for _, matches in steps])
    assert math.sqrt(drawn.var(axis=0).sum(axis=1).mean()) < 0.1


def test_a_moving_page_is_followed_without_lag_or_the_table(tracker, sheets, monkeypatch):
    shots = list(drifting(view(sheets[0]), 14))
    follow(tracker, [shots[0]] * 3)
    lookups, lookup = [], Table.lookup
    monkeypatch.setattr(Table, "lookup", lambda *args: lookups.append(1) or lookup(*args))
    steps = follow(tracker, shots[1:], 3)
    assert pages(steps) == [[1]] * 13
    assert max(misses(shot, matches[0]).max() for shot, matches in steps) < 1.5
    assert len(lookups) <= 3


def test_a_jerk_is_caught_up_with_at_once(tracker, sheets):
    steps = follow(tracker, [view(sheets[0])] * 2 + [view(sheets[0], aim=(0.57, 0.47))])
    assert tracker.tracked
    assert misses(steps[-1][0], steps[-1][1][0]).max() < 1.5


@pytest.mark.parametrize(
    "spoil",
    [
        lambda shot, n: replace(shot, shake=min(1 + 4 * n, 17)),
        lambda shot, n: replace(shot, fingers=min(n, 4), shadow=0.4),
        lambda shot, n: replace(shot, span=95 * 0.92**n),
    ],
    ids=["blur", "fingers", "a few words"],
)
def test_the_page_is_held_through_a_disturbance(tracker, sheets, spoil):
    shots = [spoil(shot, n) for n, shot in enumerate(drifting(view(sheets[2]), 14, 0.3))]
    steps = follow(tracker, shots)
    assert pages(steps) == [[3]] * 14
    assert shots[-1].error(steps[-1][1][0]) < 0.5


def test_a_turned_page_is_noticed_at_once(tracker, sheets):
    steps = follow(tracker, [view(sheets[0])] * 3 + [view(sheets[1])] * 2)
    assert pages(steps) == [[1], [1], [1], [2], [2]]


@pytest.mark.parametrize("what", ["a stranger", "a desk"])
def test_a_lost_page_is_dropped_and_found_again(tracker, sheets, what):
    refuted = view(sheets[5]) if what == "a stranger" else view(sheets[0], aim=(4, 4))
    steps = follow(tracker, [view(sheets[0])] * 2 + [refuted] * 4)
    assert pages(steps)[4:] == [[], []]
    assert tracker.reason and not tracker.tracked
    assert pages(follow(tracker, [view(sheets[0])], 6)) == [[1]]


def test_a_slow_camera_keeps_no_lost_page_for_long(tracker, sheets):
    assert tracker.update(view(sheets[0]).image(), time=0)
    assert tracker.update(view(sheets[0], aim=(4, 4)).image(), time=0.3) == []


def test_both_pages_of_a_spread_are_followed(tracker, sheets):
    def spread(aim):
        left, right = (
            Shot(sheets[i], span=220, aim=(aim - i, 0.5), turn=0, tilt=0, frame=(1000, 500)).image()
            for i in (0, 1)
        )
        return np.maximum(left, right)

    seen = [tracker.update(spread(1 + 0.005 * n), time=n / SECOND) for n in range(9)]
    assert [sorted(match.page for match in matches) for matches in seen[6:]] == [[1, 2]] * 3
    assert tracker.tracked


def test_a_curl_is_followed(tracker, sheets):
    shot = Shot(sheets[3], span=200, frame=(1000, 700), across=curl(50))
    for each, matches in follow(tracker, drifting(shot, 6)):
        places = np.dstack(np.meshgrid(*[np.linspace(0.15, 0.85, 9)] * 2)).reshape(-1, 2)
        places *= sheets[3].size
        pixels = each.to_frame(places)
        seen = ((pixels > 40) & (pixels < np.subtract(each.frame, 40))).all(axis=1)
        errors = np.hypot(*(matches[0].to_page(pixels[seen]) - places[seen]).T) / MM
        assert np.median(errors) < 0.15
        # In the gutter the words run together, so there the shape is only extrapolated.
        in_gutter = places[seen, 0] < 0.2 * sheets[3].size[0]
        assert errors[~in_gutter].max() < 0.5
        assert errors[in_gutter].max() < 2  # about the height of a letter


def test_the_phone_turns_and_time_runs_backwards(tracker, sheets):
    upright = view(sheets[0], frame=FRAME[::-1], span=60, turn=97)
    for time, shot in ((5, view(sheets[0])), (5.03, upright), (0, upright), (0, upright)):
        (match,) = tracker.update(shot.image(), time=time)
        assert shot.error(match) < 0.2


def test_frames_of_any_size_or_content_are_taken(tracker, sheets, rng):
    for shape in itertools.product((1, 9, 70), (1, 200)):
        assert tracker.update(view(sheets[0]).image()) or tracker.reason
        assert tracker.update(rng.integers(256, size=shape, dtype=np.uint8)) == []


def test_bad_arguments_are_named(tracker):
    with pytest.raises(ValueError, match="uint8"):
        tracker.update(np.zeros((9, 9)))
    with pytest.raises(ValueError, match="seconds"):
        tracker.update(np.zeros((9, 9), np.uint8), time=math.nan)


def test_a_picture_is_held_within_two_pixels():
    sheet = picture_sheet(0)
    shots = list(drifting(Shot(sheet, span=200, frame=(720, 1280)), 20))
    steps = follow(Tracker(stroke_pack([sheet])), shots)[2:]
    assert pages(steps) == [[1]] * 18
    assert max(misses(shot, matches[0]).max() for shot, matches in steps) < 2


def test_a_slow_device_keeps_its_page_without_recognising_it_again(tracker, sheets):
    assert tracker.update(view(sheets[0]).image(), time=0)
    far = view(sheets[0], aim=(0.6, 0.42), turn=35, span=115)
    (match,) = tracker.update(far.image(), time=0.5)
    assert tracker.tracked
    assert misses(far, match).max() < 1.5
    assert [each.page for each in tracker.update(view(sheets[1]).image(), time=1)] == [2]
