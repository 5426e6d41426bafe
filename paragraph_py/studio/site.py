"""The studio's "Download site", which uses the same code as `paragraph site`."""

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
    """Return the logo setting, a PNG, for pixels that the browser has decoded."""
    with setting_errors("logo"):
        return logo_png(np.frombuffer(rgba, np.uint8).reshape(-1, width, 4))


def _read_settings(values: Json) -> Json:
    files = {name: path for name, path in values.items() if path and SETTINGS[name].url}
    return validate_settings(
        values | {name: Path(path).read_bytes() for name, path in files.items()}
    )


def check_settings(values: Json, template: bytes | None) -> None:
    """Raise an error if a setting is wrong. A setting that is a file is given by its path.

    The language and the strings' keys are checked only if the app's `template` is given.
    """
    settings = _read_settings(values)
    if template:
        translate_app(
            unzip_app(template), settings.get("language", "en"), settings.get("strings", b"")
        )


def export_strings(language: str, template: bytes) -> bytes:
    """Return what `paragraph strings` prints for a language."""
    return strings_file(
        unzip_app(template), validate_settings({"language": language}).get("language", "en")
    )


def build_site(
    path: str, name: str, values: Json, originals: list[Json], own_manifest: Json, template: bytes
) -> Json:
    """Make a site of one pack.

    Args:
        path: of the pack.
        name: of the pack in the site.
        values: the settings, as for `check_settings`.
        originals: the files to publish, as for `read_originals`.
        own_manifest: the site.json of the studio's own site, whose runtimes the new site shares.
        template: that site's app, before any setting was applied.

    Returns:
        The site's `files` by address, except for the runtimes, and its `manifest`, which lists
        those too.
    """
    site, runtimes = Site(), {key: own_manifest[key] for key in RUNTIME_ENTRIES}
    manifest = add_app(site, runtimes, unzip_app(template), _read_settings(values))
    manifest |= add_packs(
        site, {name: open_pack(path)}, MAX_DROPPED_FILES, read_originals(originals)
    )
    add_manifest(site, manifest)
    return {"files": {url: bytes(file) for url, file in site.files.items()}, "manifest": manifest}
