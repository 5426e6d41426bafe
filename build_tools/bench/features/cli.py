"""The cases of the command line. Each times a whole command, with Python's start."""

from contextlib import ExitStack
from pathlib import Path

from bench.commands import PARAGRAPH, read_json_lines, run_paragraph
from bench.features.cases import Case, require_pages, time_call
from bench.features.workload import FIRST, Revision, View, Workload
from bench.serving import run_server


def _run(*arguments: str | Path) -> float:
    return time_call(run_paragraph, *arguments)


def _index(work: Workload, *arguments: str | Path) -> float:
    return _run("index", *arguments, "--jobs=1", "-o", work.new_path("a.pack"))


def _add(pack: Path, *arguments: str | Path) -> float:
    return _run("index", *arguments, "--add", "--jobs=1", "-o", pack)


def _new_edition(work: Workload, revision: Revision, *options: str) -> float:
    return _add(work.copy_pack(revision.old_pack), revision.new_pdf, *options)


def _find(view: View, *options: str | Path) -> float:
    command = [*PARAGRAPH, "find", "--json", *options, view.pack, view.frames[0]]
    return time_call(lambda: require_pages(view, read_json_lines(command)[0]["matches"]))


def _site(work: Workload, *options: str) -> float:
    return _run("site", work.pack, *options, "-o", work.new_path("site"))


def _serve(work: Workload) -> float:
    """Time `serve` until it prints its address."""
    with ExitStack() as stack:
        return time_call(stack.enter_context, run_server(work.pack))


def _export_pdf(work: Workload, marks: Path, pdf: Path) -> float:
    return _run("export", marks, "--pdf", pdf, "-o", work.new_path("marked.pdf"))


CASES: dict[str, Case] = {
    "help": lambda work: _run("--help"),
    "index": lambda work: _index(work, *work.documents),
    "index fine": lambda work: _index(work, *work.fine_documents, "--detail=fine"),
    "index images": lambda work: _index(work, *work.scanned_pages),
    "index pictures": lambda work: _index(work, work.pictures),
    "index forms": lambda work: _index(work, work.forms),
    "index links": lambda work: _index(work, work.links),
    "add": lambda work: _add(work.copy_pack(), work.extra_document),
    "merge": lambda work: _run("merge", work.pack, work.extra_pack, "-o", work.new_path("a.pack")),
    "remove": lambda work: _run("remove", work.copy_pack(), FIRST),
    "title": lambda work: _run("title", work.copy_pack(), FIRST, "A guide"),
    "edition pages": lambda work: _new_edition(work, work.book, "--keep-earlier"),
    "edition hotspots": lambda work: _new_edition(work, work.revised_first),
    "edition marks": lambda work: _export_pdf(
        work, work.highlights_file, work.revised_first.new_pdf
    ),
    "check": lambda work: _run("check", work.pack),
    "check forms": lambda work: _run("check", work.forms_pack),
    "info": lambda work: _run("info", work.pack),
    "find": lambda work: _find(work.prose_view),
    "find photo": lambda work: _find(work.photo_view),
    "find picture": lambda work: _find(work.picture_view),
    "find spread": lambda work: _find(work.spread_view),
    "find form": lambda work: _find(work.form_view),
    "find unknown": lambda work: _find(work.unknown_view),
    "words": lambda work: _find(work.prose_view, "--text"),
    "flatten": lambda work: _find(work.photo_view, "--flatten", work.new_path("scans")),
    "hotspots": lambda work: _run("hotspots", work.copy_pack(), "--set", work.hotspots_file),
    "hotspots list": lambda work: _run("hotspots", work.hotspots_pack),
    "model": lambda work: _run("hotspots", work.copy_pack(), "--set", work.model_hotspot_file),
    "site": _site,
    "site settings": lambda work: _site(
        work, *(f"--{name}={value}" for name, value in work.site_settings.items())
    ),
    "site originals": lambda work: _site(work, *(f"--originals={pdf}" for pdf in work.documents)),
    "site strings": lambda work: _run("strings", "de"),
    "site qr": lambda work: _run("qr", "https://example.org/", "-o", work.new_path("qr.png")),
    "site serve": _serve,
    "pen": lambda work: _run(
        "pen", work.pen_view.pack, work.pen_recording, "-o", work.new_path("ink.svg")
    ),
    "export svg": lambda work: _run("export", work.marks_file, "-o", work.new_path("marks.svg")),
    "export pdf": lambda work: _export_pdf(work, work.marks_file, work.first_document),
    "export stroke": lambda work: _export_pdf(work, work.stroke_file, work.first_document),
}
