"""Estimating a camera's focal length from the frames of a video."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from paragraph_py.alignment.pose import Focal, camera_pose
from paragraph_py.geometry import Floats, Matrix
from paragraph_py.recognition.match import Match

# Degrees by which a page must have turned to say anything new. One view, seen again and again, has
# the same errors each time.
NEW_VIEW = 3.0


class FocalEstimator:
    """Computes the poses of each frame's pages, refining the focal length as the view turns."""

    def __init__(self, frame_size: tuple[int, int]) -> None:
        self.frame_size, self.focal = frame_size, Focal.of_a_phone(frame_size)
        self._last_rotation: Matrix | None = None  # the rotation of the last view that counted

    def _pose(self, match: Match, focal: Focal) -> tuple[Floats, Focal]:
        return camera_pose(match.homography, match.size, self.frame_size, focal)

    def _is_new(self, rotation: Matrix) -> bool:
        if self._last_rotation is None:
            return True
        cosine = (np.vdot(rotation, self._last_rotation) - 1) / 2
        return bool(cosine < np.cos(np.radians(NEW_VIEW)))

    def poses(self, matches: Sequence[Match], focal: float | None = None) -> list[Floats]:
        """Return each match's `Match.pose`. Without `focal`, the estimate is used and updated."""
        if focal is not None:
            self.focal = Focal(focal, 0.0)
        poses = [self._pose(match, Focal(self.focal.length, 0.0))[0] for match in matches]
        # A bent page is only nearly a plane, so it would mislead.
        is_flat = bool(matches) and matches[0].warp.bend is None
        if self.focal.spread and is_flat and self._is_new(poses[0][:3, :3]):
            self.focal = self._pose(matches[0], self.focal)[1]
            poses = [self._pose(match, Focal(self.focal.length, 0.0))[0] for match in matches]
            self._last_rotation = poses[0][:3, :3]
        return poses
