"""A camera frame, and the scaled or rectified images in which features are detected."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.dot_leaders import remove_dot_leaders
from paragraph_py.features.keypoints import (
    Codes,
    codes_at,
    find_keypoints,
    most_weak_bits,
)
from paragraph_py.features.lanes import Grey
from paragraph_py.features.pyramid import Pyramid, ScaleLevel
from paragraph_py.features.resample import double_size, resample
from paragraph_py.features.rules import (
    HORIZONTAL_LENGTH,
    VERTICAL_LENGTH,
    remove_rules,
    remove_shadows,
)
from paragraph_py.features.scale_space import BASE_SIGMA
from paragraph_py.features.texture import prose_score
from paragraph_py.features.vanishing_points import rectify_by_rules
from paragraph_py.geometry import (
    IDENTITY,
    Floats,
    Mask,
    Matrix,
    Points,
    area_scales,
    project,
    squared_distances,
    within,
)

# "shadowless" halves the frame and divides shadows out. "unruled" rectifies a table and erases its
# rules. "enlarged" is for print only a few pixels high, whose centroids whole pixels would distort.
Preprocessing = Literal["as is", "shadowless", "unruled", "enlarged"]

_BLANK = Pyramid(np.zeros((8, 8), np.uint8))
# The scale at which a rectified image is searched. Its blur hides the nearest-pixel sampling.
RECTIFIED_SCALE = ScaleLevel(0, 6)
RULED_SCALE = ScaleLevel(1, 4)  # twice as fine, so that words stand clear of the rules beside them
# Other kinds of feature have their own scale, and their own number of pixels to a sigma.
SCALES_BY_INK = {
    Ink.LETTERS: (ScaleLevel(0, 4), 2.2),
    Ink.KEYPOINTS: (ScaleLevel(1, 0), 2 * BASE_SIGMA),
}
USUAL_SIDE = 1280  # pixels: the longer side of the frame that the schedule's scales are given for
SHADOW_WIDTH = 13  # pixels of such a frame, halved: no stroke of print is as wide
WORD_TO_LETTER_SIGMA = 2.2  # a word's sigma over a letter's
MAX_RECTIFIED = 4_000_000  # pixels
KEPT_VIEWS = 8  # rectified ones, for their pixels take memory
SAME_PLANE = 0.005  # of their size, by which two views of one plane may be distorted
MARGIN = 12  # sigmas around a rectified area
KEYPOINT_PIXELS = 290  # of the image, for each keypoint that is kept
KEYPOINT_COUNTS = (200, 600)  # the fewest and the most that are kept
QUICK_WEAK_BITS = 4  # that are probed in each key, in a first look at a few keypoints
# Multiples of a view's threshold, by `Ink.is_small`. Letters tolerate less change than words do.
VARIANT_THRESHOLDS = {False: (1.8, 0.55), True: (1.3, 0.7)}
GLARE_GREY = 238  # of 255
MAX_GLARE_SHARE = 0.3  # of an image; with more white than this, it is a scan
_GLARE_OFFSETS = np.arange(-4, 5, 2)  # pixels of the next level, within which glare spoils a code
FAINT_THRESHOLD = 0.4  # times the usual threshold: where even this finds no ink, there is none
PRINT_SAMPLES = 200  # places at which the brightness of print is read
MAX_BRIGHTNESS_LEVEL = 8  # of the pyramid; only a false fit would ask for a coarser one


def _pyramid_of(image: NDArray[np.uint8]) -> Pyramid:
    if image.dtype != np.uint8 or not image.size or image.shape[2:] not in ((), (3,), (4,)):
        raise ValueError(
            "An image is a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4), "
            f"not {image.dtype} of shape {image.shape}."
        )
    if image.ndim < 2:
        raise ValueError(f"An image has rows and columns, not the shape {image.shape}.")
    # Green is most of luminance and a sensor's sharpest channel, in RGB and BGR alike.
    return Pyramid(image if image.ndim == 2 else image[..., 1])


class Frame:
    """One image from a camera or a file. It caches every view that is computed from it."""

    def __init__(self, image: NDArray[np.uint8] | Pyramid) -> None:
        self.pyramid = image if isinstance(image, Pyramid) else _pyramid_of(image)
        self.size = self.width, self.height = self.pyramid.width, self.pyramid.height
        self.views: dict[tuple[ScaleLevel, Ink, float, Preprocessing], BlobSet] = {}  # made so far
        # How often the frame must be halved to be of about the usual size.
        self.halvings = max(math.floor(math.log2(max(self.size) / USUAL_SIDE) + 0.25), 0)
        self._pyramids: dict[Preprocessing, tuple[Pyramid, Matrix]] = {}
        self._rectified: dict[ScaledImage, BlobSet] = {}

    def contains(self, xy: Points, margin: float | Floats = 0.0) -> Mask:
        """Mark the (N, 2) points that lie in the frame, at least `margin` pixels from its edge."""
        return within(xy, self.size, margin)

    @property
    def grey(self) -> Grey:
        """The frame's own pixels."""
        return self.pyramid.image

    @cached_property
    def mirrored(self) -> Frame:
        """The frame, flipped from left to right."""
        return Frame(self.grey[:, ::-1])

    @cached_property
    def prose_score(self) -> float:
        """See `texture.prose_score`."""
        return prose_score(self.pyramid, 1 + self.halvings)

    def _preprocess(self, preprocessing: Preprocessing) -> tuple[Pyramid, Matrix] | None:
        """Return the preprocessed image and its map to the frame; None if it does not apply."""
        if preprocessing == "unruled":
            return rectify_by_rules(self.pyramid)
        if preprocessing == "enlarged":
            return Pyramid(double_size(self.grey)), np.diag([0.5, 0.5, 1])
        if preprocessing == "shadowless":
            level = self.halvings + 1
            halved = self.pyramid.grey(level)
            return Pyramid(remove_shadows(halved, SHADOW_WIDTH)), np.diag([2.0**level] * 2 + [1])
        return self.pyramid, IDENTITY

    def view(
        self,
        scale: ScaleLevel,
        ink: Ink = Ink.DARK,
        threshold: float = 1.0,
        preprocessing: Preprocessing = "as is",
    ) -> BlobSet:
        """Detect the frame's features at one scale.

        An "unruled" view of a frame that has no rules is empty.
        """
        if preprocessing not in self._pyramids:
            self._pyramids[preprocessing] = self._preprocess(preprocessing) or (_BLANK, IDENTITY)
        if (key := (scale, ink, threshold, preprocessing)) not in self.views:
            pyramid, to_frame = self._pyramids[preprocessing]
            scaled = ScaledImage(self.pyramid, pyramid, scale, ink, to_frame, threshold)
            self.views[key] = scaled.view()
        return self.views[key]

    def rectified(self, plane_to_frame: Matrix, area: Points, sigma: float, ink: Ink) -> BlobSet:
        """Detect the frame's features on a plane that is seen square-on.

        Pages that share print put the paper in the same place, and so they share a view of it.

        Args:
            plane_to_frame: the homography from the plane to the frame.
            area: (N, 2) points on the plane that the image must cover.
            sigma: the blur at which features will be detected, in the plane's unit.
            ink: the kind of feature.
        """
        low, high = area.min(axis=0) - MARGIN * sigma, area.max(axis=0) + MARGIN * sigma
        has_rules = self._pyramids.get("unruled", (_BLANK,))[0] is not _BLANK
        blurred = RULED_SCALE if has_rules and ink is Ink.DARK else RECTIFIED_SCALE
        scale, pixels = SCALES_BY_INK.get(ink, (blurred, blurred.sigma))
        unit = max(sigma / pixels, math.sqrt((high - low).prod() / MAX_RECTIFIED))
        width, height = (np.ceil((high - low) / unit / 8) * 8).astype(int).tolist()
        to_frame = plane_to_frame @ np.array([[unit, 0, low[0]], [0, unit, low[1]], [0, 0, 1]])
        for earlier, view in self._rectified.items():
            is_alike = (earlier.ink, earlier.scale) == (ink, scale)
            if is_alike and earlier.shows(to_frame, (area - low) / unit):
                return view
        image = resample(self.pyramid, to_frame, width, height)
        if ink not in (Ink.KEYPOINTS, Ink.LIGHT):  # square-on, rules lie level again
            word_sigma = pixels * (WORD_TO_LETTER_SIGMA if ink.is_small else 1)
            image = remove_rules(
                image, int(HORIZONTAL_LENGTH * word_sigma), int(VERTICAL_LENGTH * word_sigma)
            )
        scaled = ScaledImage(self.pyramid, Pyramid(image), scale, ink, to_frame)
        self._rectified = dict([*self._rectified.items(), (scaled, scaled.view())][-KEPT_VIEWS:])
        return self._rectified[scaled]


@dataclass(frozen=True, eq=False)
class ScaledImage:
    """A frame's pixels at one scale, possibly rectified. It implements `Pixels`."""

    original: Pyramid  # not the frame, which holds this: a cycle would keep its pixels
    pyramid: Pyramid
    scale: ScaleLevel
    ink: Ink
    to_frame: Matrix
    # Times the usual contrast, by which a blob must stand out. Below 1, keypoints are taken to be
    # faint too, and more of their bits count as weak.
    threshold: float = 1.0

    @property
    def frame_size(self) -> tuple[int, int]:
        """The frame's width and height."""
        return self.original.width, self.original.height

    def _features(self) -> Blobs:
        pyramid, level = self.pyramid, self.scale.level
        if self.ink is not Ink.KEYPOINTS:
            return remove_dot_leaders(pyramid.blobs(self.scale, self.ink, self.threshold))
        count = (pyramid.width * pyramid.height >> 2 * level) // KEYPOINT_PIXELS
        count = min(max(count, KEYPOINT_COUNTS[0]), KEYPOINT_COUNTS[1])
        is_quick = count <= 2 * KEYPOINT_COUNTS[0] and self.threshold >= 1
        return find_keypoints(
            pyramid, level, count, QUICK_WEAK_BITS if is_quick else most_weak_bits(count)
        )

    def view(self) -> BlobSet:
        """Detect the image's blobs or keypoints."""
        view = BlobSet(self._features(), self.frame_size, self.to_frame, self)
        return view if self.to_frame is IDENTITY else view.subset(view.contains(view.blobs.xy))

    def shows(self, to_frame: Matrix, xy: Points) -> bool:
        """Whether this holds another image's (N, 2) points, and differs from it only by a shift."""
        here = project(np.linalg.inv(self.to_frame) @ to_frame, xy)
        distortion, extent = (np.ptp(each, axis=0).max() for each in (here - xy, xy))
        is_inside = within(here, (self.pyramid.width, self.pyramid.height)).all()
        return bool(is_inside and distortion < SAME_PLANE * extent)

    def variants(self) -> list[BlobSet]:
        """Return the same view at a higher and a lower threshold."""
        gains = () if self.ink is Ink.KEYPOINTS else VARIANT_THRESHOLDS[self.ink.is_small]
        found = (self.pyramid.blobs(self.scale, self.ink, self.threshold * gain) for gain in gains)
        return [BlobSet(blobs, self.frame_size, self.to_frame) for blobs in found]

    @cached_property
    def _glare(self) -> Mask | None:
        """The white pixels of the next level, unless they are so many that white is the paper."""
        white = self.pyramid.grey(self.scale.level + 1) >= GLARE_GREY
        return white if 0 < np.count_nonzero(white) <= MAX_GLARE_SHARE * white.size else None

    def is_glare(self, xy: Points) -> Mask:
        """Mark the (N, 2) points that lie at a reflection."""
        if self._glare is None:
            return np.zeros(len(xy), np.bool_)
        x, y = (xy.T / 2 ** (self.scale.level + 1)).astype(np.intp)
        width = self._glare.shape[1]
        around = ((_GLARE_OFFSETS * width)[:, None] + _GLARE_OFFSETS).ravel()
        return self._glare.take((y * width + x)[:, None] + around, mode="clip").any(axis=1)

    def codes_at(self, places: Blobs, angles: Floats) -> Codes:
        """Compute the codes that keypoints would have at given places, scales and orientations."""
        level = self.scale.level
        return codes_at(self.pyramid.scale_space(level), places.scaled(0.5**level), angles)

    @cached_property
    def _faint_ink(self) -> Mask:
        return self.pyramid.mask(self.scale.coarser, self.ink, FAINT_THRESHOLD)

    def is_inked(self, xy: Points) -> Mask:
        """Mark the (N, 2) points that show any print, however faint."""
        last = np.array(self._faint_ink.shape[::-1]) - 1
        x, y = np.clip(xy / 2**self.scale.coarser.level, 0, last).astype(np.intp).T
        return self._faint_ink[y, x]

    def relative_brightness(self, xy: Points, printed: Points) -> Floats:
        """Return the brightness about (N, 2) points, over that about the nearest of some print.

        It is read from the frame as it was: with its shadows divided out, a finger is like paper.
        """
        printed = printed[:: len(printed) // PRINT_SAMPLES + 1]
        nearest = printed[squared_distances(xy, printed).argmin(axis=1)]
        area = abs(area_scales(self.to_frame, printed.mean(axis=0)[None])[0])  # of a pixel
        level = min(max(self.scale.level + 2 + round(math.log2(area) / 2), 0), MAX_BRIGHTNESS_LEVEL)
        here, there = (
            self.original.brightness(project(self.to_frame, at), level) for at in (xy, nearest)
        )
        return (255 - here) / (256 - there) if self.ink is Ink.LIGHT else here / (there + 1)
