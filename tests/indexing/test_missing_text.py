"""Pages with no usable text are reported, with the remedy."""

import json

import pymupdf
import pytest

from paragraph_py.studio import packs
from paragraph_py.studio.inputs import describe_pdf, index_pdf_page
from support import layouts
from support.pdfs import write_pdf
from support.typesetting import lines, show, write

LINES = [
    "The ferry leaves the old harbour at nine unless the tide is low",
    "and then it waits by a buoy until there is water over the bar",
    "so that nobody who has come from the station need be left",
    "standing on the quay in the rain with a bicycle and two dogs",
]


@pytest.fixture
def mixed(tmp_path):
    """A PDF of prose, its stamped scan, that turned, a junk font, a blank page and pictures."""
    plain = write_pdf(
        tmp_path / "plain.pdf", [layouts.prose(1), layouts.blank, layouts.pictures(4)]
    )
    private = {chr(code): chr(0xE000 + code) for code in range(33, 127)}
    junk = write(tmp_path, lines(*LINES, name="G") + show("4", y=40), private)
    with pymupdf.open(plain) as pdf, pymupdf.open(junk) as other:
        picture = pdf[0].get_pixmap(dpi=120, colorspace="gray")
        for place, turn in ((1, 0), (2, 90)):
            page = pdf.new_page(place)
            page.insert_image(page.rect, pixmap=picture)
            page.insert_text((40, 30), "Received")
            page.set_rotation(turn)
        pdf.insert_pdf(other, start_at=3)
        pdf.save(tmp_path / "mixed.pdf")
    return tmp_path / "mixed.pdf"


def test_index_and_check_name_the_pages_and_the_remedy(tmp_path, mixed, run):
    pack = tmp_path / "mixed.pack"
    notice = run("index", mixed, "-o", pack).err.splitlines()[0]
    assert notice.startswith("paragraph: mixed.pdf: there is no usable text on pages 2, 3, 4, as")
    assert "OCRmyPDF" in notice
    findings = json.loads(run("check", pack, "--json").out)["no_text"]
    assert [(each["page"], each["problem"]) for each in findings] == [
        (n, "no_text") for n in (2, 3, 4)
    ]
    assert "OCRmyPDF" in run("check", pack).out
    assert "usable" not in run("index", mixed, "-o", pack, "--no-text").err


def test_the_studio_reports_pages_without_text_too(tmp_path, mixed):
    job = {"name": mixed.name, "sha256": "", "text": True, "disclosed": False}
    record = describe_pdf(str(mixed), None, job)
    batches = [index_pdf_page(str(mixed), None, n, "standard", True) for n in range(6)]
    result = packs.make_part(record, batches, "standard")
    assert "no usable text on pages 2, 3, 4, as" in result["warning"]
    (path := tmp_path / "part.pack").write_bytes(result["part"])
    without_text = [each for each in packs.list_findings(str(path)) if each["problem"] == "no_text"]
    assert [(each["page"], "OCRmyPDF" in each["remedy"]) for each in without_text] == [
        (n, True) for n in (2, 3, 4)
    ]
