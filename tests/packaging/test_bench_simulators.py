"""The benchmarks import the tests' simulators by name, so mypy does not notice a rename there."""

import re
from pathlib import Path

from bench import simulators


def test_what_the_benchmarks_use_of_the_simulators_exists():
    used = set()
    for path in Path(simulators.__file__).parent.rglob("*.py"):
        source = path.read_text("utf-8")
        if imported := re.search(r"^from bench\.simulators import (.+)", source, re.M):
            modules = imported[1].replace(", ", "|")
            used.update(re.findall(rf"(?<![\w.])({modules})\.(\w+)", source))
    missing = [pair for pair in used if not hasattr(getattr(simulators, pair[0]), pair[1])]
    assert used and missing == []
