"""The results of recognition: `Match` and `Result`."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Floats, Mask, Matrix, Points, lattice, project, within
from paragraph_py.options import SPREAD_DASH
from paragraph_py.pack.page import Page
from paragraph_py.pack.page import PageName as PageName

if TYPE_CHECKING:  # content is imported on first use, so that the engine starts without it
    from paragraph_py.content.hotspots import Hotspot
    from paragraph_py.content.words import Rect, Word
    from paragraph_py.pack.store import Store

_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], np.float64)
_LATTICE = lattice(0.05, 0.95, 12)
MOSTLY = 0.65  # of the paper in view, which one half of a spread needs to be named alone
EDGE_STEPS = 8  # points along each edge of a bent page's outline
FAR = 1e5  # pixels; a corner behind the camera is drawn no further out than this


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
    confidence: float = field(default=1.0, kw_only=True)  # the probability that it is this print
    store: Store | None = field(default=None, repr=False, kw_only=True)  # the page's pack
    index: int = field(default=0, kw_only=True)  # the page's number in that pack, from 0
    frame_size: tuple[int, int] = field(default=(0, 0), kw_only=True)  # width and height
    # Left, top, right and bottom of the paper, for a page that is cut from a larger sheet.
    trim: tuple[float, ...] | None = field(default=None, kw_only=True)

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
        """Map (N, 2) points on the page to the frame's pixels, following any curl."""
        return self.warp.to_frame(_points(xy))

    def to_page(self, xy: ArrayLike) -> Points:
        """Map (N, 2) pixels of the frame to the page, following any curl."""
        return self.warp.to_page(_points(xy))

    def pose(self, focal: float | None = None) -> Floats:
        """Return the page's pose in space; for a bent page, that of the nearest flat one.

        Args:
            focal: the camera's focal length, in the frame's pixels. By default it is estimated.

        Returns:
            (4, 4) from (x, y, 0, 1) on the page to the camera's x right, y down and z ahead, in
            the page's unit.
        """
        from paragraph_py.alignment.pose import Focal, camera_pose

        if focal is not None and not 0 < focal < np.inf:
            raise ValueError(f"focal is a positive number of pixels, not {focal}.")
        known = Focal.of_a_phone(self.frame_size) if focal is None else Focal(focal, 0.0)
        return camera_pose(self.homography, self.size, self.frame_size, known)[0]

    def flatten(
        self, image: str | os.PathLike[str] | NDArray[np.uint8], dpi: float = 150
    ) -> NDArray[np.uint8]:
        """Return the whole page flat, upright and evenly lit, and white where it is out of view.

        Args:
            image: the one that the page was found in, as a path or an array.
            dpi: of the result. A page that is an image file gets its own pixels at 150.

        Returns:
            (H, W, 3), or (H, W) for a grey image, in register with the page as it was indexed.
        """
        from paragraph_py.flattening.page import flatten

        if isinstance(image, (str, os.PathLike)):
            from paragraph_py.sources.images.source import read_photo

            image = read_photo(image)
        photo = np.asarray(image)
        if (size := Frame(photo).size) != self.frame_size:
            raise ValueError(f"The page was found in {self.frame_size} pixels, not in {size}.")
        if self.store is None:
            raise ValueError("Only a match from a pack can be flattened.")
        return flatten(Page(self.store, self.index), self.warp, photo, dpi)

    @cached_property
    def _words_in_view(self) -> tuple[list[Word], list[int]]:
        """The page's words, and the indices of those whose middle is in the frame."""
        from paragraph_py.content.pages import page_words

        words = [] if self.store is None else page_words(self.store, self.index)
        middles = np.reshape([word.rect for word in words], (-1, 2, 2)).mean(axis=1)
        xy = self.to_frame(middles)
        seen = np.all((xy >= 0) & (xy <= self.frame_size), axis=1)
        return words, np.flatnonzero(seen).tolist()

    @property
    def words(self) -> list[Word]:
        """The words in view, in reading order: strings that also have a `rect` on the page."""
        words, seen = self._words_in_view
        return [words[place] for place in seen]

    @property
    def text(self) -> str:
        """The words in view as lines of text, with hyphenated words made whole."""
        from paragraph_py.content.words import join_words

        return join_words(*self._words_in_view)

    @cached_property
    def hotspots(self) -> list[Hotspot]:
        """The hotspots of which any part is in view."""
        from paragraph_py.content.pages import page_hotspots

        hotspots = [] if self.store is None else page_hotspots(self.store, self.index).shown
        seen = iter(
            self._overlap_frame([rect for each in hotspots for rect in each.rects]).tolist()
        )
        return [each for each in hotspots if sum(islice(seen, len(each.rects)))]

    def _overlap_frame(self, rects: list[Rect]) -> Mask:
        """Mark the rectangles on the page that overlap the frame (a separating axis test)."""
        boxes = np.reshape(rects, (-1, 2, 2))
        corners = boxes[:, :1] + _CORNERS * (boxes[:, 1:] - boxes[:, :1])
        quads = self.to_frame(corners).reshape(-1, len(_CORNERS), 2)
        beside = ((quads.max(axis=1) < 0) | (quads.min(axis=1) > self.frame_size)).any(axis=1)
        sides = np.diff(quads, axis=1)[:, :, None]
        to_frame_corners = _CORNERS * self.frame_size - quads[:, :-1, None]
        inward = sides[..., 0] * to_frame_corners[..., 1] - sides[..., 1] * to_frame_corners[..., 0]
        return ~(beside | np.any(np.all(inward <= 0, axis=2), axis=1))

    def outline(self) -> Points:
        """Return (N, 2) points along the paper's edge in the frame, clockwise from its top left."""
        steps = 1 if self.warp.bend is None else EDGE_STEPS
        along = np.arange(steps)[:, None] / steps
        edge = _CORNERS[:-1, None] + (_CORNERS[1:] - _CORNERS[:-1])[:, None] * along
        start, stop = np.reshape(self.trim or (0, 0, *self.size), (2, 2))
        xy = self.to_frame(start + edge * (stop - start))
        return xy * (FAR / np.maximum(np.abs(xy).max(axis=1, keepdims=True), FAR))

    def as_json(self) -> dict[str, Any]:
        """Return plain values, as `paragraph find --json` prints them."""
        return {
            "document": self.document,
            "page": self.page,
            "label": self.label,
            "title": self.title,
            "inliers": self.inliers,
            "confidence": round(self.confidence, 4),
            "homography": self.homography.tolist(),
            "size": list(self.size),
            "trim": list(self.trim or (0, 0, *self.size)),
            "outline": self.outline().round(1).tolist(),
            "ambiguous": self.ambiguous,
            "alternatives": [asdict(name) for name in self.alternatives],
        }


def _label_in_view(page: Page, warp: Warp, frame: Frame) -> str:
    """Return a page's label; for a spread, that of the printed page that is mostly in view."""
    label = page.name.label
    if not (page.document.spreads and SPREAD_DASH in label):
        return label
    x, y = project(np.linalg.inv(warp.page_to_frame), _LATTICE * frame.size).T
    x = x[within(np.stack([x, y], axis=1), page.size)]
    on_right = np.count_nonzero(x > page.size[0] / 2)
    left, _, right = label.partition(SPREAD_DASH)
    return (
        right if on_right > MOSTLY * len(x) else left if on_right < (1 - MOSTLY) * len(x) else label
    )


def make_match(
    page: Page,
    warp: Warp,
    inliers: int,
    alternatives: Iterable[Page],
    confidence: float,
    frame: Frame,
) -> Match:
    """Build the public `Match` for a page that a warp puts in a frame."""
    name = page.name
    others = dict.fromkeys(other.name for other in alternatives if other.name != name)
    return Match(
        *(name.document, name.page, _label_in_view(page, warp, frame), page.document.title),
        *(inliers, page.size, warp, tuple(others)),
        confidence=confidence,
        store=page.store,
        index=page.index,
        frame_size=frame.size,
        trim=page.document.trim(name.page),
    )


@dataclass(frozen=True)
class Result:
    """The pages in a frame, best first, or why there are none."""

    matches: list[Match]
    reason: str | None
    ms: float
    similar: list[PageName] = field(default_factory=list)  # resemble the view, but are not it

    def as_json(self) -> dict[str, Any]:
        """Return plain values, as `paragraph find --json` prints them."""
        matches = [match.as_json() for match in self.matches]
        return {
            "ms": round(self.ms, 2),
            "reason": self.reason,
            "matches": matches,
            "similar": [asdict(name) for name in self.similar],
        }
