import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from paragraph_py import Pack
from support.camera import Shot
from support.pdfs import Image, printed


@pytest.mark.skipif(sys.platform == "win32", reason="has no `resource` module")
def test_the_benchmark_finds_a_real_page_among_distractors(write):
    pdf = write("pdfs/a.pdf", 1, 2, 3)
    Path("frames").mkdir()
    Image.fromarray(Shot(printed(pdf, 2), span=110).image()).save("frames/2.png")
    truth = {"image": "2.png", "document": "a.pdf", "page": 2}
    Path("frames/truth.jsonl").write_text(json.dumps(truth))
    options = ["out", "--shelf", "pdfs", "--frames", "frames", "--pages", "300", "--rounds", "1"]
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "bench.scale", *options]
    lines = subprocess.check_output(command, env=env, text=True).splitlines()
    cells = lines[3].split(" | ")
    assert (cells[0], cells[2], cells[3]) == ("| 300", "100.0", "0")
    assert lines[-1].startswith("| 100,000,000 |")
    assert not Pack.open("out/300.pack").store.near_duplicate_groups
