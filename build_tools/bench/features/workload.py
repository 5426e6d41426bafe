"""The generated inputs at one scale. Each is made when a case first asks for it."""

import json
import math
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import cycle, islice
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.features import documents
from bench.simulators import camera, handwriting, marking, pdfs, sheets, videos
from paragraph_py import Pack, index

Grey = NDArray[np.uint8]

# The usual sizes, which a workload's scale multiplies.
DOCUMENTS = 4
BOOK_PAGES = 6  # of the one document that gets a new edition
PICTURE_PAGES = 2
FORM_PAGES = 6
SCANNED_PAGES = 2
HOTSPOTS = 300
LINKS = 100  # on one page
MARKS = 200
STROKE_POINTS = 5000
TRIANGLES = 10_000
CLIP_FRAMES = 24  # also of one stroke of the pen
FRAME_SIZE = (1280, 720)  # pixels; a photograph has the scale times this area

DOCUMENT_PAGES = 3
STILLS = 3  # frames of a view that are searched one by one
RENDERED_FRAMES = 12  # of a view; a clip plays them forwards and backwards
FPS = 30
FIRST = "0.pdf"  # the document that is photographed and marked
UNKNOWN_SEED = 100_000  # of prose that no pack has


@dataclass(frozen=True, eq=False)
class View:
    """Frames from a simulated camera, and the pack in which they are to be found."""

    pack: Path
    frames: list[Path]  # JPEG files, in the order of a video
    pages: set[tuple[str, int]]  # the document and number of each known page in view

    @property
    def stills(self) -> list[Path]:
        return self.frames[:: math.ceil(len(self.frames) / STILLS)]


@dataclass(frozen=True)
class Revision:
    """A PDF's pack, and the PDF's next edition, which has since been written over it."""

    old_pdf: Path  # a copy, in another folder
    old_pack: Path
    new_pdf: Path


def _new_path(folder: Path, name: str) -> Path:
    return Path(mkdtemp(dir=folder), name)


def _save_frames(folder: Path, frames: list[Grey]) -> list[Path]:
    subfolder = Path(mkdtemp(dir=folder))
    paths = [subfolder / f"{number:04}.jpg" for number in range(len(frames))]
    for path, frame in zip(paths, frames):
        Image.fromarray(frame).save(path, quality=90)
    return paths


def _film(folder: Path, sheet: Any, **options: Any) -> list[Path]:
    """Render the frames of a camera that drifts slowly down a sheet."""
    aims = enumerate(np.linspace(0.47, 0.53, RENDERED_FRAMES))
    shots = (camera.Shot(sheet, aim=(0.5, y), seed=seed, **options) for seed, y in aims)
    return _save_frames(folder, [shot.image() for shot in shots])


# These are the same at every scale, so they are made once.


@cache
def _document(folder: Path, number: int) -> Path:
    first_seed = DOCUMENT_PAGES * number
    seeds = range(first_seed, first_seed + DOCUMENT_PAGES)
    return documents.write_prose(folder / f"{number}.pdf", seeds)


@cache
def _frames_of(folder: Path, subject: str) -> list[Path]:
    """Film the first page of "prose", "pictures" or "forms", a "spread", or an "unknown" page."""
    if subject == "spread":
        left, right = (pdfs.printed(_document(folder, 0), number) for number in (1, 2))
        size = (2 * left.size[0], left.size[1])
        return _film(folder, sheets.Sheet(np.hstack([left.grey, right.grey]), size), span=380)
    path = _new_path(folder, "page.pdf")
    writers = {
        "prose": lambda: _document(folder, 0),
        "pictures": lambda: documents.write_pictures(path, 1),
        "forms": lambda: documents.write_forms(path, 1),
        "unknown": lambda: documents.write_prose(path, [UNKNOWN_SEED]),
    }
    return _film(folder, pdfs.printed(writers[subject](), 1))


@cache
def _pen_frames(folder: Path) -> list[Path]:
    sheet = pdfs.printed(_document(folder, 0), 1, 19)
    path = handwriting.SHAPES["underline"] + np.divide(sheet.size, 2)
    frames = islice(handwriting.Writing(sheet, path).frames(), RENDERED_FRAMES)
    return _save_frames(folder, [frame for _, frame in frames])


@dataclass(eq=False)
class Workload:
    folder: Path  # shared by all scales
    scale: int
    stack: ExitStack  # closes the servers and browsers that cases start

    def new_path(self, name: str) -> Path:
        """Return a path with this name in a new, empty folder."""
        return _new_path(self.folder, name)

    def copy_pack(self, pack: Path | None = None) -> Path:
        """Copy a pack, by default that of the documents, for a case to change."""
        pack = pack or self.pack
        return Path(shutil.copy(pack, self.new_path(pack.name)))

    def clip(self, view: View) -> list[Path]:
        """Return a view's frames forwards and backwards, for as long as a clip lasts."""
        frames = view.frames + view.frames[-2:0:-1]
        return list(islice(cycle(frames), CLIP_FRAMES * self.scale))

    def _write(self, name: str, content: bytes) -> Path:
        (path := self.new_path(name)).write_bytes(content)
        return path

    def _index(self, paths: list[Path], name: str, **options: Any) -> Path:
        index(paths, **options).save(path := self.new_path(name))
        return path

    # Documents

    @property
    def first_document(self) -> Path:
        return _document(self.folder, 0)

    @property
    def documents(self) -> list[Path]:
        return [_document(self.folder, number) for number in range(DOCUMENTS * self.scale)]

    @property
    def fine_documents(self) -> list[Path]:
        """Fewer documents, since fine detail takes several times as long to index."""
        return self.documents[: self.scale]

    @property
    def extra_document(self) -> Path:
        """A document that the pack lacks."""
        return _document(self.folder, DOCUMENTS * self.scale)

    @cached_property
    def links(self) -> Path:
        return documents.write_links(self.new_path("links.pdf"), LINKS * self.scale)

    @cached_property
    def pictures(self) -> Path:
        return documents.write_pictures(self.new_path("pictures.pdf"), PICTURE_PAGES * self.scale)

    @cached_property
    def forms(self) -> Path:
        return documents.write_forms(self.new_path("forms.pdf"), FORM_PAGES * self.scale)

    @cached_property
    def scanned_pages(self) -> list[Path]:
        """JPEG files of prose at 200 dpi, as a scanner makes them."""
        pdfs_to_scan = self.documents[: SCANNED_PAGES * self.scale]
        return _save_frames(self.folder, [pdfs.printed(pdf, 1, 8).grey for pdf in pdfs_to_scan])

    # Packs

    @cached_property
    def pack(self) -> Path:
        return self._index(self.documents, "library.pack")

    @cached_property
    def extra_pack(self) -> Path:
        return self._index([self.extra_document], "extra.pack")

    @cached_property
    def forms_pack(self) -> Path:
        return self._index([self.forms], "forms.pack")

    def _pack_with(self, hotspots: Path, plain_pack: Path) -> Path:
        pack = Pack.open(plain_pack)
        pack.set_hotspots(hotspots)
        pack.save(path := self.new_path("hotspots.pack"))
        return path

    @cached_property
    def _first_pack(self) -> Path:
        return self._index([self.first_document], "first.pack")

    @cached_property
    def hotspots_pack(self) -> Path:
        return self._pack_with(self.hotspots_file, self._first_pack)

    @cached_property
    def model_pack(self) -> Path:
        return self._pack_with(self.model_hotspot_file, self._first_pack)

    # Editions

    def _revise(
        self, name: str, old_seeds: list[int], new_seeds: list[int], new_footer: str = ""
    ) -> Revision:
        path = documents.write_prose(self.new_path(name), old_seeds)
        old_pdf = Path(shutil.copy(path, self.new_path(name)))
        old_pack = self._index([path], "revised.pack")
        # In the same place, or `index --add` would take it for another document of that name.
        return Revision(old_pdf, old_pack, documents.write_prose(path, new_seeds, new_footer))

    @cached_property
    def book(self) -> Revision:
        """A long document, whose new edition gains a first page and replaces its last."""
        seeds = list(range(BOOK_PAGES * self.scale))
        return self._revise("book.pdf", seeds, [UNKNOWN_SEED, *seeds[:-1], UNKNOWN_SEED + 1])

    @cached_property
    def revised_first(self) -> Revision:
        """The first document with its hotspots, whose new edition gains a first page and a footer.

        The footer changes every page, so that each hotspot has to be located by its words.
        """
        seeds = list(range(DOCUMENT_PAGES))
        revision = self._revise(FIRST, seeds, [UNKNOWN_SEED, *seeds], "Second edition")
        return replace(revision, old_pack=self._pack_with(self.hotspots_file, revision.old_pack))

    # Views

    @cached_property
    def prose_view(self) -> View:
        return View(self.pack, _frames_of(self.folder, "prose"), {(FIRST, 1)})

    @cached_property
    def spread_view(self) -> View:
        return View(self.pack, _frames_of(self.folder, "spread"), {(FIRST, 1), (FIRST, 2)})

    @cached_property
    def unknown_view(self) -> View:
        return View(self.pack, _frames_of(self.folder, "unknown"), set())

    @cached_property
    def picture_view(self) -> View:
        pack = self._index([self.pictures], "pictures.pack")
        return View(pack, _frames_of(self.folder, "pictures"), {(self.pictures.name, 1)})

    @cached_property
    def form_view(self) -> View:
        return View(self.forms_pack, _frames_of(self.folder, "forms"), {(self.forms.name, 1)})

    @cached_property
    def photo_view(self) -> View:
        """One photograph, whose pixels the scale multiplies."""
        width, height = (round(side * math.sqrt(self.scale)) for side in FRAME_SIZE)
        shot = camera.Shot(pdfs.printed(self.first_document, 1), frame=(width, height))
        return View(self.pack, _save_frames(self.folder, [shot.image()]), {(FIRST, 1)})

    @cached_property
    def pen_view(self) -> View:
        pack = self._index([self.first_document], "fine.pack", detail="fine")
        return View(pack, _pen_frames(self.folder), {(FIRST, 1)})

    @cached_property
    def pen_recording(self) -> Path:
        frames = [np.asarray(Image.open(path)) for path in self.clip(self.pen_view)]
        videos.write_video(path := self.new_path("pen.mp4"), frames, np.arange(len(frames)) / FPS)
        return path

    # Hotspots and marks

    @cached_property
    def hotspots(self) -> list[dict[str, Any]]:
        """All on the first document, so that its pages fill up. Half are placed by a quote."""
        quote = {"quote": documents.QUOTE}
        return [
            {
                "document": FIRST,
                "page": 1 + n % DOCUMENT_PAGES,
                "title": f"Hotspot {n}",
                "actions": [{"kind": "link", "href": f"https://example.org/{n}"}],
            }
            | (quote if n % 2 else {"rect": [60, n % 700, 200, n % 700 + 12]})
            for n in range(HOTSPOTS * self.scale)
        ]

    @cached_property
    def hotspots_file(self) -> Path:
        return self._write("hotspots.json", json.dumps({"hotspots": self.hotspots}).encode())

    @cached_property
    def model(self) -> Path:
        return self._write("model.glb", documents.make_model(TRIANGLES * self.scale))

    @cached_property
    def model_hotspot_file(self) -> Path:
        action = {"kind": "model", "src": self.model.name}
        hotspot = {"document": FIRST, "page": 1, "rect": [60, 90, 300, 300], "actions": [action]}
        (path := self.model.with_name("hotspots.json")).write_text(json.dumps([hotspot]), "utf-8")
        return path

    def _write_marks(self, name: str, entries: list[dict[str, Any]]) -> Path:
        page = {"document": FIRST, "size": list(sheets.A4)}
        return self._write(name, marking.marks_file(*(entry | page for entry in entries)))

    @cached_property
    def marks_file(self) -> Path:
        """Marks of every kind, all on one page."""
        kinds = islice(cycle(("ink", "highlight", "underline", "note")), MARKS * self.scale)
        entries = [marking.entry(kind, text="A note") for kind in kinds]
        return self._write_marks("marks.json", entries)

    @cached_property
    def highlights_file(self) -> Path:
        """Highlights that quote five words of the first page each, so that they can be mapped."""
        words = Pack.open(self._first_pack).find(self.prose_view.frames[0])[0].words
        starts = islice(cycle(range(len(words) - 5)), MARKS * self.scale)
        entries = [
            marking.entry("highlight", quote=" ".join(run), rects=[list(w.rect) for w in run])
            for run in (words[start : start + 5] for start in starts)
        ]
        return self._write_marks("highlights.json", entries)

    @cached_property
    def stroke_file(self) -> Path:
        """A marks file with one long spiral."""
        steps = np.linspace(0, 1, STROKE_POINTS * self.scale)
        spiral = 250 * steps * np.exp(50j * self.scale * steps)
        points = (np.column_stack([spiral.real, spiral.imag]) + 290).round(2).tolist()
        return self._write_marks("stroke.json", [marking.entry(points=points)])

    # A site's settings

    @cached_property
    def site_settings(self) -> dict[str, str | Path]:
        """A value for each of the settings, by the name of its option."""
        logo = self.new_path("logo.png")
        Image.effect_mandelbrot((1024, 1024), (-2, -1.5, 1, 1.5), 50).save(logo)
        strings = self._write("strings.json", b'{"de": {"common.scan": "Los"}}')
        text = {"title": "Harbour Museum", "description": "A guide.", "colour": "#ffd400"}
        return {**text, "language": "de", "logo": logo, "strings": strings}
