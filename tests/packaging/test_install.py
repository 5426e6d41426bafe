"""From source to sdist to wheel to a new environment, as a user without a checkout gets it."""

import json
import os
import subprocess
import sys
import tarfile
import urllib.request
import venv
from pathlib import Path

import pytest

import dev

ROOT = Path(__file__).parents[2]
HEAVY_PACKAGES = {"av", "fastapi", "pillow_heif", "pydantic", "scipy", "uvicorn"}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True)
    return folder


class Installation:
    """A new virtual environment, whose `paragraph` runs in an empty folder."""

    def __init__(self, root, *requirements):
        venv.create(root / "venv")
        self.scripts = root / "venv" / ("Scripts" if os.name == "nt" else "bin")
        python = self.scripts / ("python.exe" if os.name == "nt" else "python")
        pip = [sys.executable, "-m", "pip", "--python", python]
        subprocess.run([*pip, "install", "--quiet", "--no-compile", *requirements], check=True)
        self.packages = {path.name for path in root.glob("venv/**/site-packages/*")}
        self.folder = root / "any folder"
        self.folder.mkdir()

    def start(self, command):
        # With this PATH there is no node to fall back on.
        environment = os.environ | {"PATH": str(self.scripts), "PYTHONPATH": ""}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        return subprocess.Popen(
            [self.scripts / "paragraph", *command.split()],
            cwd=self.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, command, status=0):
        process = self.start(command)
        output, _ = process.communicate()
        assert process.returncode == status, output
        return output

    def check_index_find_and_site(self):
        self.run("demo -o demo")
        self.run("index demo/sample/booklet.pdf -o guide.pack --detail fine")
        found = json.loads(self.run("find guide.pack demo/sample/05.jpg --json"))
        assert found["matches"][0]["page"] == 5

        self.run("site guide.pack -o site --logo demo/icon.svg")
        manifest = json.loads((self.folder / "site/site.json").read_bytes())
        assert manifest["packs"][0]["pages"] == 13
        for name in ("index.html", "paragraph.js", manifest["runtime"]["wasm"]["url"]):
            assert (self.folder / "site" / name).stat().st_size > 0


def test_the_sdist_has_no_built_or_downloaded_files(dist):
    [sdist] = dist.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        parts = {part for name in archive.getnames() for part in name.split("/")}
    assert parts.isdisjoint({"bundled", "node_modules", ".cache", ".venv"})


def test_a_plain_install_publishes_from_any_folder_and_names_a_missing_extra(dist, tmp_path):
    [wheel] = dist.glob("*.whl")
    installation = Installation(tmp_path, wheel)
    assert "numpy" in installation.packages
    assert installation.packages.isdisjoint(HEAVY_PACKAGES)
    installation.check_index_find_and_site()
    assert f"{wheel}[server]" in installation.run("serve guide.pack --search", status=2)
    assert f"{wheel}[video]" in installation.run("pen guide.pack writing.mp4", status=2)


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="old releases lack newer wheels")
def test_the_declared_minimum_versions_work(dist, tmp_path):
    """A short run. `dev.py test-oldest` runs every test that needs no browser."""
    [wheel] = dist.glob("*.whl")
    minimums = map(dev.pin_to_minimum, dev.product_requirements("server", "video"))
    installation = Installation(tmp_path, f"{wheel}[server,video]", *minimums)
    installation.check_index_find_and_site()
    (installation.folder / "a.mp4").write_bytes((ROOT / "static/booklet/ferry.mp4").read_bytes())
    assert "of 120 frames" in installation.run("pen guide.pack a.mp4")
    with installation.start("serve guide.pack --search --port 0 --workers 1") as server:
        try:
            url = next(line for line in server.stdout if line.startswith("Serving at")).split()[2]
            view = {"sigma": 1, "x": [1], "y": [1], "area": [1]}
            query = json.dumps({"views": [view]}).encode()
            with urllib.request.urlopen(f"{url}search", query, timeout=120) as response:
                assert json.load(response)["candidates"] == []
        finally:
            server.terminate()
