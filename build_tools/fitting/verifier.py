"""Fit the verifier's weights by maximum likelihood.

The examples come from searches made with the weights as they are, so after a large change to the
engine, fit twice.
"""

import json
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from accuracy.workspace import Workspace
from fitting.examples import Example, examples
from paragraph_py.geometry import Floats
from paragraph_py.options import DETAILS
from paragraph_py.verification.model import WEIGHTS_FILE

# The measurements that each question may use, and the sign that its weight must have. The signs
# keep the model sensible on views unlike any that it was fitted to.
SIGNS = {
    "shared": {"constant": 0, "miss": -1, "bent": -1}
    | dict.fromkeys(("pairs", "distinct", "recall", "precision", "local_recall"), 1)
    | {"likeness": 1, "breadth": 1},
    "intact": {"constant": 0}
    | dict.fromkeys(("passage", "flat_passage", "sure_passage", "replaced", "surely_replaced"), -1)
    | dict.fromkeys(("local_replaced", "pairs", "miss", "bent", "squeeze", "scanned"), 1),
}
# What an example counts for. Siblings are rare; but a wrong page is worse than none.
COUNTS = {"true": 1.0, "other": 2.0, "rival": 0.02, "replaced": 0.02}
UNFOUND = 0.03  # of the true fits hold nothing but chance pairs, as where a picture has no words
RIDGE = 0.02  # for each square of a weight, with measurements in standard deviations


def fitted(examples: Sequence[Example]) -> dict[str, dict[str, float]]:
    """The weights for one kind of layer."""
    values = [{"constant": 1.0, **each.measurements._asdict()} for each in examples]
    tables = [
        np.array([[row[name] for name in names] for row in values]) for names in SIGNS.values()
    ]
    spreads = np.concatenate([table.std(axis=0) for table in tables])
    labels = np.array([each.label for each in examples])
    counts, split = np.array([COUNTS[each.label] for each in examples]), len(SIGNS["shared"])

    def loss(weights: Floats) -> float:
        shared, intact = tables[0] @ weights[:split], tables[1] @ weights[split:]
        shared, intact = expit(shared), expit(intact)
        # Another page may share print with the view, or not: all that is known is that it is wrong.
        likelihoods = np.select(
            [labels == "true", labels == "replaced"],
            [(UNFOUND + (1 - UNFOUND) * shared) * intact, 1 - intact],
            1 - shared * intact,
        )
        losses = -np.log(likelihoods + 1e-9)
        return float(counts @ losses + RIDGE * ((weights * spreads) ** 2).sum())

    signs = [sign for names in SIGNS.values() for sign in names.values()]
    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in signs]
    best = minimize(
        loss, 0.1 * np.array(signs), bounds=bounds, options={"maxfun": 10**6, "maxcor": 30}
    )
    weights = iter(best.x.round(3).tolist())
    return {question: dict(zip(names, weights, strict=False)) for question, names in SIGNS.items()}


def write(found: Sequence[Example]) -> None:
    """Write the engine's file of weights."""
    kinds = sorted({each.kind for each in found})
    weights = {kind: fitted([each for each in found if each.kind == kind]) for kind in kinds}
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n")
    print(f"{WEIGHTS_FILE.name}: fitted to {len(found):,} examples")


def fit(work: Workspace) -> None:
    """Search every frame of the benchmark, and fit the weights to what was weighed."""
    found = []
    for detail in DETAILS:
        if suites := work.queries(detail):
            pack = work.pack(detail)
            found += [
                e for suite in suites.values() for query in suite for e in examples(pack, query)
            ]
    write(found)
