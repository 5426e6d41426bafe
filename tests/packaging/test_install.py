"""Source to sdist to wheel to a new environment, as a user without a checkout gets it."""

import json
import os
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_an_installed_wheel_indexes_finds_and_publishes_from_any_folder(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, ROOT], check=True)
    [sdist], [wheel] = tmp_path.glob("*.tar.gz"), tmp_path.glob("*.whl")
    with tarfile.open(sdist) as archive:
        parts = {part for name in archive.getnames() for part in name.split("/")}
    assert parts.isdisjoint({"bundled", "node_modules", ".cache", ".venv"})

    venv.create(tmp_path / "venv", with_pip=True)
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", wheel], check=True)
    folder = tmp_path / "any folder"
    folder.mkdir()

    def paragraph(*arguments):
        # With this PATH there is no node to fall back on.
        env = {**os.environ, "PATH": str(scripts), "PYTHONPATH": ""}
        command = [scripts / "paragraph", *arguments]
        return subprocess.check_output(command, cwd=folder, env=env)

    paragraph("demo", "-o", "demo")
    paragraph("index", "demo/sample/booklet.pdf", "-o", "guide.pack")
    found = json.loads(paragraph("find", "guide.pack", "demo/sample/05.jpg", "--json"))
    assert found["matches"][0]["page"] == 5

    paragraph("site", "guide.pack", "-o", "site")
    manifest = json.loads((folder / "site/site.json").read_bytes())
    assert manifest["packs"][0]["pages"] == 13
    for name in ("index.html", "paragraph.js", manifest["runtime"]["wasm"]["url"]):
        assert (folder / "site" / name).stat().st_size > 0
