"""The studio's "Download site", which is put together as `paragraph site` does it."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from paragraph_py.browser.layout import MAX_DROPPED_FILES
from paragraph_py.site.assembly import RUNTIME_ENTRIES, add_app, add_manifest, add_packs
from paragraph_py.site.files import Json, Site
from paragraph_py.site.languages import strings_file, translate_app
from paragraph_py.site.logo import logo_png
from paragraph_py.site.settings import SETTINGS, setting_errors, validate_settings
from paragraph_py.site.template import unzip_app
from paragraph_py.studio.originals import read_originals
from paragraph_py.studio.packs import open_pack


def encode_logo(rgba: bytes, width: int) -> bytes:
    """The setting for a logo that the browser has decoded."""
    with setting_errors("logo"):
        return logo_png(np.frombuffer(rgba, np.uint8).reshape(-1, width, 4))


def _settings(given: Json) -> Json:
    files = {name: path for name, path in given.items() if path and SETTINGS[name].url}
    return validate_settings(
        given | {name: Path(path).read_bytes() for name, path in files.items()}
    )


def check_settings(given: Json, template: bytes | None) -> None:
    """Refuse a wrong setting. One that is a file is given by its path.

    Only with the app's `template` are the language and the keys of the strings looked up.
    """
    settings = _settings(given)
    if template:
        translate_app(
            unzip_app(template), settings.get("language", "en"), settings.get("strings", b"")
        )


def export_strings(language: str, template: bytes) -> bytes:
    """What `paragraph strings` prints for the site's language."""
    return strings_file(
        unzip_app(template), validate_settings({"language": language}).get("language", "en")
    )


def build_site(
    path: str, name: str, given: Json, originals: list[Json], own: Json, template: bytes
) -> Json:
    """Make a site of the pack at `path`.

    Args:
        path: the pack's.
        name: the pack's in the site.
        given: the settings, as for `check`.
        originals: those to publish, as for `read_originals`.
        own: the site.json of the studio's own site, whose runtimes the new site shares.
        template: that site's app before any setting.

    Returns:
        The site's `files` by their addresses, except for the runtimes; and its `manifest`, which
        lists those too.
    """
    site, runtimes = Site(), {key: own[key] for key in RUNTIME_ENTRIES}
    manifest = add_app(site, runtimes, unzip_app(template), _settings(given))
    manifest |= add_packs(
        site, {name: open_pack(path)}, MAX_DROPPED_FILES, read_originals(originals)
    )
    add_manifest(site, manifest)
    return {"files": {url: bytes(file) for url, file in site.files.items()}, "manifest": manifest}
