import hashlib
import io
import json
import re
import shutil
import tracemalloc
import zlib

import numpy as np
import pytest
from PIL import Image

from paragraph_py import Pack
from paragraph_py.content.hotspots import Hotspot, PageHotspots, pack_hotspots
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.demo import build_demo
from paragraph_py.hosting.folder import write_site
from paragraph_py.hosting.site import assemble_site, build_site
from paragraph_py.pack import container
from paragraph_py.pack.content import content_sections


def manifest_of(site):
    return json.loads(site.files["site.json"])


def listed_files(value):
    if isinstance(value, dict):
        return [value] if "sha256" in value else listed_files(list(value.values()))
    return [file for item in value for file in listed_files(item)] if type(value) is list else []


@pytest.fixture(scope="module")
def site(guide_pack):
    return build_site([guide_pack])


def test_the_manifest_lists_all_of_the_sites_own_files(guide_pack, make_wheel):
    site = build_site([guide_pack], [make_wheel()])
    manifest = manifest_of(site)
    for file in listed_files(manifest):
        content = site.files[file["url"]]
        assert len(content) == file["bytes"]
        assert hashlib.sha256(content).hexdigest() == file["sha256"]
        hashes = (file["sha256"][2:16], manifest["version"])
        assert (file["url"] in site.hashed) == any(each in file["url"] for each in hashes)
    own = {name for name in site.files if not re.search(r"^packs/|^site\.json|\.map$", name)}
    assert {file["url"] for file in manifest["files"]} == own
    assert {"index.html", "paragraph.js", "sw.js"} <= own


def test_a_saved_copy_of_an_earlier_release_can_read_the_manifest(site):
    """It is the saved copy's own code that downloads a new version, by these keys."""
    manifest = manifest_of(site)
    assert manifest.keys() >= {"version", "files", "packs", "sample"}
    assert manifest["workshop"]["tools"]
    parts = {"wasm", "loader", "module", "stdlib", "delaunator", "packages"}
    for python in (manifest, manifest["workshop"]):
        assert python["runtime"].keys() >= parts
        assert isinstance(python["wheels"], list)
    [pack] = manifest["packs"]
    assert pack.keys() >= {"name", "pages", "documents", "documentCount", "bytes", "edition"}
    listing = json.loads(zlib.decompress(bytes(site.files[pack["edition"]["url"]])))
    assert listing["layout"] == 1
    assert listing.keys() >= {"table", "later", "slices", "media"}


def test_the_version_follows_the_app_and_not_the_packs(site, guide_pack, pack, make_wheel):
    version = manifest_of(site)["version"]
    assert version.encode() in site.files["paragraph.js"]
    assert manifest_of(assemble_site({"other": pack.store}))["version"] == version
    assert manifest_of(build_site([guide_pack], [make_wheel()]))["version"] != version


def test_every_page_has_the_policy_and_every_screen_is_part_of_the_installed_app(site):
    for name in (name for name in site.files if name.endswith(".html")):
        page = site.files[name].decode()
        policy = re.search(r'"Content-Security-Policy"\s+content="(.*?)"', page)
        assert policy, name
        assert re.match("default-src '(self|none)'", policy[1]), name
        assert not re.search(r"'unsafe-|\*", policy[1]), name
        assert ("http" in policy[1]) == (name == "library.html"), name
        if scripts := re.findall(r'<script type="module" src="(.*?)"', page):
            assert 'rel="manifest"' in page, name
            assert set(scripts) <= site.hashed, name


def test_the_icons_have_the_sizes_that_are_declared(site):
    for icon in json.loads(site.files["manifest.webmanifest"])["icons"]:
        width, height = Image.open(io.BytesIO(site.files[icon["src"]])).size
        assert icon["sizes"] == f"{width}x{height}"


def test_the_service_worker_knows_the_type_of_each_file_that_it_serves(site):
    suffixes = {name.rpartition(".")[2] for name in site.files.keys() - site.hashed}
    suffixes -= {"json", "map", "ts"}
    assert suffixes <= set(re.findall(r'(\w+):"\w+/', site.files["sw.js"].decode()))


def test_a_large_pack_is_not_held_in_memory(pack, tmp_path):
    size = 64 << 20
    name = f"{'0' * 64}.mp4"
    film = Hotspot(((9, 9, 90, 90),), "Film", [{"kind": "video", "src": name}])
    hotspots = [pack_hotspots(PageHotspots([film], []))] * len(pack)
    video = {f"media.{name}": np.arange(size // 4, dtype="u4").tobytes()}
    sections = pack.store.sections | video | content_sections("hotspots", hotspots)
    container.write(tmp_path / "large.pack", sections)
    tracemalloc.start()
    try:
        site = build_site([tmp_path / "large.pack"])
        site.files = {name: site.files[name] for name in site.files if name.startswith("packs/")}
        held, peak = tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        write_site(site, tmp_path / "out")
        writing = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert max(held, writing) < size / 4
    assert peak < size  # most of which is the runtime
    assert sum(file.stat().st_size for file in (tmp_path / "out").rglob("*.bin")) > size


def test_the_runtime_is_a_small_download(site):
    runtime = manifest_of(site)["runtime"]
    assert sum(file["bytes"] for file in listed_files(runtime)) <= 7_000_000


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


def test_the_demos_pictures_are_the_booklets_pages(guide_pack):
    site = build_demo()
    manifest = manifest_of(site)
    pack, pages = Pack.open(guide_pack), manifest["sample"]["pages"]
    assert len(pages) == manifest["packs"][0]["pages"] == 13
    for number, page in enumerate(pages, start=1):
        image = Image.open(io.BytesIO(site.files[page["image"]]))
        assert image.size == (page["width"], page["height"])
        match = pack.find(np.asarray(image))[0]
        assert (match.page, match.label) == (number, page["label"])
    assert site.files[manifest["sample"]["pdf"]].startswith(b"%PDF")
    assert b"SIL OPEN FONT LICENSE" in site.files[manifest["licences"]].upper()
