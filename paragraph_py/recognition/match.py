"""What a search gives back."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paragraph_py.geometry import Matrix, Points
from paragraph_py.recognition.warp import Warp

_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], np.float64)
EDGE_STEPS = 8  # points along each edge of a bent page's outline
FAR = 1e5  # pixels; a corner behind the camera is drawn no further out than this


@dataclass(frozen=True)
class PageName:
    """A page of a pack."""

    document: str
    page: int  # from 1
    label: str  # as printed


def _points(xy: ArrayLike) -> Points:
    return np.asarray(xy, np.float64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Match:
    """A page, and where it lies in the frame."""

    document: str
    page: int  # from 1
    label: str  # as printed
    title: str  # of the document
    inliers: int  # blobs of the frame that the page explains
    size: tuple[float, float]  # of the page, in its unit
    warp: Warp = field(repr=False)
    alternatives: tuple[PageName, ...] = ()  # pages that look the same in all that is in view

    @property
    def name(self) -> PageName:
        """The page, without its place in the frame."""
        return PageName(self.document, self.page, self.label)

    @property
    def homography(self) -> Matrix:
        """(3, 3) page to frame; for a bent page, the nearest flat one."""
        return self.warp.page_to_frame

    @property
    def ambiguous(self) -> bool:
        """Whether nothing in view tells this page from its `alternatives`."""
        return bool(self.alternatives)

    def to_frame(self, xy: ArrayLike) -> Points:
        """Take (N, 2) places on the page to the frame's pixels, following any curl."""
        return self.warp.to_frame(_points(xy))

    def to_page(self, xy: ArrayLike) -> Points:
        """Take (N, 2) pixels of the frame to the page, following any curl."""
        return self.warp.to_page(_points(xy))

    def outline(self) -> Points:
        """(N, 2) the page's edge in the frame, clockwise from its top left."""
        steps = 1 if self.warp.anchors is None else EDGE_STEPS
        along = np.arange(steps)[:, None] / steps
        edge = _CORNERS[:-1, None] + (_CORNERS[1:] - _CORNERS[:-1])[:, None] * along
        xy = self.to_frame(edge * self.size)
        return xy * (FAR / np.maximum(np.abs(xy).max(axis=1, keepdims=True), FAR))

    def as_json(self) -> dict[str, Any]:
        """Plain values, as `paragraph find --json` prints them."""
        return {
            "document": self.document,
            "page": self.page,
            "label": self.label,
            "title": self.title,
            "inliers": self.inliers,
            "homography": self.homography.tolist(),
            "size": list(self.size),
            "outline": self.outline().round(1).tolist(),
            "ambiguous": self.ambiguous,
            "alternatives": [asdict(name) for name in self.alternatives],
        }


@dataclass(frozen=True)
class Result:
    """The pages in a frame, best first, or why there are none."""

    matches: list[Match]
    reason: str | None
    ms: float

    def as_json(self) -> dict[str, Any]:
        """Plain values, as `paragraph find --json` prints them."""
        matches = [match.as_json() for match in self.matches]
        return {"ms": round(self.ms, 2), "reason": self.reason, "matches": matches}
