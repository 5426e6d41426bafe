"""Measure how far the print of a flattened page lies from the original's, on curled pages.

The simulated camera knows the true place on the page of each inked pixel. That is compared with the
place given by the warp that `match.flatten` uses. Print that the curl hides, or turns nearly
edge-on, is not in the frame and is not counted.
"""

from itertools import islice

import numpy as np

from accuracy.camera import frame_to_page
from accuracy.frames import MM, SUITES, shots
from bench.frames import parse_corpus_arguments
from paragraph_py import Pack
from paragraph_py.features.frame import Frame
from paragraph_py.flattening.refinement import refine_warp
from paragraph_py.pack.page import Page

TARGET_MM = 0.35  # about one pixel of a scan at 72 dpi


def main() -> None:
    args = parse_corpus_arguments(__doc__)
    pack, suite = Pack.open(args.pack), SUITES["curled"]
    grid = np.dstack(np.meshgrid(*(np.arange(2.5, side, 5) for side in suite.size))).reshape(-1, 2)
    errors_mm: dict[str, list[np.ndarray]] = {"as found": [], "flattened": []}
    views = shots(args.corpus, suite, np.random.default_rng(args.seed))
    for sheet, pose, frame, _ in islice(views, args.count):
        true = frame_to_page(grid, pose, suite.size, sheet.extent[0])
        x, y = np.clip(true * sheet.scale, 0, np.array(sheet.image.shape[::-1]) - 1).astype(int).T
        is_ink = sheet.image[y, x] < 160
        for match in pack.find(frame)[:1]:
            refined_warp = refine_warp(Page(pack.store, match.index), match.warp, Frame(frame))
            for name, warp in zip(errors_mm, (match.warp, refined_warp)):
                errors_mm[name].append(
                    np.hypot(*(warp.to_page(grid[is_ink]) - true[is_ink]).T) / MM
                )
    for name, pages in errors_mm.items():
        errors = np.concatenate(pages)
        passing = sum(np.percentile(page, 95) <= TARGET_MM for page in pages)
        print(
            f"{name}: {np.mean(errors <= TARGET_MM):.1%} of the print within {TARGET_MM} mm, and "
            f"95% within {np.percentile(errors, 95):.2f}; {passing} of {len(pages)} pages pass"
        )


if __name__ == "__main__":
    main()
