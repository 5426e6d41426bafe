"""The dissertation's centroid extraction (its Algorithm 3.1), on scikit-image."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.extras import requires_extra
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.lanes import Grey
from paragraph_py.geometry import Floats, Mask

with requires_extra("dissertation"):
    from scipy.ndimage import find_objects
    from skimage.filters import gaussian, threshold_local
    from skimage.measure import label
    from skimage.transform import resize

SHORT_SIDE = 1080  # pixels; every other length here is for an image of this size
MAX_LONG_SIDE = 4 * SHORT_SIDE  # so that a thin strip is not enlarged without bound
MIN_GLYPH_BOX, MIN_WORD_BOX = 30, 50  # square pixels; a smaller bounding box is noise
# The dissertation leaves its two adaptive thresholds open. Each marks the pixels that are an
# offset, in grey levels, darker than the mean of the block around them.
GLYPH_BLOCK, GLYPH_OFFSET = 51, 15  # two lines of text; well above a camera's noise
WORD_BLOCK, WORD_OFFSET = 101, 1  # a smaller block splits words where the print is dense


def working_scale(width: int, height: int) -> float:
    """Return how many pixels of the resized image make one of the original."""
    return min(SHORT_SIDE / min(width, height), MAX_LONG_SIDE / max(width, height))


def _ink(grey: Floats, block: int, offset: float) -> Mask:
    ink: Mask = grey < threshold_local(grey, block, "mean", offset)
    return ink


def _components(ink: Mask, min_box: int) -> Blobs:
    """Return the connected components whose bounding box is larger than `min_box`."""
    labels = label(ink)
    boxes = np.array([(y.stop - y.start) * (x.stop - x.start) for y, x in find_objects(labels)])
    y, x = ink.nonzero()
    owners = labels[y, x] - 1
    areas = np.bincount(owners).astype(np.float64)
    xy = np.column_stack([np.bincount(owners, x), np.bincount(owners, y)]) / areas[:, None] + 0.5
    return Blobs(xy, areas, 1.0).subset(boxes > min_box)


def extract_words(grey: Grey) -> Blobs:
    """Find the centroids of an (H, W) image's words, in its own pixels."""
    height, width = grey.shape
    scale = working_scale(width, height)
    shape = max(round(height * scale), 1), max(round(width * scale), 1)
    image: Floats = grey.astype(np.float32)
    if shape != grey.shape:
        image = resize(image, shape, preserve_range=True)
    ink = _ink(image, GLYPH_BLOCK, GLYPH_OFFSET)
    glyphs = _components(ink, MIN_GLYPH_BOX)
    if not len(glyphs):
        return glyphs
    glyph_size = math.sqrt(np.bincount(glyphs.areas.astype(np.intp)).argmax())
    sigma = glyph_size / 4
    # Two sigmas each way make the kernel as wide as a glyph.
    blurred = gaussian(~ink * np.float32(255), sigma, preserve_range=True, truncate=2)
    found = _components(_ink(blurred, WORD_BLOCK, WORD_OFFSET), MIN_WORD_BOX)
    xy = found.xy * (width / shape[1], height / shape[0])
    return Blobs(xy, found.areas / scale**2, sigma / scale)
