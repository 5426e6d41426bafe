"""Visual odometry: propagating a pose from frame to frame by optical flow."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Matrix, fit_homography, project
from paragraph_py.tracking.flow import Thumbnail, estimate_motion

KEY_REACH = 0.25  # of the frame's shorter side, that the picture moves before a new key frame
SPARSE = 150  # samples of edges: with fewer, the picture says little of the pose's shape
RESTORING = 0.5  # of a pose's change of shape is then undone in each frame
_SPREAD = np.array([[0.3, 0.3], [0.7, 0.3], [0.7, 0.7], [0.3, 0.7], [0.5, 0.5]])


def _restore_shape(pose: Matrix, shape: Matrix, thumbnail: Thumbnail) -> Matrix:
    """Move a pose towards the height and tilt of another, keeping its position and rotation."""
    edges = thumbnail.fine.edges.xy
    pixels = np.concatenate([edges, _SPREAD * thumbnail.size])
    now, then = (project(np.linalg.inv(each), pixels) @ (1, 1j) for each in (pose, shape))
    seen = slice(len(edges))
    middle, then = now[seen].mean(), then - then[seen].mean()
    turn = np.vdot(then[seen], now[seen] - middle)
    blend = (now + RESTORING * (middle + then * turn / abs(turn) - now))[len(edges) :]
    return fit_homography(np.stack([blend.real, blend.imag], axis=1), pixels[len(edges) :])


class Odometer:
    """Measures flow from one key frame while that is in view, since each new one adds drift."""

    def __init__(self, thumbnail: Thumbnail, pose: Matrix) -> None:
        self._frames = [(thumbnail, pose)]  # the key frame, and the latest if that is another

    def place(
        self, thumbnail: Thumbnail, guess: Matrix, correlation: float, shape: Matrix | None = None
    ) -> Matrix | None:
        """Return the pose in a new frame, or None if the flow cannot be measured.

        Args:
            thumbnail: the frame.
            guess: the expected pose.
            correlation: what two equally sharp frames must reach.
            shape: a pose whose height and tilt the camera stays close to, as it does on a pen.
        """
        pixels = _SPREAD * thumbnail.size
        for before, known in self._frames:
            motion = estimate_motion(before, thumbnail, guess @ np.linalg.inv(known), correlation)
            if motion is None:
                continue
            pose: Matrix = motion @ known
            far = np.abs(project(motion, pixels) - pixels).max() > KEY_REACH * min(thumbnail.size)
            if shape is not None and 1 < len(thumbnail.fine.edges) < SPARSE:
                pose = _restore_shape(pose, shape, thumbnail)
            self._frames = [*([] if far else [(before, known)]), (thumbnail, pose)]
            return pose
        return None
