"""Put a site together: the app as the settings make it, the packs, and site.json."""

import hashlib
import json
from collections.abc import Iterator, Mapping

from paragraph_py.browser.layout import MAX_FILES, NAME_DIGITS, Original, cut_packs
from paragraph_py.content.publishing import published_store
from paragraph_py.pack.store import Store
from paragraph_py.site.branding import branded
from paragraph_py.site.files import MANIFEST, Json, Site, file_entries, file_entry, is_source_map
from paragraph_py.site.languages import translate_app
from paragraph_py.site.settings import Settings, manifest_entry, setting_files

VERSION_MARK = "@APP_VERSION@"  # in the name of the scripts' folder, and wherever that is named
RUNTIME_ENTRIES = ("runtime", "workshop", "wheels")  # of site.json; no setting changes them
LICENCES = "licences.html"


def customise_app(app: Mapping[str, bytes], settings: Settings) -> dict[str, bytes]:
    """Return the app's files, by their addresses, as the settings change them."""
    app = translate_app(app, settings.get("language", "en"), settings.get("strings", b""))
    return branded(app, settings) | setting_files(settings)


def _files_in(entry: object) -> Iterator[Json]:
    """Yield each file that a part of site.json lists."""
    if isinstance(entry, dict) and "sha256" in entry:
        yield entry
    elif isinstance(entry, dict | list):
        for each in entry.values() if isinstance(entry, dict) else entry:
            yield from _files_in(each)


def add_app(site: Site, runtimes: Json, app: Mapping[str, bytes], settings: Settings) -> Json:
    """Add the app's files, and return all of site.json's entries that no pack changes.

    `runtimes` are the `RUNTIME_ENTRIES`, whose files are the caller's to add. The version covers
    them and the settings, so a saved copy is offered an update when either changes.
    """
    shared = sorted({file["url"]: file for file in _files_in(runtimes)}.items())
    app, entry = dict(sorted(customise_app(app, settings).items())), manifest_entry(settings)
    saved = {name: content for name, content in app.items() if not is_source_map(name)}
    everything = json.dumps([shared, file_entries(saved), entry], sort_keys=True).encode()
    version = hashlib.sha256(everything).hexdigest()[:NAME_DIGITS]
    files = {}
    for name in sorted(app, key=lambda name: VERSION_MARK not in name):
        if VERSION_MARK in name:
            url = name.replace(VERSION_MARK, version)
            site.add_immutable(url, app[name])
        else:
            url, site.files[name] = name, app[name].replace(VERSION_MARK.encode(), version.encode())
        if name in saved:
            files[url] = file_entry(url, site.files[url])
    # Hosts rewrite the links in a page, or add scripts to it. So a page is saved from a copy.
    for url in [url for url in files if url.endswith(".html")]:
        copy = site.add_hashed("pages/{}.bin", bytes(site.files[url]))
        files[url]["copy"], files[copy["url"]] = copy["url"], copy
    return {
        **runtimes,
        "version": version,
        "settings": entry,
        "licences": LICENCES,
        "sample": None,
        "files": [*(file for _, file in shared), *files.values()],
    }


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
    for_readers = {name: published_store(store) for name, store in stores.items()}
    return {"packs": cut_packs(for_readers, site.add_immutable, max_files, originals)}


def add_manifest(site: Site, manifest: Json) -> None:
    site.files[MANIFEST] = json.dumps(manifest, separators=(",", ":"), sort_keys=True).encode()
