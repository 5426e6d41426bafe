"""The cases of the JavaScript API, in Chromium. Times include the trip to the worker and back."""

import base64
import json
from functools import cache
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from bench.features import reader
from bench.features.cases import Case, require, require_pages
from bench.features.chromium import blank_page, site_url, time_document_worker
from bench.features.server import server_port
from bench.features.workload import FPS, View, Workload
from paragraph_py import Pack, index

SCANS = 5  # in a PDF, at the usual size
PEN = {"tip": [0.5, 0.5], "contact": None, "down": True, "calibrate": False}

OPEN_ENGINE = """async () => {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  window.toBlob = (text) => new Blob([bytes(text)]);
  const start = performance.now();
  window.engine = await (await import("./paragraph.js")).openEngine();
  return performance.now() - start;
}"""
FIND = """async ([images, order, options, fps]) => {
  const blobs = images.map(toBlob), results = [];
  window.clock = (window.clock ?? 0) + 60; // long enough for the last clip's page to be dropped
  for (const index of order) {
    const bitmap = await createImageBitmap(blobs[index]);
    const start = performance.now();
    const { matches } = await engine.find(bitmap, { ...options, time: (clock += 1 / fps) });
    const ms = performance.now() - start;
    results.push({ ms, matches: matches.map(({ document, page }) => ({ document, page })) });
    window.match = matches[0];
    bitmap.close();
  }
  return results;
}"""
# Runs the first statement untimed, and returns the second one's time and whether it gave anything.
TIME_STATEMENT = """async (argument) => {
  %s;
  const start = performance.now();
  const result = await (%s);
  return [performance.now() - start, Boolean(result)];
}"""


@cache
def _open_engine(work: Workload, site: str) -> tuple[Page, float]:
    """Return a page whose engine is open, and the seconds that opening it took."""
    page = blank_page(work, site)
    return page, page.evaluate(OPEN_ENGINE) / 1000


def _base64(path: Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()


def _find_all(work: Workload, site: str, view: View, frames: list[Path], **options: Any) -> float:
    """Return the seconds that all of the frames take. The page keeps the last `match`."""
    distinct = sorted(set(frames))
    arguments = [[*map(_base64, distinct)], [*map(distinct.index, frames)], options, FPS]
    results = _open_engine(work, site)[0].evaluate(FIND, arguments)
    require_pages(view, results[-1 if options else 0]["matches"])
    return sum(result["ms"] for result in results) / 1000


def _find(work: Workload, view: View) -> float:
    site = site_url(work, view.pack)
    _find_all(work, site, view, view.stills)  # WebAssembly is compiled again once it is hot
    return _find_all(work, site, view, view.stills) / len(view.stills)


def _play(work: Workload, view: View, **options: Any) -> float:
    return _find_all(work, site_url(work, view.pack), view, work.clip(view), live=True, **options)


@cache
def _search(work: Workload, view: View) -> float:
    """Time the first photo of a page, whose points go to the server and whose excerpt returns."""
    site = f"http://127.0.0.1:{server_port(work, view.pack)}/"
    return _find_all(work, site, view, view.frames[:1])


def _time_after_match(
    work: Workload, view: View, statement: str, setup: str = "", argument: Any = None
) -> float:
    """Time a JavaScript expression, in a page whose `match` is that of the view's first frame."""
    _find_all(work, site := site_url(work, view.pack), view, view.frames[:1])
    page, _ = _open_engine(work, site)
    ms, has_result = page.evaluate(TIME_STATEMENT % (setup, statement), argument)
    require(has_result, statement)
    return ms / 1000


def _words(work: Workload) -> float:
    statement = "engine.call('pageContent', match).then(({ words }) => words.length)"
    return _time_after_match(work, work.prose_view, statement)


def _flatten(work: Workload) -> float:
    setup = "const bitmap = await createImageBitmap(toBlob(argument))"
    statement = "engine.call('flattenPages', bitmap).then((scans) => scans.length)"
    view = work.photo_view
    return _time_after_match(work, view, statement, setup, _base64(view.frames[0]))


def _scans_to_pdf(work: Workload) -> float:
    setup = f"""const bitmap = await createImageBitmap(toBlob(argument));
      const [scan] = await engine.call("flattenPages", bitmap);
      const scans = Array({SCANS * work.scale}).fill(scan)"""
    statement = "engine.call('scansToPdf', 'Scans', scans)"
    view = work.prose_view
    return _time_after_match(work, view, statement, setup, _base64(view.frames[0]))


def _model(work: Workload) -> float:
    """Time the download of a model, and the check that comes before it is shown."""
    (action,) = (
        each["actions"][0]
        for each in Pack.open(work.model_pack).hotspots()["hotspots"]
        if each["actions"][0]["kind"] == "model"
    )
    view = View(work.model_pack, work.prose_view.frames, work.prose_view.pages)
    return _time_after_match(work, view, "engine.call('media', match, argument)", "", action["src"])


@cache
def _map_marks(work: Workload) -> float:
    """Time the first sight of a page whose marks were made in the edition before."""
    pdf, pack = work.revised_first.new_pdf, work.new_path("revised.pack")
    index(pdf).save(pack)
    setup = """const { marksOnPage } = await load("marks/placement.js");
      await (await load("marks/store.js")).putMarks(...argument);
      await (await load("engine/client.js")).engine.ready()"""
    statement = "marksOnPage(match).then((marks) => marks.length)"
    view = View(pack, work.prose_view.frames, {(pdf.name, 2)})
    marks = json.loads(work.highlights_file.read_bytes())["marks"]
    return _time_after_match(work, view, statement, setup, marks)


def _export_pdf(work: Workload, marks: Path) -> float:
    return time_document_worker(work, "marks.worker_api:pdf", marks, work.first_document, "", "")


CASES: dict[str, Case] = reader.CASES | {
    "edition marks": _map_marks,
    "open": lambda work: _open_engine(work, site_url(work, work.pack))[1],
    "find": lambda work: _find(work, work.prose_view),
    "find photo": lambda work: _find(work, work.photo_view),
    "find picture": lambda work: _find(work, work.picture_view),
    "find spread": lambda work: _find(work, work.spread_view),
    "find form": lambda work: _find(work, work.form_view),
    "find unknown": lambda work: _find(work, work.unknown_view),
    "words": _words,
    "pose": lambda work: _play(work, work.prose_view, pose=True),
    "flatten": _flatten,
    "flatten pdf": _scans_to_pdf,
    "model": _model,
    "tracking": lambda work: _play(work, work.prose_view),
    "tracking picture": lambda work: _play(work, work.picture_view),
    "tracking spread": lambda work: _play(work, work.spread_view),
    "pen": lambda work: _play(work, work.pen_view, pen=PEN),
    "export svg": lambda work: time_document_worker(work, "marks.worker_api:svg", work.marks_file),
    "export pdf": lambda work: _export_pdf(work, work.marks_file),
    "export stroke": lambda work: _export_pdf(work, work.stroke_file),
    "search": lambda work: _search(work, work.prose_view),
    "search picture": lambda work: _search(work, work.picture_view),
}
