"""The cases of the JavaScript API, in Chromium. Times include the trip to the worker and back."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from bench.features.cases import Case, require, require_first_page
from bench.features.chromium import site_of, url_of, visit
from bench.features.server import port_of
from bench.features.workload import FPS, Workload

OPEN = """async () => {
  const start = performance.now();
  window.engine = await (await import("./paragraph.js")).openEngine();
  return performance.now() - start;
}"""
FIND = """async ([images, order, options, fps]) => {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const blobs = images.map((text) => new Blob([bytes(text)]));
  const answers = [], named = ({ document, page }) => ({ document, page });
  window.clock = (window.clock ?? 0) + 60; // long enough for the last clip's page to be dropped
  for (const place of order) {
    const bitmap = await createImageBitmap(blobs[place]);
    const start = performance.now();
    const { matches } = await engine.find(bitmap, { ...options, time: (clock += 1 / fps) });
    answers.push({ ms: performance.now() - start, matches: matches.map(named) });
    window.match = matches[0];
    bitmap.close();
  }
  return answers;
}"""
WORDS = """async () => {
  const start = performance.now();
  const { words } = await engine.call("content", match);
  return [performance.now() - start, words.length];
}"""
IN_DOCUMENT_WORKER = """async ([target, values, urls]) => {
  const { DocumentWorker, PythonFile } = await load("documents/client.js");
  window.documentWorker ??= new DocumentWorker();
  await documentWorker.ready();
  for (const [place, url, isPath] of urls) {
    const blob = await (await fetch(url)).blob();
    values[place] = isPath
      ? new PythonFile(url, url.split("/").pop(), () => blob)
      : new Uint8Array(await blob.arrayBuffer());
  }
  const start = performance.now();
  await documentWorker.run(target, values);
  return performance.now() - start;
}"""
PEN = {"tip": [0.5, 0.5], "contact": None, "down": True, "calibrate": False}


@cache
def _page(work: Workload, site: str) -> Page:
    # Any page of the site's origin will do; the app's own would start a second job.
    return visit(work, f"{site}site.json")


@cache
def _engine(work: Workload, site: str) -> tuple[Page, float]:
    """A page whose engine is open, and the seconds that this took."""
    page = _page(work, site)
    return page, page.evaluate(OPEN) / 1000


def _find(work: Workload, site: str, images: list[Path], **options: Any) -> float:
    """Seconds for all of the images."""
    distinct = sorted(set(images))
    texts = [base64.b64encode(image.read_bytes()).decode() for image in distinct]
    order = [distinct.index(image) for image in images]
    answers = _engine(work, site)[0].evaluate(FIND, [texts, order, options, FPS])
    require_first_page(answers[-1:] if options else answers)
    return sum(answer["ms"] for answer in answers) / 1000


def _still(work: Workload, images: list[Path]) -> float:
    site = site_of(work, work.pack)
    _find(work, site, images)  # WebAssembly is compiled again once it is hot
    return _find(work, site, images) / len(images)


@cache
def _search(work: Workload) -> float:
    """The first picture of a page: its points go out, and its excerpt comes back."""
    return _find(work, f"http://127.0.0.1:{port_of(work)}/", work.shots[:1])


def _words(work: Workload) -> float:
    _find(work, site := site_of(work, work.pack), work.shots[:1])
    ms, words = _engine(work, site)[0].evaluate(WORDS)
    require(words, "words")
    return ms / 1000


def in_document_worker(work: Workload, target: str, *values: Any) -> float:
    """Seconds for a call of the second Python. A JSON file goes as bytes, another as its path."""
    files = [(place, each) for place, each in enumerate(values) if isinstance(each, Path)]
    urls = [(place, url_of(work, path), path.suffix != ".json") for place, path in files]
    plain = [None if isinstance(each, Path) else each for each in values]
    page = _page(work, site_of(work, work.pack))
    return page.evaluate(IN_DOCUMENT_WORKER, [f"paragraph_py.{target}", plain, urls]) / 1000


def _pdf(work: Workload, marks: Path) -> float:
    return in_document_worker(work, "marks.worker_api:pdf", marks, work.first, "", "")


CASES: dict[str, Case] = {
    "open": lambda work: _engine(work, site_of(work, work.pack))[1],
    "find": lambda work: _still(work, work.shots),
    "find photo": lambda work: _still(work, [work.photo]),
    "words": _words,
    "tracking": lambda work: _find(work, site_of(work, work.pack), work.clip_files, live=True),
    "pen": lambda work: _find(
        work, site_of(work, work.fine_pack), work.writing_files, live=True, pen=PEN
    ),
    "export svg": lambda work: in_document_worker(work, "marks.worker_api:svg", work.marks),
    "export pdf": lambda work: _pdf(work, work.marks),
    "export stroke": lambda work: _pdf(work, work.stroke),
    "search": _search,
}
