"""Measure `match.pose` against the simulated camera's true pose, with and without its focal length.

Each lens in turn takes the views of the accuracy benchmark's `part` suite.
"""

import argparse
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from accuracy import camera
from accuracy.frames import SUITES, shots
from paragraph_py import Pack

LENSES = (68, 55, 80)  # degrees across the frame's long side; the first is a phone's main camera


def errors(found: np.ndarray, true: camera.Pose, size: tuple[int, int]) -> tuple[float, float]:
    """Degrees by which a pose is turned, and the percentage by which its distance is out."""
    rotation, eye = camera.placed(true, size)
    turn = np.linalg.norm(cv2.Rodrigues(found[:3, :3] @ rotation)[0])
    target = np.array([*true.target, 0.0])
    ratio = np.linalg.norm(found[:3] @ [*target, 1]) / np.linalg.norm(target - eye)
    return float(np.degrees(turn)), float(100 * abs(ratio - 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("corpus", type=Path, help="the accuracy benchmark's, which the pack holds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=50)
    args = parser.parse_args()
    pack, suite = Pack.open(args.pack), SUITES["part"]
    print("lens  focal length  degrees: median, 90th  % of distance: median, 90th")
    for lens in LENSES:
        rows: dict[str, list[tuple[float, float]]] = {"given": [], "estimated": []}
        with patch.object(camera, "FIELD_OF_VIEW", np.radians(lens)):
            views = shots(args.corpus, suite, np.random.default_rng([args.seed, lens]))
            for _, true, frame, _ in islice(views, args.count):
                for match in pack.find(frame)[:1]:
                    for name, focal in zip(rows, (camera.focal_length(suite.size), None)):
                        rows[name].append(errors(match.pose(focal), true, suite.size))
        for name, measured in rows.items():
            (turn, far), (turn_90, far_90) = np.percentile(measured, [50, 90], axis=0)
            print(f"{lens:4}  {name:12}{turn:17.2f}{turn_90:6.2f}{far:23.2f}{far_90:6.2f}")


if __name__ == "__main__":
    main()
