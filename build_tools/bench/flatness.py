"""Measure how far a flattened page's print lies from the original's, on curled pages.

The camera's true map takes each inked place in view to the flat page, through the map that
`match.flatten` draws by. Print that the curl hides, or turns nearly edge-on, is in no photograph.
"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np

from accuracy.camera import frame_to_page
from accuracy.frames import MM, SUITES, shots
from paragraph_py import Pack
from paragraph_py.features.frame import Frame
from paragraph_py.flattening.refinement import refine_warp
from paragraph_py.pack.page import Page

TARGET_MM = 0.35


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("corpus", type=Path, help="the accuracy benchmark's, which the pack holds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=50)
    args = parser.parse_args()
    pack, suite = Pack.open(args.pack), SUITES["curled"]
    grid = np.dstack(np.meshgrid(*(np.arange(2.5, side, 5) for side in suite.size))).reshape(-1, 2)
    misses: dict[str, list[np.ndarray]] = {"as found": [], "flattened": []}
    views = shots(args.corpus, suite, np.random.default_rng(args.seed))
    for sheet, pose, frame, _ in islice(views, args.count):
        true = frame_to_page(grid, pose, suite.size, sheet.extent[0])
        x, y = np.clip(true * sheet.scale, 0, np.array(sheet.image.shape[::-1]) - 1).astype(int).T
        inked = sheet.image[y, x] < 160
        for match in pack.find(frame)[:1]:
            closer = refine_warp(Page(pack.store, match.index), match.warp, Frame(frame))
            for name, warp in zip(misses, (match.warp, closer)):
                misses[name].append(np.hypot(*(warp.to_page(grid[inked]) - true[inked]).T) / MM)
    for name, pages in misses.items():
        every = np.concatenate(pages)
        good = sum(np.percentile(page, 95) <= TARGET_MM for page in pages)
        print(
            f"{name}: {np.mean(every <= TARGET_MM):.1%} of the print within {TARGET_MM} mm, and "
            f"95% within {np.percentile(every, 95):.2f}; {good} of {len(pages)} pages pass alone"
        )


if __name__ == "__main__":
    main()
