"""The options of `site` and `serve` for a publisher's settings, such as title and logo."""

import argparse
from pathlib import Path
from typing import Any

from paragraph_py.cli.output import print_line
from paragraph_py.errors import ParagraphError
from paragraph_py.site.settings import SETTINGS, setting_errors, validate_settings

MAX_FILE_BYTES = 50 * 10**6


def add_setting_options(parser: argparse.ArgumentParser, description: str | None = None) -> None:
    options = parser.add_argument_group("your own site", description)
    for name, setting in SETTINGS.items():
        options.add_argument(f"--{name}", metavar=setting.metavar, help=setting.help)


def settings_from_options(args: argparse.Namespace) -> dict[str, Any]:
    """Return the validated settings that the options give."""
    values = {name: getattr(args, name) for name in SETTINGS}
    files = {name: Path(value) for name, value in values.items() if value and SETTINGS[name].url}
    return validate_settings(
        values | {name: _read_setting_file(name, path) for name, path in files.items()}
    )


def settings_for_rebuild(folder: Path, args: argparse.Namespace) -> dict[str, Any]:
    """Return the options' settings, and for any that is left out, that of the site in `folder`."""
    from paragraph_py.hosting.saved_settings import read_saved_settings

    values = settings_from_options(args)
    kept = read_saved_settings(folder, [name for name in SETTINGS if getattr(args, name) is None])
    if kept:
        print_line(
            f"Keeping the settings of the site in {folder}: --{', --'.join(kept)}. An empty value "
            f"clears one, as in --{next(iter(kept))}=."
        )
    return validate_settings(kept | values)


def _read_setting_file(name: str, path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise ParagraphError(
            f"--{name} {path}: cannot be read ({error.strerror}). Check its name."
        ) from error
    if not 0 < len(content) <= MAX_FILE_BYTES:
        size = f"over {MAX_FILE_BYTES // 10**6} MB" if content else "empty"
        raise ParagraphError(f"--{name} {path}: the file is {size}. Choose another.")
    if name == "logo":
        from paragraph_py.hosting.logo import read_logo

        with setting_errors(f"logo, {path}"):
            return read_logo(path, content)
    return content
