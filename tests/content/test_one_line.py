"""Empty names, full disks and absurd sizes end a command with one line, and change nothing."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from paragraph_py import index
from paragraph_py.errors import SourceError

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and memory caps")


def run(arguments, folder, **options):
    command = [sys.executable, "-m", "paragraph_py", *arguments.split()]
    done = subprocess.run(command, cwd=folder, stderr=subprocess.PIPE, text=True, **options)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2
    return line


@pytest.mark.parametrize(
    "arguments",
    [
        "index _ -o new.pack",
        "index guide.pdf -o _",
        "merge guide.pack _ -o new.pack",
        "remove _ guide.pdf",
        "info _",
        "check _",
        "find guide.pack _",
        "find guide.pack media/quay.png --draw _",
        "hotspots guide.pack --set _",
        "hotspots guide.pack --media=",
        "site guide.pack -o _",
        "site guide.pack -o new --wheel _",
        "demo -o _",
        "serve _",
        "qr https://example.org -o _",
        "export _ -o new.svg",
        "pen guide.pack _",
    ],
)
def test_an_empty_name_is_not_the_current_folder(paragraph, arguments):
    before = sorted(Path().rglob("*"))
    [line] = paragraph(*(word.strip("_") for word in arguments.split()), status=2).err.splitlines()
    assert "it is empty" in line
    assert sorted(Path().rglob("*")) == before


def test_nor_is_it_in_python(guide, monkeypatch):
    monkeypatch.chdir(guide)
    with pytest.raises(SourceError, match="empty"):
        index("")


@pytest.mark.parametrize("digits", [11, 400])
def test_an_endless_wait_is_refused(paragraph, digits):
    result = paragraph("index", "guide.pdf", "-o", "a", "--page-seconds", "9" * digits, status=2)
    [line] = result.err.splitlines()
    assert "--page-seconds" in line


def test_the_longest_wait_and_any_number_of_jobs_are_taken(paragraph):
    paragraph("index", "guide.pdf", "-o", "a", "--page-seconds", str(10**9), "--jobs", "9" * 30)
    assert Path("a").exists()


@linux
@pytest.mark.parametrize("arguments", ["hotspots guide.pack", "info guide.pack --json", "--help"])
def test_output_to_a_full_disk(guide, arguments):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with Path("/dev/full").open("w") as full:
        assert "No space left" in run(arguments, guide, stdout=full, env=buffered)


@linux
@pytest.mark.parametrize(
    ("item", "count", "cause"), [("[]", 11, "too many lists"), ('"ab"', 8, "not enough memory")]
)
def test_a_hotspot_file_that_would_fill_the_memory(guide, tmp_path, item, count, cause):
    import resource

    path = tmp_path / "spots.json"
    path.write_text(f"[{f'{item},' * count * 10**6}{item}]")
    line = run(
        f"hotspots guide.pack --set {path}",
        guide,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2),
    )
    assert cause in line
