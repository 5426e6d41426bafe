import numpy as np

from paragraph_py.features.resample import double_size


def test_doubling_keeps_a_ramp_in_its_place():
    y, x = np.mgrid[:5, :7]
    twice = double_size((8 * x + 24 * y + 16).astype(np.uint8))
    y, x = (np.mgrid[:10, :14] + 0.5) / 2 - 0.5
    assert (twice == 8 * x.clip(0, 6) + 24 * y.clip(0, 4) + 16).all()
