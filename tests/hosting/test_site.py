import hashlib
import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from paragraph_py import Pack
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting import site as site_module
from paragraph_py.hosting.demo import build_demo
from paragraph_py.hosting.site import build_site


def manifest_of(site):
    return json.loads(site.files["site.json"])


def listed_files(value):
    if isinstance(value, dict):
        return [value] if "sha256" in value else listed_files(list(value.values()))
    return [file for item in value for file in listed_files(item)] if type(value) is list else []


def test_every_listed_file_is_there_under_a_relative_hashed_name(guide_pack, make_wheel):
    site = build_site([guide_pack], [make_wheel()])
    files = listed_files(manifest_of(site))
    assert {file["url"] for file in files} == site.hashed
    for file in files:
        content = site.files[file["url"]]
        assert len(content) == file["bytes"]
        assert hashlib.sha256(content).hexdigest() == file["sha256"]
        assert file["sha256"][:16] in file["url"]
        assert not file["url"].startswith("/")
    assert {"index.html", "paragraph.js", "runtime.js"} <= site.files.keys()


def test_the_runtime_is_a_small_download(guide_pack):
    runtime = manifest_of(build_site([guide_pack]))["runtime"]
    assert sum(file["bytes"] for file in listed_files(runtime)) <= 7_500_000


def test_a_packs_parts_join_to_its_file(guide_pack, monkeypatch):
    monkeypatch.setattr(site_module, "PART_BYTES", 10_000)
    site = build_site([guide_pack])
    [pack] = manifest_of(site)["packs"]
    assert (pack["name"], pack["pages"], pack["documents"][0]["pages"]) == ("guide", 12, 12)
    assert len(pack["parts"]) > 1
    assert b"".join(site.files[part["url"]] for part in pack["parts"]) == guide_pack.read_bytes()


def test_a_damaged_pack_is_refused(guide_pack, tmp_path):
    content = bytearray(guide_pack.read_bytes())
    content[len(content) // 2] ^= 1
    (tmp_path / "bad.pack").write_bytes(content)
    with pytest.raises(ParagraphError, match=r"bad\.pack"):
        build_site([guide_pack, tmp_path / "bad.pack"])


def test_two_packs_of_one_name_are_refused(guide_pack, tmp_path):
    shutil.copy(guide_pack, tmp_path)
    with pytest.raises(ParagraphError, match="same name"):
        build_site([guide_pack, tmp_path / guide_pack.name])


def test_licences_cover_the_runtime_and_the_wheels_and_stay_text(guide_pack, make_wheel):
    site = build_site([guide_pack], [make_wheel(licence="<script>Mine</script>")])
    page = site.files[manifest_of(site)["licences"]].decode()
    for name in ("Pyodide", "Python", "Delaunator", "numpy", "micropip", "tiny 1.0"):
        assert f"<summary>{name}" in page
    assert "Mozilla Public License Version 2.0" in page
    assert "NumPy Developers" in page
    assert "&lt;script&gt;Mine" in page
    assert "<script>" not in page


def test_the_demos_pictures_are_found_in_its_pack(tmp_path):
    site = build_demo()
    manifest = manifest_of(site)
    (tmp_path / "demo.pack").write_bytes(site.files[manifest["packs"][0]["parts"][0]["url"]])
    pack, pages = Pack.open(tmp_path / "demo.pack"), manifest["sample"]["pages"]
    assert len(pages) == len(pack) == 12
    for number, page in enumerate(pages, start=1):
        image = Image.open(io.BytesIO(site.files[page["image"]]))
        assert image.size == (page["width"], page["height"])
        match = pack.find(np.asarray(image))[0]
        assert (match.page, match.label) == (number, page["label"])
    assert site.files[manifest["sample"]["pdf"]].startswith(b"%PDF")
    assert b"SIL OPEN FONT LICENSE" in site.files[manifest["licences"]].upper()
