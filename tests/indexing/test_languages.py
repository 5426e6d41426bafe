"""Each document's language comes from its PDF, or from the publisher."""

import json

import pymupdf
import pytest

from paragraph_py import Pack, index, merge
from paragraph_py.cli.main import main
from paragraph_py.language_tags import usable_language_tag
from support import layouts
from support.pdfs import write_pdf


def write_pdf_in_language(path, language, seeds=(1,)):
    with pymupdf.open(write_pdf(path, [layouts.prose(seed) for seed in seeds])) as pdf:
        pdf.xref_set_key(pdf.pdf_catalog(), "Lang", pymupdf.get_pdf_str(language))
        pdf.saveIncr()
    return path


def languages(pack):
    return {document.name: document.language for document in pack.documents}


def test_as_much_of_a_files_tag_is_kept_as_can_be_used():
    kept = {"DE_ch": "de-CH", "de-CH-1996": "de-CH", "zh-hant-tw": "zh-Hant-TW", "es-419": "es-419"}
    unusable = ["", "x-none", "und", "English", "<b>", "dé", "a" * 1000, None, 7]
    assert {tag: usable_language_tag(tag) for tag in kept} == kept
    assert {usable_language_tag(tag) for tag in unusable} == {""}


def test_the_publishers_language_overrides_the_pdfs_and_stays_with_its_document(tmp_path, capsys):
    guide, pack = write_pdf_in_language(tmp_path / "guide.pdf", "en-us"), tmp_path / "all.pack"
    notes = write_pdf_in_language(tmp_path / "notes.pdf", "x" * 300, [2])

    def run(*arguments):
        assert main(["index", *map(str, arguments), "-o", str(pack), "--jobs", "1"]) == 0
        return languages(Pack.open(pack))

    assert run(guide, notes) == {"guide.pdf": "en-US", "notes.pdf": ""}
    assert run(guide, "--add", "--language", "DE") == {"guide.pdf": "de", "notes.pdf": ""}
    assert run(guide, "--add", "--language", "de")["guide.pdf"] == "de"
    assert "1 unchanged" in capsys.readouterr().err

    write_pdf_in_language(guide, "fr", [1, 3])
    assert run(guide, "--add")["guide.pdf"] == "de"
    assert languages(merge([index(guide), pack])) == {"guide.pdf": "de", "notes.pdf": ""}
    assert main(["info", str(pack), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["documents"][0]["language"] == "de"

    opened = Pack.open(pack)
    opened.set_language("guide.pdf", "")
    assert languages(opened)["guide.pdf"] == "fr"


@pytest.mark.parametrize("language", ["German", "de;"])
def test_a_bad_language_is_refused(tmp_path, capsys, language):
    guide, pack = write_pdf_in_language(tmp_path / "guide.pdf", "en"), tmp_path / "guide.pack"
    assert main(["index", str(guide), "-o", str(pack), "--language", language]) == 2
    assert "is not a language's code" in capsys.readouterr().err
    assert not pack.exists()
