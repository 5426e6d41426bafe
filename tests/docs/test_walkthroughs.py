"""The walk-throughs' commands must print what the manual shows.

After changing a message, run `python -m figures.walkthroughs` in build_tools/.
"""

import re

import pytest

from figures.walkthroughs import WALKTHROUGHS, run_walkthrough
from support.manual import read


def lines_without_measurements(text):
    """Return the lines, with the numbers that vary by machine or build replaced."""
    return re.sub(r"[\d,.]+ (ms|bytes|files|MB|inliers)\b", r"N \1", text).splitlines()


@pytest.mark.parametrize("page", WALKTHROUGHS)
def test_the_output_is_real(page, tmp_path):
    shown, printed = read(f"docs/{page}"), run_walkthrough(page, tmp_path)
    assert list(tmp_path.rglob("site.json"))
    # Windows prints the path `www/scanner` with a backslash.
    printed = printed.replace("\\", "/")
    assert lines_without_measurements(printed) == lines_without_measurements(shown)
