"""Put a site together: the app as the settings make it, the packs, and site.json."""

import hashlib
import json
from collections.abc import Mapping

from paragraph_py.browser.layout import MAX_FILES, NAME_DIGITS, Original, cut_packs
from paragraph_py.content.publishing import published
from paragraph_py.pack.store import Store
from paragraph_py.site.files import MANIFEST, Json, Site, listing
from paragraph_py.site.settings import Settings, manifest_entry, setting_files

VERSION_MARK = "@APP_VERSION@"  # in the name of the scripts' folder, and wherever that is named


def customised(app: Mapping[str, bytes], settings: Settings) -> dict[str, bytes]:
    """Return the app's files, by their addresses, as the settings change them."""
    return {**app, **setting_files(settings)}


def add_app(site: Site, app: Mapping[str, bytes], settings: Settings) -> Json:
    """Add the app to a site that so far has only its runtimes; return site.json's entries.

    The version covers the settings, so a saved copy is offered an update when they change.
    """
    app, entry = customised(app, settings), manifest_entry(settings)
    everything = json.dumps([listing({**site.files, **app}), entry]).encode()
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
    return {"version": version, "settings": entry, "files": files}


def add_packs(
    site: Site,
    stores: Mapping[str, Store],
    max_files: int = MAX_FILES,
    originals: Mapping[str, Original] | None = None,
) -> Json:
    """Add the named packs as readers may have them; return site.json's entries.

    `originals` are published with them, and are given by their documents' SHA-256.
    """
    site.with_text = [name for name, store in stores.items() if store.sizes()["text"]]
    for_readers = {name: published(store) for name, store in stores.items()}
    return {"packs": cut_packs(for_readers, site.add_immutable, max_files, originals)}


def add_manifest(site: Site, manifest: Json) -> None:
    site.files[MANIFEST] = json.dumps(manifest, separators=(",", ":"), sort_keys=True).encode()
