"""A picture's points, as a search server takes them. No pixel is in a query."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.frame import Frame
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.recognition.schedule import QUICK, STANDARD, Attempt, useful_attempts

MAX_VIEWS = 4  # in a query
MAX_POINTS = 2000  # in a view: the letters of half a page
MIN_POINTS = 20  # fewer could not confirm a page
DECIMALS = 1  # of a pixel; centroids are no surer than that


def _codes(keypoints: Keypoints) -> list[str]:
    words = np.hstack([keypoints.codes, keypoints.weak_bits]).astype("<u4")
    return words.tobytes().hex(" ", words.shape[1] * words.itemsize).split()


def view_json(frame: Frame, attempt: Attempt) -> dict[str, Any] | None:
    """The points that an attempt would search, or None if they are too few to send."""
    blobs = attempt.view(frame).blobs
    if len(blobs) < MIN_POINTS:
        return None
    if len(blobs) > MAX_POINTS:  # a patch keeps each point's neighbours, which a sample would not
        offsets = np.abs(blobs.xy - blobs.xy.mean(axis=0)).max(axis=1)
        blobs = blobs.subset(np.sort(offsets.argsort()[:MAX_POINTS]))
    x, y = blobs.xy.astype(np.float64).round(DECIMALS).T.tolist()
    return {
        "sigma": round(blobs.sigma, 3),
        "x": x,
        "y": y,
        "area": np.rint(blobs.areas).clip(1).astype(np.int32).tolist(),
        "thorough": attempt.options not in (QUICK, STANDARD),
        **({"codes": _codes(blobs)} if isinstance(blobs, Keypoints) else {}),
    }


def query_json(frame: Frame, attempts: Iterable[Attempt]) -> str:
    """A request's body; empty if no attempt finds enough points."""
    views = [view for attempt in attempts if (view := view_json(frame, attempt))]
    return json.dumps({"views": views}, separators=(",", ":")) if views else ""


def queries(image: NDArray[np.uint8]) -> Iterator[str]:
    """Bodies for `POST search`, the likeliest first: send them until a page is confirmed.

    Args:
        image: a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4).
    """
    frame = Frame(image)
    attempts = (attempt for attempt in useful_attempts(frame) if attempt.options is not QUICK)
    size = 1  # most pictures need only the first view
    while batch := list(islice(attempts, size)):
        size = MAX_VIEWS
        if body := query_json(frame, batch):
            yield body
