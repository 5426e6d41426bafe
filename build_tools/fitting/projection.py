"""Learn the hyperplanes that turn a keypoint's gradients into the bits of its code.

They are part of the pack format: packs made with other hyperplanes do not match.
"""

import json
from collections.abc import Iterator

import cv2
import numpy as np

from accuracy.score import RENDER_SCALE, Query, render
from accuracy.workspace import Workspace
from paragraph_py.features.descriptors import GRADIENT_STEPS, GRADIENTS, PROJECTION_FILE
from paragraph_py.features.keypoints import AREA, detect_and_describe
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.geometry import Floats, area_scales, fit_homography, project
from paragraph_py.indexing.extraction.pictures import MAX_KEYPOINTS, resize_for_keypoints

SUITES = ("art", "art-part", "art-far", "art-tilt")
# The bits of each word of a code, and how many of the steadiest directions they mix.
WORDS = ((32, 32), (32, 32), (24, 48))
SHRINKAGE = 0.3  # of the mean noise is added in every direction: real cameras differ from ours
WHITENING = 0.5  # 1 would give every direction the same say, however noisy
WEIGHT_LENGTH = 120  # of a hyperplane's whole numbers, which keeps a margin within 16 bits


def true_pairs(query: Query) -> Iterator[tuple[Floats, Floats]]:
    """The gradients of keypoints of a page, and those of the same keypoints in a frame."""
    assert query.document
    pyramid, shrunk = resize_for_keypoints(
        Pyramid(render(next(query.corpus.rglob(query.document)), query.page))
    )
    page, page_angles, page_vectors = detect_and_describe(pyramid, 1, MAX_KEYPOINTS)
    matrix = fit_homography(query.points[:, 2:] * RENDER_SCALE / shrunk, query.points[:, :2])
    xy, areas = project(matrix, page.xy), page.areas * area_scales(matrix, page.xy)
    ahead = project(matrix, page.xy + np.stack([np.cos(page_angles), np.sin(page_angles)], axis=1))
    turns = np.arctan2(*(ahead - xy).T[::-1])
    frame = Pyramid(np.asarray(cv2.imread(str(query.image), cv2.IMREAD_GRAYSCALE), np.uint8))
    for level, count in ((2, 200), (1, 500)):
        seen, angles, vectors = detect_and_describe(frame, level, count)
        same = ((xy[:, None] - seen.xy) ** 2).sum(axis=2) < seen.areas / AREA
        same &= np.abs(np.log(areas[:, None] / seen.areas)) < 0.7
        same &= np.cos(turns[:, None] - angles) > 0.9
        ours, theirs = same.nonzero()
        yield page_vectors[:, ours], vectors[:, theirs]


def hyperplanes(first: Floats, second: Floats) -> list[list[int]]:
    """Linear discriminants of (GRADIENTS, N) pairs, turned at random: weights, then an offset."""
    both = np.hstack([first, second]).astype(np.float64)
    noise = np.cov(first - second) / 2
    noise += SHRINKAGE * np.trace(noise) / GRADIENTS * np.eye(GRADIENTS)
    evened = np.linalg.inv(np.linalg.cholesky(noise))
    spreads, axes = np.linalg.eigh(evened @ np.cov(both) @ evened.T)
    directions = (axes * spreads ** (-WHITENING / 2)).T[::-1] @ evened
    rng = np.random.default_rng(0)
    weights = np.vstack(
        [
            np.linalg.qr(rng.normal(size=(mixed, mixed)))[0][:bits] @ directions[:mixed]
            for bits, mixed in WORDS
        ]
    )
    weights = np.rint(WEIGHT_LENGTH * weights / np.linalg.norm(weights, axis=1, keepdims=True))
    offsets = np.median(weights @ np.floor(both * GRADIENT_STEPS), axis=1)
    planes: list[list[int]] = np.column_stack([weights, offsets]).astype(int).tolist()
    return planes


def fit(work: Workspace) -> None:
    """Write the engine's file of hyperplanes."""
    pairs = [
        pair for suite in SUITES for each in work.simulated(suite) for pair in true_pairs(each)
    ]
    first, second = (np.hstack(side) for side in zip(*pairs, strict=True))
    rows = (json.dumps(row, separators=(",", ":")) for row in hyperplanes(first, second))
    PROJECTION_FILE.write_text("[\n" + ",\n".join(rows) + "\n]\n")
    print(f"{PROJECTION_FILE.name}: learned from {first.shape[1]:,} pairs of keypoints")
