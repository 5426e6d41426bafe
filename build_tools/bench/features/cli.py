"""The cases of the command line: whole commands, with Python's start."""

import subprocess
from pathlib import Path

from bench.features.cases import Case, require, require_first_page, timed
from bench.features.workload import FIRST, Workload
from bench.speed import PARAGRAPH, answers_of


def run(*arguments: str | Path) -> float:
    """Seconds."""

    def command() -> None:
        done = subprocess.run([*PARAGRAPH, *arguments], capture_output=True, text=True, check=False)
        require(done.returncode == 0, f"{arguments[0]} ({done.stderr.strip()})")

    return timed(command)


def _find(work: Workload, image: Path, *options: str) -> float:
    command = [*PARAGRAPH, "find", "--json", *options, str(work.pack), str(image)]
    return timed(lambda: require_first_page(answers_of(command)))


def _pdf(work: Workload, marks: Path) -> float:
    return run("export", marks, "--pdf", work.first, "-o", work.fresh("marked.pdf"))


CASES: dict[str, Case] = {
    "help": lambda work: run("--help"),
    "index": lambda work: run("index", *work.documents, "--jobs=1", "-o", work.fresh("a.pack")),
    "index links": lambda work: run("index", work.linked, "--jobs=1", "-o", work.fresh("a.pack")),
    "add": lambda work: run("index", work.extra, "--add", "--jobs=1", "-o", work.copy()),
    "merge": lambda work: run("merge", work.pack, work.extra_pack, "-o", work.fresh("a.pack")),
    "remove": lambda work: run("remove", work.copy(), FIRST),
    "check": lambda work: run("check", work.pack),
    "info": lambda work: run("info", work.pack),
    "find": lambda work: _find(work, work.shots[0]),
    "find photo": lambda work: _find(work, work.photo),
    "words": lambda work: _find(work, work.shots[0], "--text"),
    "hotspots": lambda work: run("hotspots", work.copy(), "--set", work.hotspot_file),
    "site": lambda work: run("site", work.pack, "-o", work.fresh("site")),
    "pen": lambda work: run("pen", work.fine_pack, work.recording, "-o", work.fresh("ink.svg")),
    "export svg": lambda work: run("export", work.marks, "-o", work.fresh("marks.svg")),
    "export pdf": lambda work: _pdf(work, work.marks),
    "export stroke": lambda work: _pdf(work, work.stroke),
}
