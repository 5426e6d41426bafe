"""Converts a page's bend and the debug view's data to JSON values, for the overlay."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from paragraph_py.alignment.curl import Curl
from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.warp import Bend
from paragraph_py.features.frame import Frame

MESH_NODES = 17  # along each side of the mesh of a creased page
CURL_NODES = (33, 9)  # across a curl, and along it, where the paper is straight


@lru_cache(maxsize=4)  # a tracked page keeps its bend for many frames
def bend_json(bend: Bend, size: tuple[float, float]) -> dict[str, Any]:
    """Sample a bend on a grid over the whole page: dx, dy at each node, row by row."""
    columns = rows = MESH_NODES
    if isinstance(bend, Curl):
        columns, rows = CURL_NODES[::-1] if bend.across else CURL_NODES
    grid = np.meshgrid(np.linspace(0, size[0], columns), np.linspace(0, size[1], rows))
    shifts = bend(np.dstack(grid).reshape(-1, 2))
    return {"columns": columns, "rows": rows, "shifts": shifts.round(2).reshape(-1).tolist()}


def debug_json(frame: Frame, fits: Sequence[Fit], stages: dict[str, float]) -> dict[str, Any]:
    """Return a frame's points and inliers, in its pixels, and each stage's milliseconds."""
    views = [fit.view for fit in fits] or [*frame.views.values()]
    points = views[0].in_frame(views[0].blobs.xy).round(1).tolist() if views else []
    inliers = [xy for fit in fits for xy in fit.view.in_frame(fit.in_view).round(1).tolist()]
    return {"points": points, "inliers": inliers, "stages": stages}
