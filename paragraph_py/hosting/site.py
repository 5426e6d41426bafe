"""Assemble a site: the app, its runtime, the packs, and site.json, which lists them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paragraph_py import Pack
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.assets import read_folder, read_table
from paragraph_py.hosting.licences import licences_page
from paragraph_py.hosting.runtime import runtime_entries
from paragraph_py.hosting.wheels import Wheel, check_method, read_wheels, runtime_wheels

Content = bytes | memoryview
Json = dict[str, Any]

MANIFEST = "site.json"
# Cloudflare Pages refuses a file of 25 MiB or more.
PART_BYTES = 24 * 2**20
# Of a SHA-256, in a file's name: 64 bits.
NAME_DIGITS = 16


@dataclass
class Site:
    """A site's files by relative URL, each listed before the files that refer to it."""

    files: dict[str, Content] = field(default_factory=dict)
    hashed: set[str] = field(default_factory=set)  # the URLs whose content can never change

    def add_hashed(self, pattern: str, content: Content) -> Json:
        """Add a file with its hash in place of `{}` in its name; return its site.json entry."""
        sha256 = hashlib.sha256(content).hexdigest()
        url = pattern.format(sha256[:NAME_DIGITS])
        self.files[url] = content
        self.hashed.add(url)
        return {"url": url, "bytes": len(content), "sha256": sha256}


@dataclass(frozen=True)
class Sample:
    """What the demo's site has besides its pack."""

    files: Mapping[str, bytes]
    manifest: Json
    licences: Mapping[str, str]


def build_site(
    pack_paths: Sequence[Path], wheel_paths: Sequence[Path] = (), sample: Sample | None = None
) -> Site:
    """Verify the packs and wheels, and put a site together in memory."""
    site = Site()
    wheels = read_wheels(wheel_paths)
    packs = [add_pack(site, name, path, wheels) for name, path in by_name(pack_paths).items()]
    manifest = {
        "packs": packs,
        **runtime_entries(site.add_hashed, for_wheels=bool(wheels)),
        "wheels": [add_wheel(site, wheel) for wheel in wheels],
        "licences": "licences.html",
        "sample": sample.manifest if sample else None,
    }
    licences = read_table("notices.json")
    licences |= {wheel.title: wheel.licence for wheel in (*runtime_wheels(), *wheels)}
    if sample:
        site.files |= sample.files
        licences |= sample.licences
    site.files["licences.html"] = licences_page(licences).encode()
    site.files |= read_folder("app")
    site.files[MANIFEST] = json.dumps(manifest).encode()
    return site


def by_name(pack_paths: Sequence[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in pack_paths:
        if named.setdefault(path.stem, path) != path:
            raise ParagraphError(
                f"{path}: has the same name as {named[path.stem]}, and a site tells its packs "
                "apart by name. Rename one of them."
            )
    return named


def add_pack(site: Site, name: str, path: Path, wheels: Sequence[Wheel]) -> Json:
    pack = Pack.open(path)
    check_method(path, pack.method, wheels)
    content = memoryview(path.read_bytes())
    parts = (content[start : start + PART_BYTES] for start in range(0, len(content), PART_BYTES))
    return {
        "name": name,
        "pages": len(pack),
        "documents": [{"name": d.name, "title": d.title, "pages": d.pages} for d in pack.documents],
        "parts": [site.add_hashed("packs/{}.bin", part) for part in parts],
    }


def add_wheel(site: Site, wheel: Wheel) -> Json:
    # micropip reads a wheel's name, so the hash goes into a folder.
    return site.add_hashed(f"wheels/{{}}/{wheel.file_name}", wheel.content)
