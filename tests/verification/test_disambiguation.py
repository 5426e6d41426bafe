"""Choosing the layers by which pages are compared."""

import numpy as np
import pytest

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.frame import Frame
from paragraph_py.recognition.search import Search
from paragraph_py.verification.disambiguation import corresponding_layers
from support.camera import Shot


@pytest.fixture(scope="module")
def known(pack, sheets):
    search = Search([pack.store], Frame(Shot(sheets[0]).image()))
    search.finish()
    return search.detections[0].hypothesis.best


@pytest.mark.parametrize(("bend", "corresponds"), [(lambda xy: xy / 4, True), (None, False)])
def test_a_layers_scale_includes_the_bend(known, bend, corresponds):
    page = known.layer.page
    shrunk = Warp(known.fit.warp.page_to_frame @ np.diag([0.8, 0.8, 1]), bend)
    layers = corresponding_layers(known, known.layer, {page: shrunk})
    assert (layers.get(page) == known.layer) is corresponds
