"""Generated inputs at one scale. Each is made when a case first asks for it."""

import json
import math
import shutil
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib import import_module
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from bench.pen import hand, pdfs
from paragraph_py import index
from paragraph_py.features.lanes import Grey

# `bench.pen` has put the tests' folder on the path.
camera, marking, sheets, videos = (
    import_module(f"support.{name}") for name in ("camera", "marking", "sheets", "videos")
)

Frame = TypeVar("Frame", Grey, Path)

# The usual sizes, which a workload's scale multiplies.
DOCUMENTS = 4
HOTSPOTS = 300
LINKS = 100  # on one page
MARKS = 200
STROKE_POINTS = 5000
FRAMES = 24  # of a clip, and of one stroke of the pen
FRAME = (1280, 720)  # its area is multiplied, for a photograph

PAGES = 3  # of a document
SHOTS = 4
FILMED = 12  # frames that are simulated; a clip plays them to and fro
FPS = 30
FIRST = "0.pdf"  # the document that is photographed and marked


def _prose(seed: int, pen: Any) -> None:
    pen.prose(seed)
    pen.text(60, 50, "The old harbour, at https://example.org/harbour")


def _links(count: int, pen: Any) -> None:
    """As in a book's index."""
    columns = math.isqrt(count) // 3
    for number in range(count):
        row, column = divmod(number, columns)
        x, y = 40 + 520 * column / columns, 40 + 760 * row * columns / count
        right = pen.text(x, y, f"Entry {number}", size=6)
        box = x, pen.height - y - 1, right, pen.height - y + 5
        pen.pdf.linkURL(f"https://example.org/{number}", box)


@cache
def _document(folder: Path, number: int) -> Path:
    pages = [partial(_prose, PAGES * number + page) for page in range(PAGES)]
    return pdfs.write_pdf(folder / f"{number}.pdf", pages)


@cache
def _filmed(pdf: Path) -> list[Grey]:
    sheet, aims = pdfs.printed(pdf, 1), np.linspace(0.47, 0.53, FILMED)
    return [camera.Shot(sheet, aim=(0.5, y), seed=n).image() for n, y in enumerate(aims)]


@cache
def _written(pdf: Path) -> list[Grey]:
    sheet = pdfs.printed(pdf, 1, 19)
    writing = hand.Writing(sheet, hand.SHAPES["underline"] + np.divide(sheet.size, 2))
    return [frame for _, frame in islice(writing.frames(), FILMED)]


@dataclass(eq=False)
class Workload:
    shared: Path  # a folder for what every scale uses
    scale: int
    stack: ExitStack  # closes the servers and browsers that cases start

    def fresh(self, name: str) -> Path:
        """A path at which there is nothing yet."""
        return Path(mkdtemp(dir=self.shared), name)

    def copy(self) -> Path:
        """Of the pack, to be edited."""
        return Path(shutil.copy(self.pack, self.fresh("copy.pack")))

    def _saved(self, name: str, content: bytes) -> Path:
        (path := self.fresh(name)).write_bytes(content)
        return path

    def _indexed(self, paths: list[Path], name: str, **options: Any) -> Path:
        index(paths, **options).save(path := self.fresh(name))
        return path

    def _pictures(self, frames: list[Grey]) -> list[Path]:
        folder = self.fresh("0.jpg").parent
        for number, frame in enumerate(frames):
            Image.fromarray(frame).save(folder / f"{number:04}.jpg", quality=90)
        return sorted(folder.iterdir())

    def _played(self, frames: list[Frame]) -> list[Frame]:
        return list(islice(cycle(frames + frames[-2:0:-1]), FRAMES * self.scale))

    @property
    def first(self) -> Path:
        return _document(self.shared, 0)

    @property
    def documents(self) -> list[Path]:
        return [_document(self.shared, number) for number in range(DOCUMENTS * self.scale)]

    @property
    def extra(self) -> Path:
        """A document that the pack lacks."""
        return _document(self.shared, DOCUMENTS * self.scale)

    @cached_property
    def linked(self) -> Path:
        return pdfs.write_pdf(self.fresh("links.pdf"), [partial(_links, LINKS * self.scale)])

    @cached_property
    def pack(self) -> Path:
        return self._indexed(self.documents, "library.pack")

    @cached_property
    def extra_pack(self) -> Path:
        return self._indexed([self.extra], "extra.pack")

    @cached_property
    def fine_pack(self) -> Path:
        return self._indexed([self.first], "fine.pack", detail="fine")

    @cached_property
    def shots(self) -> list[Path]:
        return self._pictures(_filmed(self.first)[:: FILMED // SHOTS])

    @cached_property
    def photo(self) -> Path:
        width, height = (round(side * math.sqrt(self.scale)) for side in FRAME)
        shot = camera.Shot(pdfs.printed(self.first, 1), frame=(width, height))
        return self._pictures([shot.image()])[0]

    @property
    def clip(self) -> list[Grey]:
        return self._played(_filmed(self.first))

    @property
    def writing(self) -> list[Grey]:
        return self._played(_written(self.first))

    @cached_property
    def clip_files(self) -> list[Path]:
        return self._played(self._pictures(_filmed(self.first)))

    @cached_property
    def writing_files(self) -> list[Path]:
        return self._played(self._pictures(_written(self.first)))

    @cached_property
    def recording(self) -> Path:
        times = np.arange(len(self.writing)) / FPS
        videos.write_video(path := self.fresh("pen.mp4"), self.writing, times)
        return path

    @cached_property
    def hotspots(self) -> list[dict[str, Any]]:
        """All on one document, so that its pages fill up. Half are placed by a quote."""
        return [
            {
                "document": FIRST,
                "page": 1 + n % PAGES,
                "title": f"Hotspot {n}",
                "actions": [{"kind": "link", "href": f"https://example.org/{n}"}],
            }
            | ({"quote": "old harbour"} if n % 2 else {"rect": [60, n % 700, 200, n % 700 + 12]})
            for n in range(HOTSPOTS * self.scale)
        ]

    @cached_property
    def hotspot_file(self) -> Path:
        return self._saved("hotspots.json", json.dumps({"hotspots": self.hotspots}).encode())

    def _marks(self, name: str, entries: list[dict[str, Any]]) -> Path:
        place = {"document": FIRST, "size": list(sheets.A4)}
        return self._saved(name, marking.marks_file(*(entry | place for entry in entries)))

    @cached_property
    def marks(self) -> Path:
        """All on one page."""
        kinds = islice(cycle(("ink", "highlight", "underline", "note")), MARKS * self.scale)
        return self._marks("marks.json", [marking.entry(kind, text="A note") for kind in kinds])

    @cached_property
    def stroke(self) -> Path:
        """A marks file with one long spiral."""
        steps = np.linspace(0, 1, STROKE_POINTS * self.scale)
        spiral = 250 * steps * np.exp(50j * self.scale * steps)
        points = (np.column_stack([spiral.real, spiral.imag]) + 290).round(2).tolist()
        return self._marks("stroke.json", [marking.entry(points=points)])
