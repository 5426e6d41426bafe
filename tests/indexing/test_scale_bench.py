import json
import subprocess
import sys
from pathlib import Path

import pytest

from paragraph_py import Pack
from support.camera import Shot
from support.pdfs import Image, printed

SCRIPT = Path(__file__).parents[2] / "build_tools/bench/scale.py"


@pytest.mark.skipif(sys.platform == "win32", reason="has no `resource` module")
def test_the_benchmark_finds_a_real_page_among_distractors(write):
    pdf = write("pdfs/a.pdf", 1, 2, 3)
    Path("frames").mkdir()
    Image.fromarray(Shot(printed(pdf, 2), span=110).image()).save("frames/2.png")
    truth = {"image": "2.png", "document": "a.pdf", "page": 2}
    Path("frames/truth.jsonl").write_text(json.dumps(truth))
    options = ["out", "--shelf", "pdfs", "--frames", "frames", "--pages", "300", "--rounds", "1"]
    lines = subprocess.check_output([sys.executable, SCRIPT, *options], text=True).splitlines()
    cells = lines[3].split(" | ")
    assert (cells[0], cells[2], cells[3]) == ("| 300", "100.0", "0")
    assert lines[-1].startswith("| 100,000,000 |")
    assert not Pack.open("out/300.pack").store.families
