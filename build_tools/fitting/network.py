"""Fit the network that says whether a page's text is intact: one hidden layer of ReLU units."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit

from fitting.examples import Answer, Example
from paragraph_py.geometry import Floats
from paragraph_py.verification.measurements import Measurements
from paragraph_py.verification.model import NETWORK_FILE, TEXT

# Several small networks are averaged, since each alone has quirks where examples are few.
MEMBERS, UNITS = 3, 16
DOUBTING = 10  # of those units can only lower the odds, and the others can only raise them
RIDGE = 4.0  # for each square of a weight, with measurements in standard deviations
STEPS = 600  # of L-BFGS
REAL = 10.0  # what a real photograph of a page counts for, beside a simulated one
ANSWERS = {
    "true": Answer(True, 1.0, 0.005),
    "aligned": Answer(True, 0.25, 0.05),
    "added": Answer(True, 0.7, 0.01),
    "replaced": Answer(False, 0.1, 0.05),
    "quoted": Answer(False, 0.5, 0.02),
    "sibling": Answer(False, 0.04, 0.3),  # it may differ in little that is in view
    "chance": Answer(False, 0.05, 0.2),  # as when a known picture stands over other words
}
# More of any of these never makes a page likelier, even in a view that is like no example.
DIFFERENCES = (
    *("replaced", "worst_region", "surely_replaced", "sure_worst_region", "bare_worst_region"),
    *("missing_rows", "extra_rows", "extra_lines", "foreign", "overrunning", "beside_lines"),
    *("displaced", "overwritten", "enclosed", "rewritten", "worst_line", "inked"),
)


class Network(NamedTuple):
    hidden: Floats  # (M + 1, H): a row for each measurement, and then the intercepts
    output: Floats  # (H + 1,): a weight for each unit, and then the intercept


def _weight_signs() -> Floats:
    """The sign that each of a member's flattened weights must have, or 0 if it is free."""
    output = np.where(np.arange(UNITS) < DOUBTING, -1.0, 1.0)
    is_difference = np.isin([*Measurements._fields, "constant"], DIFFERENCES)
    return np.concatenate([np.outer(is_difference, -output).ravel(), output, [0]])


def _member(table: Floats, answers: Floats, seed: int) -> Network:
    """Fit one network to an (N, M + 1) table, given the (3, N) fields of each row's `Answer`."""
    yes, counts, unsound = answers
    signs = 2 * yes - 1

    def unpacked(flat: Floats) -> Network:
        flat = flat.astype(table.dtype)
        return Network(flat[: -UNITS - 1].reshape(-1, UNITS), flat[-UNITS - 1 :])

    def loss(flat: Floats) -> tuple[float, Floats]:
        hidden, output = unpacked(flat)
        units = np.maximum(table @ hidden, 0)
        right = expit(signs * (units @ output[:-1] + output[-1]))
        likelihoods = unsound + (1 - unsound) * right
        slopes = counts * signs * (1 - unsound) * right * (1 - right) / likelihoods
        by_hidden = table.T @ ((units > 0) * slopes[:, None]) * output[:-1]
        gradient = np.concatenate([by_hidden.ravel(), slopes @ units, [slopes.sum()]])
        return RIDGE * flat @ flat - counts @ np.log(likelihoods), 2 * RIDGE * flat - gradient

    fixed = _weight_signs()
    start = np.random.default_rng(seed).normal(0, 0.1, len(fixed))
    start = np.where(fixed, np.abs(start) * fixed, start)
    bounds = Bounds(np.where(fixed > 0, 0, -np.inf), np.where(fixed < 0, 0, np.inf))
    options = {"maxiter": STEPS}
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return unpacked(best.x)


def _is_telling(example: Example) -> bool:
    """Whether an example's label is about its words. A sibling may differ in its pictures alone."""
    return not (example.label in ("sibling", "quoted") and example.measurements.illustrated)


def fitted(examples: Sequence[Example]) -> Network:
    """Fit the members by maximum likelihood, and join them into one network."""
    examples = [each for each in examples if _is_telling(each)]
    values = np.array([each.measurements for each in examples])
    means, spreads = values.mean(axis=0), values.std(axis=0)
    spreads[spreads == 0] = np.inf  # a measurement of keypoints alone
    table = np.column_stack([(values - means) / spreads, np.ones(len(values))]).astype(np.float32)
    answers = np.array([ANSWERS[each.label] for each in examples], np.float32).T.copy()
    answers[1] *= [REAL if each.is_real and each.label == "true" else 1 for each in examples]
    members = [_member(table, answers, seed) for seed in range(MEMBERS)]
    hidden = np.hstack([each.hidden for each in members])
    outputs = np.array([each.output for each in members]) / MEMBERS
    weights = hidden[:-1] / spreads[:, None]
    return Network(
        np.vstack([weights, hidden[-1] - means @ weights]),
        np.append(outputs[:, :-1], outputs[:, -1].sum()),
    )


def as_json(network: Network) -> str:
    """Write a network as the engine reads it, with a line for each measurement."""
    names = (*Measurements._fields, "constant", "output")
    rows = zip(names, (*network.hidden, network.output), strict=True)
    lines = (f'  "{name}": {json.dumps(row.astype(float).round(4).tolist())}' for name, row in rows)
    return "{\n" + ",\n".join(lines) + "\n}\n"


def write(found: Sequence[Example]) -> None:
    """Fit the engine's network to the examples of text."""
    text = [each for each in found if each.kind in TEXT]
    NETWORK_FILE.write_text(as_json(fitted(text)))
    print(f"{NETWORK_FILE.name}: fitted to {len(text):,} examples")
