"""Generated pictures, for when no folder of real picture books is given."""

from pathlib import Path

import cv2
import numpy as np

SHAPES = 260  # in a picture


def drawing(rng: np.random.Generator, width: int = 720, height: int = 540) -> np.ndarray:
    """(H, W) overlapping shapes of every size and shade, some outlined: a "dead leaves" image."""
    picture = np.full((height, width), rng.integers(120, 256), np.uint8)
    for radius in np.sort(0.012 * width / rng.uniform(0.06, 1, SHAPES))[::-1]:
        angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(3, 9)))
        spokes = np.column_stack([np.cos(angles), np.sin(angles)]) * radius
        corners = spokes * rng.uniform(0.6, 1.6, (len(angles), 1)) + rng.random(2) * (width, height)
        outline = [corners.astype(np.int32)]
        cv2.fillPoly(picture, outline, int(rng.integers(20, 256)), cv2.LINE_AA)
        if rng.random() < 0.3:
            cv2.polylines(picture, outline, True, 20, 1, cv2.LINE_AA)
    return picture


def write_books(out: Path, seed: int, books: int, pages: int = 12) -> None:
    """Write a folder of pictures for each book."""
    rng = np.random.default_rng(seed)
    for book in range(books):
        (folder := out / f"book-{book:02}").mkdir(parents=True, exist_ok=True)
        for page in range(pages):
            cv2.imwrite(str(folder / f"{page:02}.jpg"), drawing(rng))
