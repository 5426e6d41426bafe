"""The verifier's network is learned from examples, and the engine reads what was learned."""

import numpy as np
import pytest

from fitting import network
from fitting.examples import Example
from paragraph_py.verification import model
from paragraph_py.verification.measurements import Measurements


def measured(missing, foreign):
    blank = dict.fromkeys(Measurements._fields, 0.0)
    return Measurements(**blank | {"missing_rows": missing, "foreign": foreign})


@pytest.fixture
def network_file(tmp_path, monkeypatch):
    monkeypatch.setattr(model, "NETWORK_FILE", tmp_path / "network.json")
    model._network.cache_clear()
    yield model.NETWORK_FILE
    model._network.cache_clear()


def test_two_signs_that_tell_only_together_are_learned(network_file):
    values = np.random.default_rng(0).uniform(0, 5, (6000, 2))
    examples = [
        Example("words", "quoted" if min(each) > 2 else "true", measured(*each), "", False)
        for each in values.tolist()
    ]
    network_file.write_text(network.as_json(network.fitted(examples)))

    def intact(*signs):
        return model.probability(model.odds("words", measured(*signs)).intact)

    assert min(intact(0, 0), intact(4.5, 0.5), intact(0.5, 4.5)) > 0.99
    assert intact(3.5, 3.5) < 0.1


def test_more_of_a_difference_never_makes_a_page_likelier(rng):
    start = rng.uniform(0, 5, (200, len(Measurements._fields)))
    is_difference = np.isin(Measurements._fields, network.DIFFERENCES)
    more = start + rng.uniform(0, 3, start.shape) * is_difference
    for before, after in zip(start, more):
        odds = [model.odds("words", Measurements(*each)).intact for each in (before, after)]
        assert odds[1] <= odds[0]
