"""A small, seeded run of the accuracy benchmark, on print that it generates itself."""

import pytest

from accuracy.__main__ import measure
from accuracy.workspace import Workspace

FRAMES = 8
INDEXED = ("art", "art-tilt", "catalogue", "tables", "filled")
ABSENT = ("siblings", "siblings-folded", "absent-tables")


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    work = Workspace(tmp_path_factory.mktemp("accuracy"), seed=5, count=FRAMES, manuals=False)
    return measure(work, [*INDEXED, *ABSENT])


@pytest.mark.parametrize("suite", INDEXED)
def test_pictures_tables_and_forms_are_found(table, suite):
    assert table[suite]["wrong"] == 0
    assert table[suite]["none"] <= 1
    assert table[suite]["error mm"] < 0.5


@pytest.mark.parametrize("suite", ABSENT)
def test_no_sibling_is_named(table, suite):
    assert table[suite]["none"] == FRAMES
