"""What use does to a page: notes, glare, fingers and creases. None of it makes another page."""

from dataclasses import replace

import cv2
import numpy as np

from accuracy.score import Query
from paragraph_py.geometry import with_ones

SHARES = {"marked": 0.2, "spoilt": 0.25, "carded": 0.2, "creased": 0.3}  # of the frames


def marked(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add handwriting, underlining and a stamp to a frame, over whatever is there."""
    ink, side = np.full_like(image, 255), min(image.shape)
    thickness = max(side // 300, 1)

    def place() -> tuple[int, int]:
        x, y = rng.uniform(0.1, 0.8, 2) * image.shape[::-1]
        return int(x), int(y)

    for _ in range(rng.integers(1, 5)):
        note = "".join(rng.choice(list("aehlmnorstw  "), rng.integers(6, 24)))
        font, size = cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, side / rng.uniform(350, 800)
        cv2.putText(ink, note, place(), font, size, 90, thickness, cv2.LINE_AA)
        cv2.line(ink, place(), place(), 110, thickness, cv2.LINE_AA)
    (x, y), radius = place(), side // 8
    cv2.circle(ink, (x, y), radius, 120, 2 * thickness, cv2.LINE_AA)
    cv2.putText(ink, "PAID", (x - radius + 9, y), 0, side / 330, 120, 3 * thickness, cv2.LINE_AA)
    return (image * (cv2.GaussianBlur(ink, (0, 0), 0.8) / 255)).astype(np.uint8)


def spoilt(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add a lamp's reflections, as on glossy paper, and a finger or a hand with its wrinkles."""
    side, size = min(image.shape), np.array(image.shape[::-1])
    shine, thumb = np.zeros((2, *image.shape), np.float32)
    for _ in range(rng.integers(4)):
        middle, axes = rng.uniform(0.2, 0.8, 2) * size, rng.uniform((0.1, 0.04), (0.5, 0.2)) * side
        outline = middle.tolist(), axes.tolist(), rng.uniform(0, 180)
        cv2.ellipse(shine, outline, rng.uniform(0.5, 1.3), cv2.FILLED)
    tip = rng.uniform(0.25, 0.75, 2) * size
    wrist = tip + (tip - size / 2) * size.max() / np.hypot(*(tip - size / 2))
    width = int(side * rng.uniform(0.1, 0.45))
    cv2.line(thumb, tip.astype(int).tolist(), wrist.astype(int).tolist(), 1.0, width)
    grain = rng.normal(1, rng.uniform(0, 0.25), (size[::-1] / rng.uniform(3, 16, 2)).astype(int))
    skin = rng.uniform(0.5, 0.95) * image.mean() * cv2.resize(grain, size.tolist())
    shine = cv2.blur(cv2.blur(shine, (side // 30 + 1,) * 2), (side // 30 + 1,) * 2).clip(0, 1)
    thumb = cv2.blur(thumb, (5, 5))
    lit = image + (255 - image) * shine
    return (lit + (skin - lit) * thumb).clip(0, 255).astype(np.uint8)


def carded(image: np.ndarray, query: Query, rng: np.random.Generator) -> np.ndarray:
    """Lay a blank card, or a ruler, on a frame. Most lie along the lines, and hide whole ones."""
    side, card, turn = min(image.shape), np.zeros(image.shape, np.uint8), rng.uniform(0, 180)
    middle = rng.uniform(0.05, 0.95, 2) * image.shape[::-1]
    sides = rng.uniform((0.2, 0.08), (3, 0.7)) * side
    if rng.random() < 0.7:
        page_to_frame = np.eye(3, 2)  # a real photograph is about upright
        if len(query.points):
            page_to_frame = np.linalg.lstsq(with_ones(query.points[:, 2:]), query.points[:, :2])[0]
        turn = np.degrees(np.arctan2(page_to_frame[0, 1], page_to_frame[0, 0]))
    corners = cv2.boxPoints((middle.tolist(), sides.tolist(), float(turn)))
    cv2.fillConvexPoly(card, corners.astype(np.int32), 1)
    paper = cv2.blur(cv2.dilate(image, np.ones((side // 30 + 1,) * 2)), (side // 10,) * 2)
    return np.where(card, paper * min(rng.uniform(0.6, 1.2), 1), image).astype(np.uint8)


def creased(image: np.ndarray, query: Query, rng: np.random.Generator) -> tuple[np.ndarray, Query]:
    """Bend a frame along a few straight creases, each side lit differently, and ripple it."""
    side, size = min(image.shape), image.shape[::-1]
    xy = np.dstack(np.meshgrid(*map(np.arange, size))).astype(np.float32)
    ripples = rng.normal(0, rng.uniform(0, 0.003) * side, (*rng.integers(4, 14, 2), 2))
    shifts, light = cv2.resize(ripples, size, interpolation=cv2.INTER_CUBIC), 1.0
    for turn in rng.uniform(0, np.pi, rng.integers(1, 5)):
        across = (xy - rng.uniform(0.15, 0.85, 2) * size) @ (np.cos(turn), np.sin(turn))
        shifts += np.abs(across)[..., None] * rng.normal(0, 0.035, 2)
        light *= 1 - rng.uniform(0, 0.2) * (across > 0) * np.exp(-np.abs(across) * 6 / side)
    shifts -= shifts.mean(axis=(0, 1))
    source = (xy + shifts).astype(np.float32)
    bent = cv2.remap(image, source, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    points = query.points.reshape(-1, 4).copy()
    x, y = points[:, :2].astype(int).T
    points[:, :2] -= shifts[y, x]
    return (bent * light).astype(np.uint8), replace(query, points=points)


def reframed(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Crop, shrink and turn a photograph, so that a few real ones give many views."""
    size = np.array(image.shape[::-1])
    kept = (size * rng.uniform(0.6, 1, 2)).astype(int)
    middle, scale = rng.uniform(kept / 2, size - kept / 2), rng.uniform(0.7, 1)
    matrix = cv2.getRotationMatrix2D(middle.tolist(), rng.uniform(-12, 12), 1)
    matrix[:, 2] += kept / 2 - middle
    turned = cv2.warpAffine(image, matrix, kept.tolist(), borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(turned, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def worn(image: np.ndarray, query: Query, rng: np.random.Generator) -> tuple[np.ndarray, Query]:
    """Give a frame some kinds of wear, or none, and return it with the truth about it."""
    kinds = {kind for kind, share in SHARES.items() if rng.random() < share}
    image = marked(image, rng) if "marked" in kinds else image
    image = carded(image, query, rng) if "carded" in kinds else image
    image = spoilt(image, rng) if "spoilt" in kinds else image
    return creased(image, query, rng) if "creased" in kinds else (image, query)
