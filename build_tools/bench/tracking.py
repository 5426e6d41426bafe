"""Measure `Tracker` on clips whose truth is known.

A clip is a y4m file with a JSON file beside it: `{"document", "page", "frames"}`, where each frame
lists rows of frame x, frame y, page x, page y. Its first two seconds are of a still hand.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import av
import numpy as np

from paragraph_py import Pack, Tracker

FPS = 30
STILL_FRAMES = 60  # at the start of a clip


def measure_clip(pack: Pack, clip: Path) -> str:
    """Track a clip, and return a line with the frames held, the errors and the times."""
    truth = json.loads(clip.with_suffix(".json").read_text("utf-8"))
    tracker, frames_held, still_positions, moving_errors, ms, search_ms = (
        Tracker(pack),
        0,
        [],
        [],
        [],
        [],
    )
    page_points = np.array(truth["frames"][0])[:, 2:]
    with av.open(str(clip)) as video:
        for number, (picture, rows) in enumerate(zip(video.decode(video=0), truth["frames"])):
            frame = np.ascontiguousarray(picture.to_ndarray()[: picture.height], np.uint8)
            start = time.perf_counter()
            matches = tracker.update(frame, time=number / FPS)
            ms.append(1000 * (time.perf_counter() - start))
            if number % 10 == 0:
                search_ms.append(pack.search(frame).ms)
            if [(m.document, m.page) for m in matches[:1]] != [(truth["document"], truth["page"])]:
                continue
            frames_held += 1
            if number < STILL_FRAMES:
                still_positions.append(matches[0].to_frame(page_points))
            elif rows:
                pairs = np.array(rows)
                moving_errors += np.hypot(
                    *(matches[0].to_frame(pairs[:, 2:]) - pairs[:, :2]).T
                ).tolist()
    jitter = (
        np.sqrt(np.var(still_positions, axis=0).sum(axis=1).mean()) if still_positions else np.nan
    )
    return (
        f"held {frames_held}/{len(ms)}   jitter {jitter:.3f} px   "
        f"moving p95 {np.percentile(moving_errors or [np.nan], 95):.2f} px   "
        f"{statistics.median(ms):.1f} ms, "
        f"{statistics.median(search_ms) / statistics.median(ms):.1f}x "
        f"as fast as find   slowest after the first {max(ms[1:]):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("clips", nargs="+", type=Path)
    args = parser.parse_args()
    pack = Pack.open(args.pack)
    for clip in args.clips:
        print(clip.name, measure_clip(pack, clip))


if __name__ == "__main__":
    main()
