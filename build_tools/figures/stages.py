"""Draw the pictures of docs/how-it-works.md: the engine's stages, on the sample booklet.

    PYTHONPATH=../tests python -m figures.stages

The frames come from the tests' simulated camera.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image, ImageColor

from figures.walkthroughs import DOCS
from paragraph_py import Match, Pack, Tracker, index
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.features.lanes import Grey
from paragraph_py.features.neighbours import nearest
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.features.rings import RING
from paragraph_py.features.tilt import rectify_letters
from paragraph_py.geometry import Points, project
from paragraph_py.hosting.assets import asset
from paragraph_py.recognition.schedule import QUICK, schedule
from paragraph_py.retrieval.candidates import propose

# The tests' helpers have no types, so they are kept out of mypy's sight.
Shot = import_module("support.camera").Shot
curl = import_module("support.camera").curl
printed = import_module("support.pdfs").printed

PAGE = 4  # of the booklet; the crops and aims below fall on its prose
PINK, GREEN = "#e11d74", "#059669"  # points and inliers, as in the app's debug view
WIDTH, DPI = 9.0, 100  # inches: about as wide as a page of the manual
CAPTION = 0.35  # inches
GREYS = range(0, 256, 17)  # a small palette keeps the files small
SQUARE = (720, 720)  # pixels of a frame


def panels(pictures: Sequence[Grey], captions: Sequence[str]) -> tuple[Figure, Any]:
    """Return a figure with a row of captioned pictures, and their axes, which are in pixels."""
    height, width = pictures[0].shape
    inches = WIDTH, WIDTH / len(pictures) * height / width + CAPTION
    figure = Figure(inches, DPI, layout="compressed")
    row = figure.subplots(1, len(pictures))
    for axes, picture, caption in zip(row, pictures, captions):
        height, width = picture.shape
        axes.imshow(picture, cmap="gray", vmin=0, vmax=255, extent=(0, width, height, 0))
        axes.set(title=caption, xticks=[], yticks=[], autoscale_on=False)
    return figure, row


def draw_dots(axes: Any, xy: Points, colour: str, size: float = 10) -> None:
    axes.scatter(*xy.T, s=size, c=colour, linewidths=0)


def faded(grey: Grey) -> Grey:
    """Return a paler picture, so that what is drawn on it stands out."""
    return 255 - (255 - grey) // 2


def word_centres(match: Match) -> Points:
    return np.reshape([word.rect for word in match.words], (-1, 2, 2)).mean(axis=1)


def draw_indexing(sheet: Any) -> Figure:
    piece = sheet.grey[1130:1450:2, 170:650:2]
    frame, scale = Frame(piece), ScaleLevel(1, 4)
    xy = frame.pyramid.blobs(scale).xy
    mask = np.where(frame.pyramid.mask(scale), np.uint8(40), np.uint8(255))
    figure, row = panels([piece, mask, faded(piece)], ["Page", "Blobs", "Points, and one ring"])
    draw_dots(row[2], xy, PINK, 18)
    centre = np.hypot(*(xy - xy.mean(axis=0)).T).argmin()
    for member in nearest(xy, RING)[centre]:
        row[2].plot(*xy[[centre, member]].T, "o-", color=GREEN)
    return figure


def draw_recognition(sheet: Any, pack: Pack) -> Figure:
    photo = Shot(sheet, span=130, turn=-20, tilt=30, frame=SQUARE).image()
    frame = Frame(photo)
    views = (each.view(frame) for each in schedule(frame) if each.ink is not Ink.KEYPOINTS)
    view, candidate = next(
        (view, candidate) for view in views for candidate in propose([pack.store], view, QUICK)
    )
    figure, row = panels([photo, *[faded(photo)] * 2], ["Features", "Retrieval", "Alignment"])
    draw_dots(row[0], view.blobs.xy, PINK)
    draw_dots(row[1], view.blobs.xy[candidate.pairs[1]], GREEN)
    draw_dots(row[2], candidate.fit.in_view, GREEN)
    return figure


def draw_curl(sheet: Any, pack: Pack) -> Figure:
    photo = Shot(sheet, span=200, turn=2, tilt=28, towards=0, frame=(1280, 900), across=curl(60))
    grey = photo.image()
    [match] = pack.find(grey)
    figure, row = panels([faded(grey)] * 2, ["One homography", "The fitted curl"])
    across = np.linspace(0, match.size[0], 60)
    for y in np.linspace(0, match.size[1], 13):
        line = np.column_stack([across, np.full_like(across, y)])
        row[0].plot(*project(match.homography, line).T, color=PINK, linewidth=1)
        row[1].plot(*match.to_frame(line).T, color=GREEN, linewidth=1)
    return figure


def draw_tracking(sheet: Any, pack: Pack) -> Figure:
    tracker, first = Tracker(pack), Shot(sheet, span=150, frame=SQUARE)
    pictures, captions, places = [], [], []
    for number in range(21):
        moved = replace(first, turn=1.5 * number, tilt=1.5 * number, span=150 - 2 * number)
        grey = moved.image()
        [match] = tracker.update(grey, number / 30)
        if number % 10 == 0:
            pictures.append(faded(grey))
            captions.append(f"Frame {number}: {'followed' if tracker.tracked else 'recognised'}")
            places.append(match.to_frame(word_centres(match)))
    figure, row = panels(pictures, captions)
    for axes, xy in zip(row, places):
        draw_dots(axes, xy, GREEN, 6)
    return figure


def draw_letters(sheet: Any) -> Figure:
    width, height = 640, 480
    shot = Shot(sheet, span=30, aim=(0.3, 0.43), turn=0, tilt=35, frame=(width, height))
    grey = shot.image()
    view = Frame(grey).view(ScaleLevel(0, 2), Ink.LETTERS)
    level = rectify_letters(view)
    size = tuple(np.ceil(level.blobs.xy.max(axis=0)).astype(int).tolist())
    terms = (level.to_frame / level.to_frame[2, 2]).reshape(-1)[:8].tolist()
    redrawn = Image.fromarray(grey).transform(
        size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR, fillcolor=255
    )
    figure, row = panels([grey, np.asarray(redrawn)], ["Letters", "Rectified by their sizes"])
    draw_dots(row[0], view.blobs.xy, PINK, 16)
    draw_dots(row[1], level.blobs.xy, PINK, 10)
    return figure


def main() -> None:
    booklet = asset("sample/booklet.pdf")
    sheet, pack = printed(booklet, PAGE), index(booklet)
    figures = {
        "indexing": draw_indexing(sheet),
        "recognition": draw_recognition(sheet, pack),
        "curl": draw_curl(sheet, pack),
        "tracking": draw_tracking(sheet, pack),
        "letters": draw_letters(printed(booklet, PAGE, pixels_per_mm=20)),
    }
    colours = [*((grey,) * 3 for grey in GREYS), *map(ImageColor.getrgb, (PINK, GREEN))]
    palette = Image.new("P", (1, 1))
    palette.putpalette([channel for colour in colours for channel in colour])
    for name, figure in figures.items():
        figure.savefig(drawn := BytesIO(), format="png")
        picture = Image.open(drawn).convert("RGB")
        reduced = picture.quantize(palette=palette, dither=Image.Dither.NONE)
        reduced.save(DOCS / f"images/{name}.png", optimize=True)


if __name__ == "__main__":
    main()
