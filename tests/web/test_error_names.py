"""The app tells Python's errors apart by their class names, which no type checker follows."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def find_all(pattern, folder, files):
    texts = (path.read_text("utf-8") for path in (ROOT / folder).rglob(files))
    return {name for text in texts for name in re.findall(pattern, text)}


def test_every_error_that_the_app_looks_for_exists():
    expected = find_all(r'\.kind [!=]== "(\w+Error)"', "web", "*.js*")
    in_python = find_all(r"class (\w+Error)\(", "paragraph_py", "*.py")
    in_javascript = find_all(r'new InputError\([^;]*"(\w+Error)"', "web", "*.js*")
    assert "PasswordError" in expected
    assert expected <= in_python | in_javascript
