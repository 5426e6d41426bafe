"""The fitted model that turns measurements into probabilities.

It asks its questions of a fit by logistic regression. Does the view share print with the page? If
so, is the page intact, with none of its print replaced? And of words, is this the page itself, and
not one that quotes it? build_tools/fitting/ fits the weights to the accuracy benchmark.
"""

from __future__ import annotations

import json
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

from paragraph_py.pack.page import PageLayer
from paragraph_py.verification.evidence import Evidence
from paragraph_py.verification.measurements import Measurements

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


class Odds(NamedTuple):
    """The logarithms of the odds that the page's print is shared, and that it is intact."""

    shared: float
    intact: float


def kind_of(layer: PageLayer, evidence: Evidence | None = None) -> str:
    """Return the name of the set of weights that suits a layer."""
    if layer.is_keypoints:
        return "keypoints in place" if evidence and evidence.in_place else "keypoints"
    if layer.is_picture_blobs:
        return "picture blobs"
    return "letters" if layer.points.ink.is_small else "words"


def probability(log_odds: float) -> float:
    """Convert log-odds to a probability."""
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


@cache
def weights() -> dict[str, dict[str, dict[str, float]]]:
    """Load the weights, by kind of layer, question and measurement. `constant` is the intercept."""
    return json.loads(WEIGHTS_FILE.read_bytes())


def log_odds(weights: dict[str, float], measurements: Measurements) -> float:
    """Evaluate one regression."""
    terms = (w * getattr(measurements, name) for name, w in weights.items() if name != "constant")
    return weights["constant"] + sum(terms)


def odds(kind: str, measurements: Measurements) -> Odds:
    """Evaluate the regressions for a kind of layer. A page that is only quoted is not intact."""
    answers = {name: log_odds(each, measurements) for name, each in weights()[kind].items()}
    return Odds(answers.pop("shared"), min(answers.values()))
