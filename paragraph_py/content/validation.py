"""Checks on values from a hotspot file or a pack, neither of which is trusted."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

SHOWN = 80  # characters of a value that a message repeats
# Control codes but tabs and line breaks, halves of surrogate pairs, and overrides of direction.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202d\u202e]")


class ContentError(ValueError):
    """A value breaks a rule. The message gives the cause and the remedy; callers add the place."""


@contextmanager
def error_context(place: str) -> Iterator[None]:
    """Name the place of any mistake in the block."""
    try:
        yield
    except ContentError as error:
        raise ContentError(f"{place}: {error}") from error


def format_value(value: object) -> str:
    """A value as a message repeats it."""
    if isinstance(value, dict | list | tuple):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= SHOWN else f"{text[:SHOWN]}..."


def strip_unprintable(text: str) -> str:
    """Leave out what is no part of plain text."""
    return _UNPRINTABLE.sub("", text)


def as_object(value: object, keys: Collection[str]) -> dict[str, Any]:
    """An object with no key but `keys`, since a misspelt one would be lost. Nulls are dropped."""
    if not isinstance(value, dict):
        raise ContentError(f"it is {format_value(value)}; write an object, in {{ }}")
    for key in value:
        if key not in keys:
            raise ContentError(f"the key {format_value(key)} is unknown; use {', '.join(keys)}")
    return {key: each for key, each in value.items() if each is not None}


def as_list(value: object, key: str, limit: int, *, least: int = 1) -> list[Any]:
    """A list of `least` to `limit` values."""
    if value is None:
        raise ContentError(f'"{key}" is missing; add it, as a list in [ ]')
    if not isinstance(value, list | tuple):
        raise ContentError(f'"{key}" is {format_value(value)}; write a list, in [ ]')
    if not least <= len(value) <= limit:
        raise ContentError(f'"{key}" has {len(value):,} entries; give {least} to {limit:,}')
    return list(value)


def as_text(value: object, key: str, limit: int) -> str:
    """Text that is not blank, of at most `limit` characters."""
    if value is not None and not isinstance(value, str):
        raise ContentError(f'"{key}" is {format_value(value)}; write text, in double quotes')
    if not value or value.isspace():
        raise ContentError(f'"{key}" is missing or empty; fill it in')
    if len(value) > limit:
        raise ContentError(f'"{key}" has {len(value):,} characters; shorten it to {limit:,}')
    return value


def as_page(value: object, pages: int) -> int:
    """The number of one of a document's pages."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not (isinstance(value, int) and not isinstance(value, bool) and 1 <= value <= pages):
        raise ContentError(
            f'"page" is {"missing" if value is None else format_value(value)}; give a number '
            f"from 1 to {pages}, without quotes, counting from the file's first page"
        )
    return value
