"""The cases of the Python library."""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from bench.features.cases import Case, require, require_pages, time_call
from bench.features.workload import CLIP_FRAMES, FIRST, FPS, Grey, Revision, View, Workload
from paragraph_py import Match, Pack, Pen, Tracker, index, merge, remove
from paragraph_py.marks import read_marks, save_pdf, save_svg


def read_frames(paths: list[Path]) -> list[Grey]:
    """Decode grey JPEG files, each only once however often it is listed."""
    frames = {path: np.array(Image.open(path)) for path in set(paths)}
    return [frames[path] for path in paths]


def _find(view: View) -> float:
    pack, frames = Pack.open(view.pack), read_frames(view.stills)
    # This first search also verifies the checksums of the blocks that it reads.
    require_pages(view, map(Match.as_json, pack.find(frames[0])))
    return sum(time_call(pack.find, frame) for frame in frames) / len(frames)


def _first_match(view: View) -> Match:
    return Pack.open(view.pack).find(view.frames[0])[0]


def _words(work: Workload) -> float:
    match = _first_match(work.prose_view)
    return time_call(lambda: require(match.words, "words"))


def _pose(work: Workload) -> float:
    match = _first_match(work.prose_view)
    return sum(time_call(match.pose) for _ in range(CLIP_FRAMES * work.scale))


def _flatten(work: Workload) -> float:
    view = work.photo_view
    return time_call(_first_match(view).flatten, *read_frames(view.frames))


def _play(work: Workload, view: View, follower: Callable[[Pack], Tracker | Pen]) -> float:
    update, frames = follower(Pack.open(view.pack)).update, read_frames(work.clip(view))

    def play() -> None:
        results = [update(frame, time=number / FPS) for number, frame in enumerate(frames)]
        require_pages(view, map(Match.as_json, results[-1]))

    return time_call(play)


def _new_edition(work: Workload, revision: Revision, keep_earlier: bool) -> float:
    pack = work.copy_pack(revision.old_pack)
    with warnings.catch_warnings(action="ignore"):  # which name the pages that have changed
        options = {"output": pack, "add": True, "keep_earlier": keep_earlier}
        seconds = time_call(index, revision.new_pdf, **options)
    require({each.name for each in Pack.open(pack).documents} == {revision.new_pdf.name}, "add")
    return seconds


def _export_svg(work: Workload, marks: Path) -> float:
    return time_call(lambda: save_svg(read_marks(marks), work.new_path("marks.svg")))


def _export_pdf(work: Workload, marks: Path, pdf: Path) -> float:
    output = work.new_path("marked.pdf")
    with warnings.catch_warnings(action="ignore"):  # a few quotes cross a gap in the words
        return time_call(lambda: require(save_pdf(read_marks(marks), pdf, output), "export"))


CASES: dict[str, Case] = {
    "index": lambda work: time_call(index, work.documents),
    "index fine": lambda work: time_call(index, work.fine_documents, detail="fine"),
    "index images": lambda work: time_call(index, work.scanned_pages),
    "index pictures": lambda work: time_call(index, work.pictures),
    "index forms": lambda work: time_call(index, work.forms),
    "index links": lambda work: time_call(index, work.links),
    "add": lambda work: time_call(index, work.extra_document, output=work.copy_pack(), add=True),
    "merge": lambda work: time_call(merge, [work.pack, work.extra_pack]),
    "remove": lambda work: time_call(remove, work.copy_pack(), FIRST),
    "title": lambda work: time_call(Pack.open(work.pack).set_title, FIRST, "A guide"),
    "edition pages": lambda work: _new_edition(work, work.book, keep_earlier=True),
    "edition hotspots": lambda work: _new_edition(work, work.revised_first, keep_earlier=False),
    "edition marks": lambda work: _export_pdf(
        work, work.highlights_file, work.revised_first.new_pdf
    ),
    "open": lambda work: time_call(Pack.open, work.pack),
    "info": lambda work: time_call(lambda pack: list(pack.documents), Pack.open(work.pack)),
    "find": lambda work: _find(work.prose_view),
    "find photo": lambda work: _find(work.photo_view),
    "find picture": lambda work: _find(work.picture_view),
    "find spread": lambda work: _find(work.spread_view),
    "find form": lambda work: _find(work.form_view),
    "find unknown": lambda work: _find(work.unknown_view),
    "words": _words,
    "pose": _pose,
    "flatten": _flatten,
    "hotspots": lambda work: time_call(Pack.open(work.pack).set_hotspots, work.hotspots_file),
    "hotspots list": lambda work: time_call(Pack.open(work.hotspots_pack).hotspots),
    "model": lambda work: time_call(Pack.open(work.pack).set_hotspots, work.model_hotspot_file),
    "tracking": lambda work: _play(work, work.prose_view, Tracker),
    "tracking picture": lambda work: _play(work, work.picture_view, Tracker),
    "tracking spread": lambda work: _play(work, work.spread_view, Tracker),
    "pen": lambda work: _play(work, work.pen_view, Pen),
    "import marks": lambda work: time_call(read_marks, work.marks_file),
    "export svg": lambda work: _export_svg(work, work.marks_file),
    "export pdf": lambda work: _export_pdf(work, work.marks_file, work.first_document),
    "export stroke": lambda work: _export_pdf(work, work.stroke_file, work.first_document),
}
