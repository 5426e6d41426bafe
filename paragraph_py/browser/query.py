"""Builds a search server's queries from a picture. A query holds points, and never pixels."""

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
DECIMALS = 1  # of a pixel; centroids are no more accurate than that


def _hex_codes(keypoints: Keypoints) -> list[str]:
    """Return each keypoint's code, followed by its weak bits, as one hexadecimal string."""
    words = np.hstack([keypoints.codes, keypoints.weak_bits]).astype("<u4")
    return words.tobytes().hex(" ", words.shape[1] * words.itemsize).split()


def _view_json(frame: Frame, attempt: Attempt) -> dict[str, Any] | None:
    """Return the points that an attempt would search, or None if they are too few to send."""
    blobs = attempt.view(frame).blobs
    if len(blobs) < MIN_POINTS:
        return None
    if len(blobs) > MAX_POINTS:  # crop: a random sample would change each point's neighbours
        offsets = np.abs(blobs.xy - blobs.xy.mean(axis=0)).max(axis=1)
        blobs = blobs.subset(np.sort(offsets.argsort()[:MAX_POINTS]))
    x, y = blobs.xy.astype(np.float64).round(DECIMALS).T.tolist()
    return {
        "sigma": round(blobs.sigma, 3),
        "x": x,
        "y": y,
        "area": np.rint(blobs.areas).clip(1).astype(np.int32).tolist(),
        "thorough": attempt.options not in (QUICK, STANDARD),
        **({"codes": _hex_codes(blobs)} if isinstance(blobs, Keypoints) else {}),
    }


def query_json(frame: Frame, attempts: Iterable[Attempt]) -> str:
    """Return the body of one request, or "" if no attempt finds enough points."""
    views = [view for attempt in attempts if (view := _view_json(frame, attempt))]
    return json.dumps({"views": views}, separators=(",", ":")) if views else ""


def queries(image: NDArray[np.uint8]) -> Iterator[str]:
    """Yield bodies for `POST search`, the likeliest first. Send them until a page is confirmed.

    Args:
        image: a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4).
    """
    frame = Frame(image)
    attempts = (attempt for attempt in useful_attempts(frame) if attempt.options is not QUICK)
    batch_size = 1  # most pictures need only the first view
    while batch := list(islice(attempts, batch_size)):
        batch_size = MAX_VIEWS
        if body := query_json(frame, batch):
            yield body
