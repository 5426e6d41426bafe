import pytest

from paragraph_py import index
from support.layouts import blank, prose
from support.pdfs import write_pdf


@pytest.fixture(scope="session")
def book(tmp_path_factory):
    """Pages 2 and 4 have no twin, page 3 is blank, and pages 1 and 5 are the same."""
    pages = [prose(1), prose(2), blank, prose(4), prose(1)]
    return write_pdf(tmp_path_factory.mktemp("reference") / "book.pdf", pages)


@pytest.fixture(scope="session")
def srif_pack(book):
    path = book.with_name("srif.pack")
    index(book, method="srif-6-5").save(path)
    return path
