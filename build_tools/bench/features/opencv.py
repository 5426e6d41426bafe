"""The same jobs done OpenCV's usual way, on one core: ORB, an LSH index, RANSAC, optical flow.

Of the settings that were tried, these were the quickest to place every picture in a small library.
Where it misses a page, that is reported, and its time still counts.
"""

import sys
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pypdfium2 as pdfium

from bench.features.cases import Case, timed
from bench.features.library import greys
from bench.features.workload import Workload
from paragraph_py.features.lanes import Grey
from paragraph_py.sources.pages import POINTS_PER_MM

FEATURES = 3000  # of a page or a frame
PIXELS_PER_MM = 3.3  # of a page
SIDE = 640  # pixels to which a frame is reduced
LSH = {"algorithm": 6, "table_number": 6, "key_size": 20, "multi_probe_level": 0}
RATIO = 0.8  # Lowe's, of the nearest descriptor's distance to the next one's
TOLERANCE = 4.0  # pixels, for RANSAC
CORNERS = 200  # that optical flow follows

cv: Any = cv2  # its annotations refuse much that it takes


class OrbIndex:
    def __init__(self, paths: list[Path]) -> None:
        cv.setNumThreads(1)
        self.orb, self.matcher = cv.ORB_create(FEATURES), cv.FlannBasedMatcher(LSH, {})
        self.points = []
        for path in paths:
            with pdfium.PdfDocument(path) as pdf:
                for page in pdf:
                    bitmap = page.render(scale=PIXELS_PER_MM / POINTS_PER_MM, grayscale=True)
                    points, descriptors = self._describe(bitmap.to_numpy())
                    self.points.append(points)
                    self.matcher.add([descriptors])
        self.matcher.train()

    def _describe(self, grey: Grey) -> tuple[Any, Any]:
        keypoints, descriptors = self.orb.detectAndCompute(grey, None)
        return cv.KeyPoint_convert(keypoints), descriptors

    def find(self, frame: Grey) -> int | None:
        """The page with most votes, from 0, if a homography fits them."""
        shrink = SIDE / max(frame.shape)
        frame = cv.resize(frame, None, fx=shrink, fy=shrink, interpolation=cv.INTER_AREA)
        points, descriptors = self._describe(frame)
        pairs = (pair for pair in self.matcher.knnMatch(descriptors, k=2) if len(pair) == 2)
        votes = [best for best, other in pairs if best.distance < RATIO * other.distance]
        page = np.bincount([vote.imgIdx for vote in votes], minlength=1).argmax()
        votes = [vote for vote in votes if vote.imgIdx == page]
        if len(votes) < 4:
            return None
        on_page = self.points[page][[vote.trainIdx for vote in votes]]
        in_frame = points[[vote.queryIdx for vote in votes]]
        homography, _ = cv.findHomography(on_page, in_frame, cv.RANSAC, TOLERANCE)
        return None if homography is None else int(page)

    def track(self, frames: list[Grey]) -> None:
        """Find the page once, and then follow corners from frame to frame."""
        self.find(frames[0])
        start = corners = cv.goodFeaturesToTrack(frames[0], CORNERS, 0.01, 15)
        for before, frame in pairwise(frames):
            corners, status, _ = cv.calcOpticalFlowPyrLK(before, frame, corners, None)
            start, corners = start[status[:, 0] == 1], corners[status[:, 0] == 1]
            cv.findHomography(start, corners, cv.RANSAC, TOLERANCE)


@cache
def _built(work: Workload) -> tuple[OrbIndex, float]:
    """With the seconds that it took."""
    built: list[OrbIndex] = []
    seconds = timed(lambda paths: built.append(OrbIndex(paths)), work.documents)
    return built[0], seconds


def _find(work: Workload, images: list[Path]) -> float:
    peer, frames, pages = _built(work)[0], greys(images), list[int | None]()
    seconds = timed(pages.extend, map(peer.find, frames))
    if missed := len(pages) - pages.count(0):
        print(f"OpenCV missed the page in {missed} of {len(pages)} pictures.", file=sys.stderr)
    return seconds / len(frames)


CASES: dict[str, Case] = {
    "index": lambda work: _built(work)[1],
    "find": lambda work: _find(work, work.shots),
    "find photo": lambda work: _find(work, [work.photo]),
    "tracking": lambda work: timed(_built(work)[0].track, work.clip),
}
