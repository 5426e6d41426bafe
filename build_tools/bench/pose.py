"""Measure `match.pose` against the simulated camera's true pose, with and without its focal length.

Each lens in turn takes the views of the accuracy benchmark's `part` suite.
"""

from itertools import islice
from unittest.mock import patch

import cv2
import numpy as np

from accuracy import camera
from accuracy.frames import SUITES, shots
from bench.frames import parse_corpus_arguments
from paragraph_py import Pack

FIELDS_OF_VIEW = (
    68,
    55,
    80,
)  # degrees across the frame's long side; the first is a phone's main camera


def pose_errors(
    estimate: np.ndarray, true: camera.Pose, size: tuple[int, int]
) -> tuple[float, float]:
    """Return a pose's error in rotation, in degrees, and in distance, as a percentage."""
    rotation, eye = camera.placed(true, size)
    angle_50 = np.linalg.norm(cv2.Rodrigues(estimate[:3, :3] @ rotation)[0])
    target = np.array([*true.target, 0.0])
    ratio = np.linalg.norm(estimate[:3] @ [*target, 1]) / np.linalg.norm(target - eye)
    return float(np.degrees(angle_50)), float(100 * abs(ratio - 1))


def main() -> None:
    args = parse_corpus_arguments(__doc__)
    pack, suite = Pack.open(args.pack), SUITES["part"]
    print("lens  focal length  degrees: median, 90th  % of distance: median, 90th")
    for degrees in FIELDS_OF_VIEW:
        errors: dict[str, list[tuple[float, float]]] = {"given": [], "estimated": []}
        with patch.object(camera, "FIELD_OF_VIEW", np.radians(degrees)):
            views = shots(args.corpus, suite, np.random.default_rng([args.seed, degrees]))
            for _, true, frame, _ in islice(views, args.count):
                for match in pack.find(frame)[:1]:
                    for name, focal in zip(errors, (camera.focal_length(suite.size), None)):
                        errors[name].append(pose_errors(match.pose(focal), true, suite.size))
        for name, measured in errors.items():
            (angle_50, range_50), (angle_90, range_90) = np.percentile(measured, [50, 90], axis=0)
            print(
                f"{degrees:4}  {name:12}{angle_50:17.2f}{angle_90:6.2f}"
                f"{range_50:23.2f}{range_90:6.2f}"
            )


if __name__ == "__main__":
    main()
