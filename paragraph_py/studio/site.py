"""The studio's "Download site", which is put together as `paragraph site` does it."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from paragraph_py.browser.layout import MAX_DROPPED_FILES, Original
from paragraph_py.errors import ParagraphError
from paragraph_py.pack.sections import Section
from paragraph_py.site.assembly import RUNTIME_ENTRIES, add_app, add_manifest, add_packs
from paragraph_py.site.files import Json, Site
from paragraph_py.site.logo import logo_png
from paragraph_py.site.originals import JPEG, FileSection, as_published
from paragraph_py.site.settings import SETTINGS, checked, explained
from paragraph_py.site.template import unzipped
from paragraph_py.studio.packs import opened

MAX_ORIGINAL_BYTES = 500 * 10**6  # a site is made in memory


def logo(rgba: bytes, width: int) -> bytes:
    """The setting for a logo that the browser has decoded."""
    with explained("logo"):
        return logo_png(np.frombuffer(rgba, np.uint8).reshape(-1, width, 4))


def settings(given: Json) -> Json:
    """Check what the form holds, in which a setting that is a file is given by its path."""
    files = {name: path for name, path in given.items() if path and SETTINGS[name].url}
    return checked(given | {name: Path(path).read_bytes() for name, path in files.items()})


def must_be_drawn(path: str, pages: int) -> bool:
    """Whether an original is an image that cannot be published as it is."""
    return as_published(FileSection(Path(path)), pages) is None


def _originals(sources: list[Json]) -> dict[str, Original]:
    originals = {
        each["sha256"]: as_published(FileSection(Path(each["path"])), each["pages"])
        or Original(JPEG, [*map(Section, each["drawn"])])
        for each in sources
    }
    if sum(len(file) for each in originals.values() for file in each.files) > MAX_ORIGINAL_BYTES:
        raise ParagraphError(
            f"The original files come to over {MAX_ORIGINAL_BYTES // 10**6} MB, too much for the "
            "studio; download the pack, and give it to `paragraph site --originals`."
        )
    return originals


def site_files(
    path: str, name: str, given: Json, sources: list[Json], own: Json, template: bytes
) -> Json:
    """Make a site of the pack at `path`.

    Args:
        path: the pack's.
        name: the pack's in the site.
        given: as for `settings`.
        sources: the originals to publish, each with its document's `sha256` and count of `pages`,
            its `path`, and its pages `drawn` as JPEG files if it `must_be_drawn`.
        own: the site.json of the studio's own site, whose runtimes the new site shares.
        template: that site's app before any setting.

    Returns:
        The site's `files` by their addresses, except for the runtimes; and its `manifest`, which
        lists those too.
    """
    site, runtimes = Site(), {key: own[key] for key in RUNTIME_ENTRIES}
    manifest = add_app(site, runtimes, unzipped(template), settings(given))
    manifest |= add_packs(site, {name: opened(path)}, MAX_DROPPED_FILES, _originals(sources))
    add_manifest(site, manifest)
    return {"files": {url: bytes(file) for url, file in site.files.items()}, "manifest": manifest}
