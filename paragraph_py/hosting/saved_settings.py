"""Read the settings of the site that a folder already holds, which a rebuild keeps."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from paragraph_py.errors import ParagraphError
from paragraph_py.site.files import MANIFEST
from paragraph_py.site.settings import SETTINGS, validate_settings


def read_saved_settings(folder: Path, names: Collection[str]) -> dict[str, Any]:
    """Return those of the named settings that a folder's site.json has, validated."""
    try:
        saved = dict(json.loads((folder / MANIFEST).read_bytes())["settings"])
    except (OSError, ValueError, KeyError, TypeError):
        # There is no site yet, or one from before settings. `write_site` refuses an edited file.
        return {}
    settings: dict[str, Any] = {}
    for name in filter(saved.__contains__, names):
        url = SETTINGS[name].url
        try:
            settings |= validate_settings(
                {name: (folder / url).read_bytes() if url else str(saved[name])}
            )
        except (OSError, ParagraphError) as error:
            raise ParagraphError(
                f"{folder / (url or MANIFEST)}: the site's {name} is missing or damaged. Give "
                f"--{name} again, or clear it with --{name}=."
            ) from error
    return settings
