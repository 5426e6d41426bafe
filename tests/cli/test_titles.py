"""Titles that a publisher gives to documents."""

from paragraph_py import Pack
from paragraph_py.content.publishing import published_store
from support import layouts
from support.pdfs import write_pdf

TITLE = "Notes on guide.pdf"  # a file's own title would be taken for a program's leftover


def titles(path):
    return [document.title for document in Pack.open(path).documents]


def test_a_given_title_outlasts_new_editions_until_it_is_cleared(paragraph, tmp_path):
    def new_edition(last, *options):
        write_pdf(
            tmp_path / "guide.pdf", [*map(layouts.prose, (1, 2, last))], title=f"Draft {last}"
        )
        paragraph("index", "guide.pdf", "-o", "guide.pack", "--jobs", "1", *options)

    paragraph("title", "guide.pack", "guide.pdf", TITLE)
    assert Pack.open("guide.pack").find("2.jpg")[0].title == TITLE
    new_edition(4)
    assert titles("guide.pack") == [TITLE]
    new_edition(5, "--add", "--keep-earlier")
    paragraph("merge", "guide.pack", "-o", "all.pack")
    assert titles("all.pack") == [TITLE, TITLE]

    for_readers = published_store(Pack.open("guide.pack").store).documents
    assert [document.title for document in for_readers] == [TITLE, TITLE]
    assert "Draft" not in repr(for_readers)

    paragraph("title", "guide.pack", "guide.pdf", "")
    assert titles("guide.pack") == ["Draft 5", "Draft 5"]


def test_a_title_for_no_document_or_one_too_long_changes_nothing(paragraph):
    assert "has no document" in paragraph("title", "guide.pack", "x.pdf", "A", status=2).err[0]
    assert "shorten" in paragraph("title", "guide.pack", "guide.pdf", "A" * 201, status=2).err[0]
    assert titles("guide.pack") == ["A guide"]
