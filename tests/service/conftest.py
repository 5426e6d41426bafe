import pytest
from PIL import Image

from paragraph_py.browser.query import queries
from support import layouts
from support.camera import Shot
from support.pdfs import Publication
from support.serving import search_server

SITE = "https://reader.example"


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Three pages of prose, the second with a picture on it, and three letters that look alike."""
    folder = tmp_path_factory.mktemp("library")
    pages = [*map(layouts.prose, range(3)), *map(layouts.with_boilerplate, range(3, 6))]
    book = Publication.of(folder, pages, detail="compact")
    Image.new("RGB", (16, 10), "purple").save(folder / "picture.png")
    action = {"kind": "image", "src": "picture.png"}
    hotspot = {"document": "book.pdf", "page": 2, "rect": [60, 90, 200, 120], "actions": [action]}
    book.pack.set_hotspots({"hotspots": [{**hotspot, "title": "Purple"}]}, folder=folder)
    book.pack.save(folder / "book.pack")
    return book


@pytest.fixture(scope="session")
def pack_path(library):
    return library.path.with_suffix(".pack")


@pytest.fixture(scope="session")
def photo(library):
    """A photograph of page 2."""
    return Shot(library.sheet(2)).image()


@pytest.fixture(scope="session")
def query(photo):
    return next(queries(photo))


@pytest.fixture(scope="session")
def server(pack_path):
    with search_server(pack_path, "--allow-origin", SITE) as running:
        yield running
