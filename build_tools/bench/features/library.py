"""The cases of the Python library."""

from collections.abc import Callable
from pathlib import Path

from bench.features.cases import Case, require, timed
from bench.features.workload import FIRST, FPS, Workload
from paragraph_py import Match, Pack, Pen, Tracker, index, merge, remove
from paragraph_py.features.lanes import Grey
from paragraph_py.marks.export import save_pdf, save_svg
from paragraph_py.marks.file import parse_marks
from paragraph_py.marks.mark import Mark
from paragraph_py.sources.images.source import read_photo


def greys(paths: list[Path]) -> list[Grey]:
    return [read_photo(path, colour=False) for path in paths]


def _require_first_page(matches: list[Match]) -> None:
    require([(match.document, match.page) for match in matches[:1]] == [(FIRST, 1)], "find")


def _find(work: Workload, images: list[Path]) -> float:
    pack, frames = Pack.open(work.pack), greys(images)
    _require_first_page(pack.find(frames[0]))  # which also checks the pack's blocks
    return sum(timed(pack.find, frame) for frame in frames) / len(frames)


def _words(work: Workload) -> float:
    match = Pack.open(work.pack).find(work.shots[0])[0]
    return timed(lambda: require(match.words, "words"))


def _play(update: Callable[..., list[Match]], frames: list[Grey]) -> None:
    answers = [update(frame, time=number / FPS) for number, frame in enumerate(frames)]
    _require_first_page(answers[-1])


def _read(path: Path) -> list[Mark]:
    return parse_marks(path.read_bytes(), path.name)


def _svg(work: Workload, marks: Path) -> float:
    return timed(lambda: save_svg(_read(marks), work.fresh("marks.svg")))


def _pdf(work: Workload, marks: Path) -> float:
    return timed(lambda pdf: save_pdf(_read(marks), pdf, work.fresh("marked.pdf")), work.first)


CASES: dict[str, Case] = {
    "index": lambda work: timed(index, work.documents),
    "index links": lambda work: timed(index, work.linked),
    "add": lambda work: timed(index, work.extra, output=work.copy(), add=True),
    "merge": lambda work: timed(merge, [work.pack, work.extra_pack]),
    "remove": lambda work: timed(remove, work.copy(), FIRST),
    "open": lambda work: timed(Pack.open, work.pack),
    "info": lambda work: timed(lambda pack: list(pack.documents), Pack.open(work.pack)),
    "find": lambda work: _find(work, work.shots),
    "find photo": lambda work: _find(work, [work.photo]),
    "words": _words,
    "hotspots": lambda work: timed(Pack.open(work.pack).set_hotspots, work.hotspot_file),
    "tracking": lambda work: timed(_play, Tracker(Pack.open(work.pack)).update, work.clip),
    "pen": lambda work: timed(_play, Pen(Pack.open(work.fine_pack)).update, work.writing),
    "export svg": lambda work: _svg(work, work.marks),
    "export pdf": lambda work: _pdf(work, work.marks),
    "export stroke": lambda work: _pdf(work, work.stroke),
}
