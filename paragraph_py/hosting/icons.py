"""The installed app's icons: static/app/icon.svg as PNG, which is all that iOS takes."""

import io
from functools import cache

from PIL import Image, ImageDraw

SIZES = (180, 192, 512)  # pixels: iOS, and the two that Android asks for
GROUND, FRAME, WORDS = "#0b5d4e", "#3ee6b4", "#ffffff"
# The drawing lies on a grid of 48. A launcher may crop an icon to a circle, hence the margin.
GRID, MARGIN = 48, 4
SCALE = 20  # pixels a step of the grid; drawn large and reduced, since Pillow's edges are jagged
# Left, top, right, bottom and colour of each stroke's centre line, and its width.
STROKES = [
    *((x, y, x + 7, y, FRAME, 3) for x in (10, 31) for y in (10, 38)),
    *((x, y, x, y + 7, FRAME, 3) for x in (10, 38) for y in (10, 31)),
    *(
        (left, y, right, y, WORDS, 2.6)
        for y, spans in {
            18.5: [(17, 22), (26, 31)],
            24: [(17, 25), (29, 31)],
            29.5: [(17, 20), (24, 27)],
        }.items()
        for left, right in spans
    ),
]


@cache
def icons() -> dict[str, bytes]:
    """PNG files by name."""
    side = (GRID + 2 * MARGIN) * SCALE
    image = Image.new("RGB", (side, side), GROUND)
    for left, top, right, bottom, colour, width in STROKES:
        half = width / 2
        edges = (left - half, top - half, right + half, bottom + half)
        box = [(edge + MARGIN) * SCALE for edge in edges]
        ImageDraw.Draw(image).rounded_rectangle(box, half * SCALE, colour)
    files = {}
    for size in SIZES:
        png = io.BytesIO()
        image.resize((size, size), Image.Resampling.BOX).save(png, "PNG")
        files[f"icon-{size}.png"] = png.getvalue()
    return files
