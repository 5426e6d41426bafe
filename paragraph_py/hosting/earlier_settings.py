"""The settings of the site that a folder already holds, which a rebuild keeps."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from paragraph_py.errors import ParagraphError
from paragraph_py.site.files import MANIFEST
from paragraph_py.site.settings import SETTINGS, validate_settings


def earlier_settings(folder: Path, but: Collection[str]) -> dict[str, Any]:
    """Return the checked settings in a folder's site.json, except those named in `but`."""
    try:
        entry = dict(json.loads((folder / MANIFEST).read_bytes())["settings"])
    except (OSError, ValueError, KeyError, TypeError):
        # There is no site yet, or one from before settings. `write_site` refuses an edited file.
        return {}
    kept: dict[str, Any] = {}
    for name in (name for name in SETTINGS if name in entry and name not in but):
        url = SETTINGS[name].url
        try:
            kept |= validate_settings(
                {name: (folder / url).read_bytes() if url else str(entry[name])}
            )
        except (OSError, ParagraphError) as error:
            raise ParagraphError(
                f"{folder / (url or MANIFEST)}: the site's {name} is missing or damaged. Give "
                f"--{name} again, or clear it with --{name}=."
            ) from error
    return kept
