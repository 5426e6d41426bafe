"""The publisher's settings for a site, each defined once, in `SETTINGS`.

A row there makes an option of `site` and `serve`, and an entry in site.json's "settings", from
which a rebuild restores it. `assembly.py` applies the settings to the app's files.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from paragraph_py.errors import ParagraphError
from paragraph_py.language_tags import parse_language_tag
from paragraph_py.options import one_line
from paragraph_py.site.languages import checked_strings

# The checked settings by name: text, or a file's bytes. One that is not set is absent.
Settings = Mapping[str, Any]

MAX_TITLE, MAX_DESCRIPTION, MAX_ADDRESS = 100, 300, 500  # characters


@dataclass(frozen=True)
class Setting:
    """One setting of a site.

    Attributes:
        metavar: the placeholder for its value in `--help`.
        help: its description there.
        check: returns a value in its stored form, or raises ValueError with the cause and the
            remedy. It must accept its own result.
        url: for a setting that is a file, where the site holds it.
    """

    metavar: str
    help: str
    check: Callable[[Any], Any]
    url: str = ""


def _check_colour(text: str) -> str:
    match = re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", text.strip().lower())
    if not match:
        raise ValueError(f"{text!r:.40} is not a colour such as '#0b5d4e'; give it as '#RRGGBB'.")
    return "#" + "".join(digit * (6 // len(match[1])) for digit in match[1])


def _check_logo(png: bytes) -> bytes:
    # Imported here, since every command's options are built from this module, and numpy is slow.
    from paragraph_py.site.png import read_png

    read_png(png)
    return png


def _check_address(text: str) -> str:
    address = one_line(text, MAX_ADDRESS)
    if not re.fullmatch(r"https?://[^\s/?#@]+(/[^\s?#]*)?", address):
        raise ValueError(
            f"{address!r:.60} is not an address such as https://example.org/guide/; give one in "
            "full, with no query."
        )
    return address.removesuffix("/index.html").rstrip("/") + "/"


SETTINGS = {
    "title": Setting(
        "TEXT",
        "the site's name; with one, the home screen is for readers",
        lambda text: one_line(text, MAX_TITLE),
    ),
    "description": Setting(
        "TEXT",
        "a sentence for the home screen and for link previews",
        lambda text: one_line(text, MAX_DESCRIPTION),
    ),
    "logo": Setting(
        "FILE", "a picture for the home screen and the icons", _check_logo, "site-logo.png"
    ),
    "colour": Setting(
        "'#RRGGBB'", "of the buttons, the links and the installed app", _check_colour
    ),
    "address": Setting(
        "URL", "where the site will be, for a link preview's picture", _check_address
    ),
    "language": Setting(
        "CODE", "for browsers whose own the site lacks; default en", parse_language_tag
    ),
    "strings": Setting(
        "FILE", "your own wording, or another language, in JSON", checked_strings, "strings.json"
    ),
}


@contextmanager
def setting_errors(name: str) -> Iterator[None]:
    """Turn a ValueError in the block into a `ParagraphError` about the named setting."""
    try:
        yield
    except ValueError as error:
        raise ParagraphError(f"The site's {name}: {error}") from error


def validate_settings(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return settings in their stored form, in the order of `SETTINGS`, without empty ones."""
    settings = {}
    for name, setting in SETTINGS.items():
        with setting_errors(name):
            settings[name] = values.get(name) and setting.check(values[name])
    return {name: value for name, value in settings.items() if value}


def setting_files(settings: Settings) -> dict[str, bytes]:
    """Return the settings that are files, by their URLs in the site."""
    return {SETTINGS[name].url: value for name, value in settings.items() if SETTINGS[name].url}


def manifest_entry(settings: Settings) -> dict[str, str]:
    """Return site.json's "settings", in which a file is represented by its URL."""
    return {name: SETTINGS[name].url or value for name, value in settings.items()}
