import numpy as np
import pytest

from paragraph_py.alignment.curl import fit_curl
from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import fit_homography, project
from support.camera import Shot, curl
from support.sheets import A4, MM, Sheet


@pytest.mark.parametrize("across", [0, 1])
def test_a_curl_is_recovered_from_noisy_pairs_and_a_few_false_ones(rng, across):
    bend = {("across", "down")[across]: curl(rng.uniform(30, 55))}
    shot = Shot(Sheet(None, A4), span=260, turn=rng.uniform(0, 360), tilt=20, **bend)
    on_page, others = rng.uniform(0.1, 0.9, (2, 300, 2)) * A4
    seen = shot.to_frame(on_page) + rng.normal(0, 0.3, on_page.shape)
    seen[:6] += 4
    matrix = fit_homography(on_page, seen)
    flat = project(np.linalg.inv(matrix), seen)
    (right, miss), (_, other_miss) = (fit_curl(A4, a, on_page, flat) for a in (across, 1 - across))
    assert miss < other_miss
    errors = np.hypot(*(Warp(matrix, right).to_page(shot.to_frame(others)) - others).T)
    assert np.percentile(errors, 95) < 0.15 * MM
