"""Empty names, full disks and absurd sizes give one line of error, and change no file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from paragraph_py import index
from paragraph_py.errors import SourceError

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and memory caps")


def error_line(arguments, folder, **options):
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


def test_an_empty_name_is_refused_in_python_too(guide, monkeypatch):
    monkeypatch.chdir(guide)
    with pytest.raises(SourceError, match="empty"):
        index("")


@pytest.mark.parametrize("digits", [11, 400])
def test_an_absurd_page_timeout_is_refused(paragraph, digits):
    result = paragraph("index", "guide.pdf", "-o", "a", "--page-seconds", "9" * digits, status=2)
    [line] = result.err.splitlines()
    assert "--page-seconds" in line


def test_the_longest_timeout_and_any_number_of_jobs_are_accepted(paragraph):
    paragraph("index", "guide.pdf", "-o", "a", "--page-seconds", str(10**9), "--jobs", "9" * 30)
    assert Path("a").exists()


@linux_only
@pytest.mark.parametrize("arguments", ["hotspots guide.pack", "info guide.pack --json", "--help"])
def test_a_full_disk_is_reported(guide, arguments):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with Path("/dev/full").open("w") as full:
        assert "No space left" in error_line(arguments, guide, stdout=full, env=buffered)


@linux_only
@pytest.mark.parametrize(
    ("item", "count", "cause"), [("[]", 11, "too many lists"), ('"ab"', 8, "not enough memory")]
)
def test_a_hotspot_file_that_would_exhaust_memory_is_refused(guide, tmp_path, item, count, cause):
    import resource

    path = tmp_path / "spots.json"
    path.write_text(f"[{f'{item},' * count * 10**6}{item}]")
    line = error_line(
        f"hotspots guide.pack --set {path}",
        guide,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (400 << 20,) * 2),
    )
    assert cause in line
