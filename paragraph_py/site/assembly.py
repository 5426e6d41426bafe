"""Assemble a site from the app, the publisher's settings, the packs and site.json."""

import hashlib
import json
from collections.abc import Iterator, Mapping

from paragraph_py.browser.layout import MAX_FILES, NAME_DIGITS, Original, cut_packs
from paragraph_py.content.publishing import published_store
from paragraph_py.pack.store import Store
from paragraph_py.site.branding import brand_app
from paragraph_py.site.files import MANIFEST, Json, Site, file_entries, file_entry, is_source_map
from paragraph_py.site.languages import translate_app
from paragraph_py.site.settings import Settings, manifest_entry, setting_files

VERSION_PLACEHOLDER = "@APP_VERSION@"  # in the scripts' folder name, and in every reference to it
RUNTIME_ENTRIES = ("runtime", "workshop", "wheels")  # of site.json; no setting changes them
LICENCES = "licences.html"


def customise_app(app: Mapping[str, bytes], settings: Settings) -> dict[str, bytes]:
    """Return the app's files, by URL, with the publisher's settings applied."""
    app = translate_app(app, settings.get("language", "en"), settings.get("strings", b""))
    return brand_app(app, settings) | setting_files(settings)


def _listed_files(entry: object) -> Iterator[Json]:
    """Yield each file that a part of site.json lists."""
    if isinstance(entry, dict) and "sha256" in entry:
        yield entry
    elif isinstance(entry, dict | list):
        for each in entry.values() if isinstance(entry, dict) else entry:
            yield from _listed_files(each)


def add_app(site: Site, runtimes: Json, app: Mapping[str, bytes], settings: Settings) -> Json:
    """Add the app's files, and return the entries of site.json that do not depend on the packs.

    `runtimes` are the `RUNTIME_ENTRIES`, whose files the caller adds. The version hash covers
    them and the settings, so a saved copy is offered an update when either changes.
    """
    shared = sorted({file["url"]: file for file in _listed_files(runtimes)}.items())
    app, entry = dict(sorted(customise_app(app, settings).items())), manifest_entry(settings)
    saved = {name: content for name, content in app.items() if not is_source_map(name)}
    everything = json.dumps([shared, file_entries(saved), entry], sort_keys=True).encode()
    version = hashlib.sha256(everything).hexdigest()[:NAME_DIGITS]
    files = {}
    for name in sorted(app, key=lambda name: VERSION_PLACEHOLDER not in name):
        if VERSION_PLACEHOLDER in name:
            url = name.replace(VERSION_PLACEHOLDER, version)
            site.add_immutable(url, app[name])
        else:
            url = name
            site.files[name] = app[name].replace(VERSION_PLACEHOLDER.encode(), version.encode())
        if name in saved:
            files[url] = file_entry(url, site.files[url])
    # Some hosts rewrite a page's links, or add scripts to it. So saving offline uses a copy.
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
    """Add the packs, by name, as readers get them. Return their entries for site.json.

    `originals`, keyed by their documents' SHA-256, are published with them.
    """
    site.with_text = [name for name, store in stores.items() if store.sizes()["text"]]
    for_readers = {name: published_store(store) for name, store in stores.items()}
    return {"packs": cut_packs(for_readers, site.add_immutable, max_files, originals)}


def add_manifest(site: Site, manifest: Json) -> None:
    site.files[MANIFEST] = json.dumps(manifest, separators=(",", ":"), sort_keys=True).encode()
