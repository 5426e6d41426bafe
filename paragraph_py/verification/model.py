"""The fitted model that turns measurements into probabilities.

It asks two questions of a fit. Does the view share print with the page? If so, is the page intact,
with none of its print replaced? Most answers are logistic regressions. Whether text is intact is
answered by a small neural network, since what a difference means depends on the rest: a few lines
tell on flat paper in a sharp view, and nothing beyond a crease. build_tools/fitting/ fits both.
"""

from __future__ import annotations

import json
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from paragraph_py.geometry import Floats
from paragraph_py.pack.page import PageLayer
from paragraph_py.verification.evidence import Evidence
from paragraph_py.verification.measurements import Measurements

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
NETWORK_FILE = Path(__file__).with_name("network.json")
TEXT = ("words", "letters")  # the kinds of layer that the network judges


class Odds(NamedTuple):
    """The logarithms of the odds that the page's print is shared, and that it is intact."""

    shared: float
    intact: float


def kind_of(layer: PageLayer, evidence: Evidence | None = None) -> str:
    """Return the name of the set of weights that suits a layer."""
    if layer.is_keypoints:
        in_place = evidence and evidence.measurements.in_place
        return "keypoints in place" if in_place else "keypoints"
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


@cache
def _network() -> tuple[Floats, Floats, Floats]:
    """Load the hidden units' (H, M) weights and (H,) intercepts, and the output's (H + 1,)."""
    rows = json.loads(NETWORK_FILE.read_bytes())
    hidden = np.array([rows[name] for name in Measurements._fields]).T
    return hidden, np.array(rows["constant"]), np.array(rows["output"])


def _regression(weights: dict[str, float], measurements: Measurements) -> float:
    terms = (w * getattr(measurements, name) for name, w in weights.items() if name != "constant")
    return weights["constant"] + sum(terms)


def shared_odds(kind: str, measurements: Measurements) -> float:
    """Return the log-odds that a view shares print with a kind of layer."""
    return _regression(weights()[kind]["shared"], measurements)


def _intact_odds(kind: str, measurements: Measurements) -> float:
    if kind not in TEXT:
        return _regression(weights()[kind]["intact"], measurements)
    hidden, intercepts, output = _network()
    return float(output[:-1] @ np.maximum(hidden @ measurements + intercepts, 0) + output[-1])


def odds(kind: str, measurements: Measurements) -> Odds:
    """Answer both questions for a kind of layer."""
    return Odds(shared_odds(kind, measurements), _intact_odds(kind, measurements))
