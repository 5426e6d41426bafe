"""Choosing which of a page's layers to track, and in which view of the frame."""

from __future__ import annotations

import math
from typing import NamedTuple

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.frame import VARIANT_THRESHOLDS, Frame
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.evidence import MIN_BLUR
from paragraph_py.verification.views import blur_in_frame, points_in_frame, rectify_page, scale_for

AMPLE = 50  # points in view; more add time, not steadiness
MAX_PIXELS = 320_000  # that a tracked frame can afford to search
UNSUITED = 0.3  # what a layer's points count for, if it is too fine to be seen, or seen in time


class LayerView(NamedTuple):
    """A layer, and the scale and threshold at which a frame should show it."""

    layer: PageLayer
    scale: ScaleLevel | None  # None for a rectified view, which erases a table's rules
    threshold: float = 1.0

    def of(self, frame: Frame, warp: Warp) -> BlobSet | None:
        """Return this view of a frame, in which the page lies about where a warp puts it."""
        if self.scale is not None:
            return frame.view(self.scale, self.layer.points.ink, self.threshold)
        return rectify_page(frame, self.layer, warp)


def layer_views(frame: Frame, page: Page, warp: Warp) -> list[LayerView]:
    """Return the views worth trying, best first: words, unless too few of them are in view."""
    ranked, keypoints = [], []
    affordable = math.ceil(max(math.log(frame.width * frame.height / MAX_PIXELS, 4), 0))
    for layer in page.layers:
        if not len(xy := points_in_frame(frame, layer, warp)):
            continue
        blur = blur_in_frame(layer, warp, xy)
        scale = scale_for(layer.points.ink, blur)
        suits = blur > MIN_BLUR and scale.level >= affordable
        if layer.is_keypoints:
            # Coarse keypoints find a page, but it takes fine ones to place it within two pixels.
            finest = min(max(affordable, scale.level - 2), scale.level)
            levels = dict.fromkeys([finest, scale.level, max(scale.level - 1, 0)])
            keypoints = [LayerView(layer, ScaleLevel(level, 0)) for level in levels]
        else:
            ranked.append((min(len(xy), AMPLE) * (1 if suits else UNSUITED), layer, scale))
    best = sorted(ranked, key=lambda each: -each[0])[:2]
    words = [
        LayerView(layer, scale, (1.0, *VARIANT_THRESHOLDS[layer.points.ink.is_small])[turn])
        for turn in range(3)
        for _, layer, scale in best
    ]
    return [*words[:1], *keypoints, *words[1:], *(LayerView(each[1], None) for each in best[:1])]
