import os

import pytest

# The engine's matrices are tiny, and BLAS threads only fight other tests for the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture(params=range(4))
def rng(request):
    """Runs a property test on a few fixed seeds."""
    import numpy as np

    return np.random.default_rng(request.param)


@pytest.fixture(scope="session")
def sheets():
    """Six pages, of which `pack` has the first five."""
    from support.sheets import stroke_sheet

    return [stroke_sheet(seed) for seed in range(6)]


@pytest.fixture(scope="session")
def pack(sheets):
    from support.sheets import stroke_pack

    return stroke_pack(sheets[:5])
