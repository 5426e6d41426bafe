"""Fit the weights of the verifier's logistic regressions, by maximum likelihood.

The examples come from searches made with the weights as they are, so after a large change to the
engine, fit twice.
"""

import json
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from fitting.examples import Answer, Example
from paragraph_py.geometry import Floats
from paragraph_py.verification.model import WEIGHTS_FILE

# The measurements that each question may use, and the sign that its weight must have. The signs
# keep the model sensible on views unlike any that it was fitted to.
SIGNS = {
    "shared": {"constant": 0, "error": -1, "bent": -1}
    | dict.fromkeys(("pairs", "distinct", "recall", "precision", "local_recall"), 1)
    | {"similarity": 1, "capped_similarity": 1, "breadth": 1},
    "intact": {"constant": 0, "similarity": -1}
    | dict.fromkeys(("worst_region", "sure_worst_region", "replaced", "surely_replaced"), -1)
    | dict.fromkeys(("local_replaced", "extent", "error", "foreshortened", "scanned"), 1),
}
RIDGE = 0.08  # for each square of a weight, with measurements in standard deviations
# These are rare here, so a few hard frames would let them excuse any change. They get more ridge.
EXCUSES = ("scanned", "foreshortened")
# This weight of `shared` is set, not fitted. A table that the pack lacks fits each indexed one at
# every row, and the best of those many fits decides, whereas the likelihood weighs each fit alone.
REPEATED = -7.5
REAL = 12.0  # what a real photograph of a page counts for, beside a simulated one


Questions = dict[str, dict[str, float]]  # the weights of each


ANSWERS = {
    "shared": {"aligned": Answer(True, 0.5, 0.02), "chance": Answer(False, 1.0, 0.0)},
    "intact": {
        "true": Answer(True, 1.0, 0.005),
        "replaced": Answer(False, 0.05, 0.1),
        "sibling": Answer(False, 0.02, 0.5),  # its pictures may differ, and not its words
    },
}


def fitted(examples: Sequence[Example], question: str) -> dict[str, float]:
    """The weights of one question, for one kind of layer."""
    signs, answers = SIGNS[question], ANSWERS[question]
    if (examples[0].kind, question) == ("picture blobs", "intact"):
        # Spots of one picture seldom clash with another's, so it tells that they are not found.
        signs = {"constant": 0, "recall": 1, "precision": 1}
        answers = {"true": Answer(True, 1.0, 0.05), "sibling": Answer(False, 1.0, 0.05)}
    if (examples[0].kind, question) == ("keypoints", "intact"):
        # This answer only has the tracker look again, in place, so a doubt costs little.
        answers = answers | {"replaced": Answer(False, 1.0, 0.1)}
    examples = [each for each in dict.fromkeys(examples) if each.label in answers]
    values = [{"constant": 1.0, **each.measurements._asdict()} for each in examples]
    table = np.array([[row[name] for name in signs] for row in values])
    yes, counts, unsound = np.array([answers[each.label] for each in examples]).T
    counts *= [REAL if each.is_real and each.label == "true" else 1 for each in examples]
    table *= 2 * yes[:, None] - 1
    spreads = np.array([[row[name] for name in signs] for row in values]).var(axis=0)
    ridge = RIDGE * np.where([name in EXCUSES for name in signs], 1, spreads)

    def loss(weights: Floats, unsound: Floats) -> tuple[float, Floats]:
        right = expit(table @ weights)
        likelihoods = unsound + (1 - unsound) * right + 1e-12
        slopes = counts * (1 - unsound) * right * (1 - right) / likelihoods
        return ridge @ weights**2 - counts @ np.log(
            likelihoods
        ), 2 * ridge * weights - slopes @ table

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs.values()]
    weights = np.zeros(len(signs))
    for share in (0, 0.5, 1):  # with no unsound examples the loss is convex, which gives a start
        weights = minimize(loss, weights, share * unsound, jac=True, bounds=bounds, tol=1e-12).x
    return dict(zip(signs, weights.round(3).tolist(), strict=True))


def write(found: Sequence[Example]) -> None:
    """Write the engine's file of weights."""
    weights: dict[str, Questions] = json.loads(WEIGHTS_FILE.read_bytes())
    for kind in {each.kind for each in found}:  # a kind with no examples keeps its weights
        own = [each for each in found if each.kind == kind]
        weights[kind] = {question: fitted(own, question) for question in weights[kind]}
    weights["words"]["shared"]["repeated"] = REPEATED
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")
    print(f"{WEIGHTS_FILE.name}: fitted to {len(found):,} examples")
