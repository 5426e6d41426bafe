"""Copy a pack, with 50 hotspots and a video where a y4m clip looks, for scanning.py to time.

In build_tools/:

python -m bench.crowd book.pack clip.y4m -o crowded.pack
python -m bench.scanning crowded.pack clip.y4m
"""

import argparse
from pathlib import Path
from typing import Any

import av
import numpy as np

from paragraph_py import Match, Pack
from paragraph_py.hosting.assets import asset

COLUMNS, ROWS = 5, 13
VIDEO_ROWS = 3  # at the top; the other rows hold the 50
SCREEN_ASPECT = 390 / 844  # scanning.py's width over its height: it crops the frame to this
VISIBLE_SHARE = 0.7  # of the screen's width and height; controls cover the rest
ACTIONS = (
    {"kind": "link", "href": "https://example.org/"},
    {"kind": "note", "text": "A note has a badge, which costs more to draw than a link."},
)


def first_match(pack: Pack, clip: Path) -> tuple[Match, tuple[int, int]]:
    """Return the clip's first match, and the size of its frames."""
    with av.open(str(clip)) as file:
        for frame in file.decode(video=0):
            if matches := pack.find(np.asarray(frame.to_ndarray(format="gray"), np.uint8)):
                return matches[0], (frame.width, frame.height)
    raise SystemExit(f"{clip}: shows no page of the pack; give the clip's own pack.")


def make_hotspots(match: Match, frame_size: tuple[int, int]) -> list[dict[str, Any]]:
    """Return a grid of hotspots over the part of the page that the screen shows."""
    height = min(frame_size[1], frame_size[0] / SCREEN_ASPECT)
    half_size = np.array([SCREEN_ASPECT * height, height]) * VISIBLE_SHARE / 2
    corners = match.to_page(
        np.divide(frame_size, 2) + half_size * [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    )
    # The two middle values of each coordinate bound a box inside the rotated view.
    (left, top), (right, bottom) = np.sort(corners, axis=0)[1:3].clip(0, match.size)
    xs, ys = np.linspace(left, right, COLUMNS + 1), np.linspace(top, bottom, ROWS + 1)
    rects_and_actions = [
        ([left, top, right, ys[VIDEO_ROWS]], {"kind": "video", "src": "ferry.mp4"})
    ]
    for row in range(VIDEO_ROWS, ROWS):
        for column in range(COLUMNS):
            rect = [xs[column], ys[row], xs[column + 1], ys[row + 1]]
            rects_and_actions.append((rect, ACTIONS[(row + column) % len(ACTIONS)]))
    return [
        {"document": match.document, "page": match.page, "title": f"Hotspot {number}"}
        | {"rect": [float(side) for side in rect], "actions": [action]}
        for number, (rect, action) in enumerate(rects_and_actions)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("clip", type=Path)
    parser.add_argument("-o", "--output", required=True)
    args = parser.parse_args()

    pack = Pack.open(args.pack)
    match, frame_size = first_match(pack, args.clip)
    pack.set_hotspots(
        {"hotspots": make_hotspots(match, frame_size)}, folder=str(asset("sample/media"))
    )
    pack.save(args.output)
    print(f"{args.output}: 50 hotspots and a video on page {match.page} of {match.document}")


if __name__ == "__main__":
    main()
