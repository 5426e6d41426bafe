"""Bad input is exit 2 and one line that names the file, the cause and the remedy."""

import json
from pathlib import Path

import pytest
from PIL import Image

from support import layouts
from support.pdfs import write_pdf


def first_half(source):
    data = Path(source).read_bytes()
    return data[: len(data) // 2]


def with_one_bit_flipped(source):
    data = bytearray(Path(source).read_bytes())
    data[len(data) // 2] ^= 1
    return data


def cut_png(path):
    Image.open("2.jpg").save(path, "PNG")
    path.write_bytes(first_half(path))


MAKERS = {
    "missing": lambda path: None,
    "empty": Path.touch,
    "text": lambda path: path.write_text("Dear reader,\n"),
    "folder": Path.mkdir,
    "looping link": lambda path: path.symlink_to(path),
    "cut PDF": lambda path: path.write_bytes(first_half("guide.pdf")),
    "locked PDF": lambda path: write_pdf(path, [layouts.blank], encrypt="secret"),
    "cut JPEG": lambda path: path.write_bytes(first_half("2.jpg")),
    "cut PNG": cut_png,
    "cut pack": lambda path: path.write_bytes(first_half("guide.pack")),
    "flipped pack": lambda path: path.write_bytes(with_one_bit_flipped("guide.pack")),
}


@pytest.fixture(params=MAKERS)
def bad(request, paragraph):
    MAKERS[request.param](Path("bad file"))
    return "bad file"


def snapshot_files():
    return {
        path: path.read_bytes()
        for path in Path().rglob("*")
        if path.is_file() and path.suffix != ".work"
    }


def run_refused(paragraph, *args):
    """Run a command that must fail and change no file, and return its one line of error."""
    before = snapshot_files()
    result = paragraph(*args, status=2)
    assert snapshot_files() == before
    assert result.out == []
    (line,) = result.err
    assert "; " in line
    return line


def test_index_names_the_bad_file_and_keeps_the_old_pack(paragraph, bad):
    line = run_refused(paragraph, "index", "guide.pdf", bad, "-o", "guide.pack", "--jobs", "2")
    assert line.startswith(f"paragraph: {bad}: ")


@pytest.mark.parametrize("command", [["info"], ["check"], ["check", "--json"], ["find", "2.jpg"]])
def test_a_bad_pack_is_named_by_each_command(paragraph, bad, command):
    assert run_refused(paragraph, command[0], bad, *command[1:]).startswith(f"paragraph: {bad}: ")


def test_a_bad_image_does_not_stop_the_others(paragraph, bad):
    result = paragraph("find", "guide.pack", bad, "2.jpg", "--json", status=2)
    assert [line.startswith(f"paragraph: {bad}: ") for line in result.err] == [True]
    assert [json.loads(line)["image"] for line in result.out] == ["2.jpg"]


def test_a_locked_pdf_is_not_called_damaged(paragraph):
    MAKERS["locked PDF"]("locked.pdf")
    assert "password" in run_refused(paragraph, "index", "locked.pdf", "-o", "a.pack")


@pytest.mark.parametrize("output", ["guide.pdf", "2.jpg", "no/such.pack", ".", "2.jpg/a.pack"])
def test_index_writes_over_nothing_but_a_pack(paragraph, output):
    assert f" {Path(output)}: " in run_refused(paragraph, "index", "guide.pdf", "-o", output)


def test_draw_refuses_a_file_as_its_folder(paragraph):
    (line,) = paragraph("find", "guide.pack", "2.jpg", "--draw", "3.jpg", status=2).err
    assert line.startswith("paragraph: 3.jpg: cannot be written")


@pytest.mark.parametrize(
    "args",
    [
        "",
        "scan",
        "find guide.pack",
        "index guide.pdf",
        "index guide.pdf -o a.pack --jobs 0",
        "index guide.pdf -o a.pack --detail high",
    ],
)
def test_wrong_arguments_point_to_the_help(paragraph, args):
    assert "--help" in run_refused(paragraph, *args.split())
