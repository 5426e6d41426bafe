import json
import subprocess
import sys
from pathlib import Path

import pytest

from support.camera import Shot
from support.pdfs import Image, printed

SCRIPT = Path(__file__).parents[2] / "build_tools/bench/configurations.py"


@pytest.mark.skipif(sys.platform == "win32", reason="has no `resource` module")
def test_the_table_counts_right_and_wrong_pages(book, tmp_path):
    (suite := tmp_path / "page").mkdir()
    shot = Shot(printed(book, 2), span=220, frame=(1080, 1520))
    Image.fromarray(shot.image()).save(suite / "2.png")
    truths = [{"image": "2.png", "document": "book.pdf", "page": page} for page in (2, 2, 2, 4)]
    (suite / "truth.jsonl").write_text("\n".join(map(json.dumps, truths)))
    command = [sys.executable, SCRIPT, book, tmp_path, "--methods", "area-7-6"]
    row = subprocess.check_output(command, text=True).splitlines()[-1]
    assert row.startswith("| `area-7-6` | 75% | 1 of 4 |")
