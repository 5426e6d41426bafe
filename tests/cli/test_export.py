"""`paragraph export`."""

from pathlib import Path

import pymupdf
import pytest

from support.marking import entry, marks_file
from support.sheets import A4


@pytest.fixture(autouse=True)
def marks_json(paragraph):
    marks = [entry(size=A4, page=2), entry("note", size=A4, text="Hm"), entry(document="a\x1b.pdf")]
    Path("marks.json").write_bytes(marks_file(*marks))


def test_one_run_writes_both_an_svg_and_a_pdf(paragraph):
    result = paragraph("export", "marks.json", "--pdf", "guide.pdf", "-o", "b.PDF", "-o", "a.svg")
    assert result.err == [
        "a.svg: 3 marks on 3 pages.",
        "b.PDF: 2 marks on 2 pages; left out 1 mark made on other documents or editions.",
    ]
    with pymupdf.open("b.PDF") as pdf:
        assert [[each.type[1] for each in page.annots()] for page in pdf][:3] == [
            ["Text"],
            ["Ink"],
            [],
        ]
    paragraph("export", "marks.json", "--document", "guide.pdf", "-o", "a.svg")
    assert Path("a.svg").read_text("utf-8").count("<g class") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("marks.json --pdf guide.pdf -o ./guide.pdf", "would overwrite guide.pdf"),
        ("marks.json -o marks.json", "would overwrite marks.json"),
        ("marks.json -o guide.pdf", "name it with --pdf"),
        ("marks.json -o a.png", "end it in .svg, .pdf or .json"),
        ("marks.json -o a.svg --pdf guide.pdf", "name its copy with -o"),
        ("marks.json -o none/a.svg", "cannot be written"),
        ("marks.json -o a.svg --document b.pdf", r"there are marks on a\x1b.pdf, guide.pdf"),
        ("marks.json -o a.pdf --pdf none.pdf", "none.pdf: cannot be read"),
        ("none.json -o a.svg", "none.json: cannot be read"),
        ("guide.pack -o a.svg", "guide.pack: not"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(paragraph, arguments, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    [line] = paragraph("export", *arguments.split(), status=2).err
    assert cause in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
