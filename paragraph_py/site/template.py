"""Zip the app before any setting is applied. Each site holds the zip, for its studio to use."""

import io
import zipfile
from collections.abc import Mapping

from paragraph_py.site.files import is_source_map

UNIX = 3  # a zip's code for the system that made it; fixed, so that every system agrees


def zip_app(app: Mapping[str, bytes]) -> bytes:
    """Return a reproducible zip of the app's files, without source maps."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as target:
        for name in sorted(name for name in app if not is_source_map(name)):
            entry = zipfile.ZipInfo(name)
            entry.create_system = UNIX
            target.writestr(entry, app[name], zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def unzip_app(template: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(template)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
