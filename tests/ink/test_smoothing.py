"""Smoothing a stroke's samples into a line."""

import numpy as np
import pytest

from paragraph_py.ink.smoothing import smooth_stroke

NOISE = 0.04  # millimetres


def smooth_with_noise(xy, rng):
    noisy = xy + rng.normal(0, NOISE / 2, xy.shape)
    return smooth_stroke(noisy, np.arange(len(xy)) / 30, NOISE)


def distance_to(line, place):
    return np.hypot(*(line - place).T).min()


def test_a_loop_of_seven_samples_is_smoothed_to_a_circle(rng):
    turns = np.arange(22) * 2 * np.pi / 7
    line = smooth_with_noise(2 * np.stack([np.cos(turns), np.sin(turns)], 1), rng)
    assert np.abs(np.hypot(*line[15:-15].T) - 2).max() < 0.08  # its chords are 0.2 out


@pytest.mark.parametrize("phase", [0, 0.3, 0.5])
def test_a_corner_is_kept_even_between_two_frames(rng, phase):
    along = np.arange(-6, 7) + phase
    line = smooth_with_noise(np.stack([np.minimum(along, 0), np.maximum(along, 0)], 1), rng)
    assert distance_to(line, (0, 0)) < 0.12
    assert np.minimum(*np.abs(line.T)).max() < 0.12


def test_a_slow_line_comes_out_straighter_than_its_samples(rng):
    line = smooth_with_noise(np.stack([np.arange(200) * 0.15, np.zeros(200)], 1), rng)
    assert line[:, 1].std() < 0.8 * NOISE / 2


def test_a_pen_at_rest_makes_a_dot(rng):
    assert (
        smooth_with_noise(np.zeros((1, 2)), rng).shape
        == smooth_with_noise(np.zeros((30, 2)), rng).shape
        == (1, 2)
    )


def test_any_scribble_stays_near_its_samples(rng):
    for count in range(2, 30):
        xy = (rng.normal(size=(count, 2)) * rng.choice([0, 0.1, 2], (count, 1))).cumsum(axis=0)
        line = smooth_stroke(xy, rng.uniform(0.001, 0.2, count).cumsum(), NOISE)
        longest = np.hypot(*np.diff(xy, axis=0).T).max()
        assert max(distance_to(xy, place) for place in line) <= 1.5 * longest + NOISE
