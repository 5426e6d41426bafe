"""The source files, folders and functions that the manual names must exist."""

import re
from functools import cache
from pkgutil import resolve_name

import pytest

from support.manual import PAGES, ROOT, prose

SOURCE_FOLDERS = (".ci", ".github", "build_tools", "paragraph_py", "static", "tests", "web")
GENERATED = {"__pycache__", "node_modules"}
# Elsewhere, a folder or a data file is usually the user's own, so only code is checked.
DEVELOPER_PAGES = ("docs/architecture.md", "docs/development.md")
CODE_FILE = re.compile(r"`([\w./-]*\w\.(?:py|jsx?|[mc]js|ts|css|toml|yml))`")
ANY_PATH = re.compile(r"`([\w.-]+/[\w./-]*)`")
NAME_IN_FILE = re.compile(r"`([\w.#]+)`\s+in\s+`([\w./-]+\.\w+)`")  # `Stage.draw` in `stage.js`


@cache
def source_paths():
    """Return the path of every source file and folder, from the root of the project."""
    paths = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")]
    relative = (path.relative_to(ROOT) for path in [*paths, *ROOT.iterdir()])
    return [path for path in relative if GENERATED.isdisjoint(path.parts)]


@cache
def find_paths(ending):
    """Return the source paths that end with these folders and this name."""
    parts = tuple(ending.strip("/").split("/"))
    return [ROOT / path for path in source_paths() if path.parts[-len(parts) :] == parts]


def defines(path, dotted_name):
    """Return whether a Python or JavaScript file defines each part of a name like `Stage.draw`."""
    source = path.read_text("utf-8")
    keywords = r"(?:def|class|function|const|type|@typedef \{.*\}) "
    return all(
        re.search(rf"{keywords}{name}\b|^ *(?:async )?{name}(?:\(.*\) \{{|:.*=| =)", source, re.M)
        for name in dotted_name.split(".")
    )


@pytest.mark.parametrize("page", PAGES)
def test_named_files_and_folders_exist(page):
    named = CODE_FILE.findall(prose(page))
    if page in DEVELOPER_PAGES:
        named += ANY_PATH.findall(prose(page))
    assert [path for path in named if not find_paths(path)] == []


@pytest.mark.parametrize("page", DEVELOPER_PAGES)
def test_named_functions_are_defined_in_their_files(page):
    named = NAME_IN_FILE.findall(prose(page))
    missing = [
        (name, file)
        for name, file in named
        if not any(defines(path, name) for path in find_paths(file))
    ]
    assert named and missing == []


def test_named_python_objects_can_be_imported():
    names = {name for page in PAGES for name in re.findall(r"`(paragraph_py\.[\w.]+)", prose(page))}
    assert names and all(map(resolve_name, names))
