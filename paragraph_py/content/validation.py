"""Validators for JSON values from a hotspot file or a pack, neither of which is trusted."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

MAX_VALUE_LENGTH = 80  # characters of a value that an error message quotes
# Control codes other than tabs and line feeds, lone surrogates, and text direction overrides.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202d\u202e]")


class ContentError(ValueError):
    """A value is invalid.

    The message gives the cause and the remedy. Callers add the location with `error_context`.
    """


@contextmanager
def error_context(location: str) -> Iterator[None]:
    """Prefix the message of any `ContentError` raised in the block with its location."""
    try:
        yield
    except ContentError as error:
        raise ContentError(f"{location}: {error}") from error


def format_value(value: object) -> str:
    """Return a short description of a JSON value, for an error message."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= MAX_VALUE_LENGTH else f"{text[:MAX_VALUE_LENGTH]}..."


def strip_unprintable(text: str) -> str:
    """Return text without control codes, lone surrogates or direction overrides."""
    return _UNPRINTABLE.sub("", text)


def as_object(value: object, keys: Collection[str]) -> dict[str, Any]:
    """Return a JSON object without its null values.

    Any key outside `keys` is an error, since a misspelt one would otherwise be silently ignored.
    """
    if not isinstance(value, dict):
        raise ContentError(f"it is {format_value(value)}; write an object, in {{ }}")
    for key in value:
        if key not in keys:
            raise ContentError(f"the key {format_value(key)} is unknown; use {', '.join(keys)}")
    return {key: each for key, each in value.items() if each is not None}


def as_list(value: object, key: str, limit: int, *, least: int = 1) -> list[Any]:
    """Return a JSON list of `least` to `limit` entries. Errors call it `key`."""
    if value is None:
        raise ContentError(f'"{key}" is missing; add it, as a list in [ ]')
    if not isinstance(value, list | tuple):
        raise ContentError(f'"{key}" is {format_value(value)}; write a list, in [ ]')
    if not least <= len(value) <= limit:
        raise ContentError(f'"{key}" has {len(value):,} entries; give {least} to {limit:,}')
    return list(value)


def as_text(value: object, key: str, limit: int) -> str:
    """Return a non-blank string of at most `limit` characters. Errors call it `key`."""
    if value is not None and not isinstance(value, str):
        raise ContentError(f'"{key}" is {format_value(value)}; write text, in double quotes')
    if not value or value.isspace():
        raise ContentError(f'"{key}" is missing or empty; fill it in')
    if len(value) > limit:
        raise ContentError(f'"{key}" has {len(value):,} characters; shorten it to {limit:,}')
    return value


def as_page(value: object, pages: int) -> int:
    """Return a page number from 1 to `pages`. A whole float, such as 2.0, is accepted."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not (isinstance(value, int) and not isinstance(value, bool) and 1 <= value <= pages):
        raise ContentError(
            f'"page" is {"missing" if value is None else format_value(value)}; give a number '
            f"from 1 to {pages}, without quotes, counting from the file's first page"
        )
    return value
