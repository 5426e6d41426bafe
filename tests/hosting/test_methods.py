import json

import pytest

from paragraph_py import index
from paragraph_py.cli.main import main
from paragraph_py.hosting.site import build_site
from support.layouts import prose
from support.pdfs import write_pdf


@pytest.fixture
def srif_pack(tmp_path):
    index(write_pdf(tmp_path / "a.pdf", [prose(1)]), method="srif-6-5").save(tmp_path / "a.pack")
    return tmp_path / "a.pack"


@pytest.mark.parametrize("command", [["site", "-o", "public"], ["serve", "--port", "0"]])
def test_missing_wheels_are_named(command, srif_pack, make_wheel, monkeypatch, capsys):
    monkeypatch.chdir(srif_pack.parent)
    assert main([*command, "a.pack", "--wheel", str(make_wheel("lazy_loader"))]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "a.pack" in line
    assert "scikit-image, scipy, imageio, networkx, packaging, pillow, tifffile." in line
    assert not srif_pack.with_name("public").exists()


def test_with_scikit_image_only_its_declared_requirements_are_needed(srif_pack, make_wheel):
    wheels = [make_wheel("scikit_image", headers=["Requires-Dist: scipy"]), make_wheel("scipy")]
    assert len(json.loads(build_site([srif_pack], wheels).files["site.json"])["wheels"]) == 2
