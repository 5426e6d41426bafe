"""Assemble a site: the app, its runtime, the packs, and site.json, which lists them."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from paragraph_py.browser.layout import NAME_DIGITS, Piece, cut_packs
from paragraph_py.content.publishing import published
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.assets import read_folder, read_table
from paragraph_py.hosting.icons import icons
from paragraph_py.hosting.licences import licences_page
from paragraph_py.hosting.runtime import runtime_entries
from paragraph_py.hosting.search import allowing
from paragraph_py.hosting.wheels import Wheel, check_method, read_wheels, runtime_wheels
from paragraph_py.pack import container
from paragraph_py.pack.store import Store

Content = bytes | Piece  # `bytes(content)` is the file
Json = dict[str, Any]

MANIFEST = "site.json"
VERSION_MARK = "@APP_VERSION@"  # in the name of the scripts' folder, and wherever that is named


@dataclass
class Site:
    """A site's files by relative URL, each listed before the files that refer to it."""

    files: dict[str, Content] = field(default_factory=dict)
    hashed: set[str] = field(default_factory=set)  # the URLs whose content can never change
    with_text: list[str] = field(default_factory=list)  # the packs that hold their pages' words

    def add_immutable(self, url: str, content: Content) -> None:
        self.files[url] = content
        self.hashed.add(url)

    def add_hashed(self, pattern: str, content: bytes) -> Json:
        """Add a file with its hash in place of `{}` in its name; return its site.json entry."""
        entry = listed(pattern, content)
        entry["url"] = pattern.format(entry["sha256"][:NAME_DIGITS])
        self.add_immutable(entry["url"], content)
        return entry


@dataclass(frozen=True)
class Sample:
    """What the demo's site has besides its pack."""

    files: Mapping[str, bytes]
    manifest: Json
    licences: Mapping[str, str]


def listed(url: str, content: Content) -> Json:
    return {"url": url, "bytes": len(content), "sha256": hashlib.sha256(bytes(content)).hexdigest()}


def listing(files: Mapping[str, Content]) -> list[Json]:
    return [listed(url, content) for url, content in files.items()]


def build_site(
    pack_paths: Sequence[Path],
    wheel_paths: Sequence[Path] = (),
    search: str | None = None,
    *,
    lasting: bool = False,
) -> Site:
    """Verify the packs and wheels, and put a site together. The packs' bytes stay on disk.

    A `lasting` site has its own copies of them, so that the packs may be written over meanwhile.
    """
    wheels, stores = read_wheels(wheel_paths), {}
    for name, path in by_name(pack_paths).items():
        stores[name] = Store(container.snapshot(path) if lasting else container.read(path))
        check_method(path, stores[name].method, wheels)
    return site_of(stores, wheels, search=search)


def site_of(
    stores: Mapping[str, Store],
    wheels: Sequence[Wheel] = (),
    sample: Sample | None = None,
    search: str | None = None,
) -> Site:
    site = Site(with_text=[name for name, store in stores.items() if store.sizes()["text"]])
    manifest = add_app(site, wheels, sample.licences if sample else {}, search)
    for_readers = {name: published(store) for name, store in stores.items()}
    manifest["packs"] = cut_packs(for_readers, site.add_immutable)
    manifest["sample"] = sample and {**sample.manifest, "files": listing(sample.files)}
    site.files |= sample.files if sample else {}
    site.files[MANIFEST] = json.dumps(manifest, separators=(",", ":")).encode()
    return site


def add_app(
    site: Site, wheels: Sequence[Wheel], more_licences: Mapping[str, str], search: str | None
) -> Json:
    """Add to an empty site all that does not depend on its packs, and describe that."""
    manifest = {
        **runtime_entries(site.add_hashed, for_wheels=bool(wheels)),
        "wheels": [add_wheel(site, wheel) for wheel in wheels],
        "licences": "licences.html",
        **({"search": search} if search else {}),
    }
    licences = read_table("notices.json")
    licences |= {wheel.title: wheel.licence for wheel in (*runtime_wheels(), *wheels)}
    site.files["licences.html"] = licences_page({**licences, **more_licences}).encode()
    app = allowing(search, read_folder("app")) | icons()
    everything = json.dumps(listing(site.files | app)).encode()
    version = hashlib.sha256(everything).hexdigest()[:NAME_DIGITS]
    for name in sorted(app, key=lambda name: VERSION_MARK not in name):
        if VERSION_MARK in name:
            site.add_immutable(name.replace(VERSION_MARK, version), app[name])
        else:
            site.files[name] = app[name].replace(VERSION_MARK.encode(), version.encode())
    # Hosts rewrite the links in a page, or add scripts to it. So a page is saved from a copy.
    pages = {name: bytes(site.files[name]) for name in site.files if name.endswith(".html")}
    copies = {name: site.add_hashed("pages/{}.bin", page)["url"] for name, page in pages.items()}
    # Source maps are for a debugger, and are not saved for offline use.
    files = [file for file in listing(site.files) if not file["url"].endswith(".map")]
    for file in files:
        if file["url"] in copies:
            file["copy"] = copies[file["url"]]
    return {"version": version, **manifest, "files": files}


def by_name(pack_paths: Sequence[Path]) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for path in pack_paths:
        if named.setdefault(path.stem, path) != path:
            raise ParagraphError(
                f"{path}: has the same name as {named[path.stem]}, and a site tells its packs "
                "apart by name. Rename one of them."
            )
    return named


def add_wheel(site: Site, wheel: Wheel) -> Json:
    # micropip reads a wheel's name, so the hash goes into a folder.
    return site.add_hashed(f"wheels/{{}}/{wheel.file_name}", wheel.content)
