"""The same jobs done OpenCV's usual way, on one core: ORB, an LSH index, RANSAC, optical flow.

Of the settings that were tried, these were the quickest to place every picture in a small library.
Where it misses a page, that is reported, and its time still counts.
"""

import sys
import time
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pypdfium2 as pdfium

from bench.features.cases import Case, time_call
from bench.features.library import read_frames
from bench.features.workload import Grey, View, Workload
from bench.simulators import sheets

KEYPOINTS = 3000  # of a page or a frame
PIXELS_PER_MM = 3.3  # of a page
FRAME_SIDE = 640  # pixels to which a frame is reduced
LSH = {"algorithm": 6, "table_number": 6, "key_size": 20, "multi_probe_level": 0}
LOWE_RATIO = 0.8  # of the nearest descriptor's distance to the next one's
RANSAC_PIXELS = 4.0  # the largest error of an inlier
FLOW_CORNERS = 200  # that optical flow follows

cv: Any = cv2  # its annotations refuse much that it takes


class OrbIndex:
    def __init__(self, paths: Sequence[Path]) -> None:
        cv.setNumThreads(1)
        self.orb, self.matcher = cv.ORB_create(KEYPOINTS), cv.FlannBasedMatcher(LSH, {})
        self.points = []
        for path in paths:
            with pdfium.PdfDocument(path) as pdf:
                for page in pdf:
                    bitmap = page.render(scale=PIXELS_PER_MM / sheets.MM, grayscale=True)
                    points, descriptors = self._describe(bitmap.to_numpy())
                    self.points.append(points)
                    self.matcher.add([descriptors])
        self.matcher.train()

    def _describe(self, grey: Grey) -> tuple[Any, Any]:
        keypoints, descriptors = self.orb.detectAndCompute(grey, None)
        return cv.KeyPoint_convert(keypoints), descriptors

    def find(self, frame: Grey) -> int | None:
        """Return the index of the page with most votes, if a homography fits them."""
        shrink = FRAME_SIDE / max(frame.shape)
        frame = cv.resize(frame, None, fx=shrink, fy=shrink, interpolation=cv.INTER_AREA)
        points, descriptors = self._describe(frame)
        pairs = (pair for pair in self.matcher.knnMatch(descriptors, k=2) if len(pair) == 2)
        votes = [best for best, other in pairs if best.distance < LOWE_RATIO * other.distance]
        page = np.bincount([vote.imgIdx for vote in votes], minlength=1).argmax()
        votes = [vote for vote in votes if vote.imgIdx == page]
        if len(votes) < 4:
            return None
        on_page = self.points[page][[vote.trainIdx for vote in votes]]
        in_frame = points[[vote.queryIdx for vote in votes]]
        homography, _ = cv.findHomography(on_page, in_frame, cv.RANSAC, RANSAC_PIXELS)
        return None if homography is None else int(page)

    def track(self, frames: list[Grey]) -> None:
        """Find the page once, and then follow corners from frame to frame."""
        self.find(frames[0])
        start = corners = cv.goodFeaturesToTrack(frames[0], FLOW_CORNERS, 0.01, 15)
        for before, frame in pairwise(frames):
            corners, status, _ = cv.calcOpticalFlowPyrLK(before, frame, corners, None)
            start, corners = start[status[:, 0] == 1], corners[status[:, 0] == 1]
            cv.findHomography(start, corners, cv.RANSAC, RANSAC_PIXELS)


@cache
def _build(paths: tuple[Path, ...]) -> tuple[OrbIndex, float]:
    """Return the index of these PDFs, and the seconds that building it took."""
    start = time.perf_counter()
    return OrbIndex(paths), time.perf_counter() - start


def _prose_index(work: Workload) -> tuple[OrbIndex, float]:
    return _build(tuple(work.documents))


def _picture_index(work: Workload) -> tuple[OrbIndex, float]:
    return _build((work.pictures,))


def _find(orb: OrbIndex, view: View) -> float:
    frames, pages = read_frames(view.stills), list[int | None]()
    seconds = time_call(pages.extend, map(orb.find, frames))
    if missed := len(pages) - pages.count(0):
        print(f"OpenCV missed the page in {missed} of {len(pages)} frames.", file=sys.stderr)
    return seconds / len(frames)


def _track(work: Workload, orb: OrbIndex, view: View) -> float:
    return time_call(orb.track, read_frames(work.clip(view)))


CASES: dict[str, Case] = {
    "index": lambda work: _prose_index(work)[1],
    "index pictures": lambda work: _picture_index(work)[1],
    "find": lambda work: _find(_prose_index(work)[0], work.prose_view),
    "find photo": lambda work: _find(_prose_index(work)[0], work.photo_view),
    "find picture": lambda work: _find(_picture_index(work)[0], work.picture_view),
    "tracking": lambda work: _track(work, _prose_index(work)[0], work.prose_view),
    "tracking picture": lambda work: _track(work, _picture_index(work)[0], work.picture_view),
}
