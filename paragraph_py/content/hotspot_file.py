"""Read a hotspot file and its media from disk, and write a pack's media back out."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

from paragraph_py.content.hotspot_json import HotspotError, HotspotUpdate, replace_hotspots
from paragraph_py.content.media import check_length
from paragraph_py.content.pages import read_media
from paragraph_py.content.validation import ContentError, format_value
from paragraph_py.pack.atomic import atomic_write
from paragraph_py.pack.store import Store

MAX_FILE_BYTES = 256 << 20  # about a million hotspots, as `paragraph hotspots` prints them
# Opening ones: a hotspot has about five, and each takes 70 bytes of memory to parse.
MAX_BRACKETS = 10_000_000


def _reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build a JSON object. `json` would silently keep only the last of two equal keys."""
    value = dict(pairs)
    if len(value) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        place = f"the hotspot {format_value(value['title'])}" if "title" in value else "an object"
        raise ContentError(f"{place} has the key {format_value(key)} twice; keep one")
    return value


def _load_json(path: Path) -> object:
    """Parse a hotspot file, within the limits. Raises `HotspotError`."""
    try:
        with path.open("rb") as file:
            too_long = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            data = b"" if too_long else file.read(MAX_FILE_BYTES + 1)  # a pipe has no size
        if too_long or len(data) > MAX_FILE_BYTES:
            raise ContentError(f"it is over {MAX_FILE_BYTES >> 20} MB; split the pack")
        if data.count(b"[") + data.count(b"{") > MAX_BRACKETS:
            raise ContentError(
                "it has too many lists and objects; check that it is the hotspot file"
            )
        return json.loads(data, object_pairs_hook=_reject_duplicate_keys)
    except OSError as error:
        problem = f"cannot be read ({error.strerror}); check the path"
    except UnicodeDecodeError:
        problem = "it is not Unicode text; save it as UTF-8"
    except json.JSONDecodeError as error:
        problem = (
            f"line {error.lineno}, column {error.colno}: not JSON ({error.msg}); use straight "
            "double quotes, no comments, and no comma before ] or }"
        )
    except ContentError as error:
        problem = str(error)
    except MemoryError:
        problem = "there is not enough memory to read it; check that it is the hotspot file"
    except (ValueError, RecursionError):
        problem = "it nests too deeply, or a number is too long; check that it is the hotspot file"
    raise HotspotError(f"{path}: {problem}.")


def _match_accents(folder: Path, src: str) -> Path:
    """Return the path of `src` in the Unicode form that exists. macOS decomposes accents."""
    paths = [folder / src, *(folder / unicodedata.normalize(form, src) for form in ("NFC", "NFD"))]
    return next(filter(os.path.lexists, paths), paths[0])


def _read_media_file(folder: Path, src: str) -> bytes:
    """Read a file in or below `folder`. No path or symbolic link may lead outside it."""
    remedy = "put the file in or below the hotspot file's folder, and give its path from there"
    if re.match(r"[a-zA-Z][-+.\w]+:(//|.*,)", src):
        raise ContentError(f"media cannot come from an address; {remedy}")
    if PureWindowsPath(src).anchor:  # which covers "/" too
        raise ContentError(f"the path is absolute; {remedy}")
    try:
        root = folder.resolve()
        path = _match_accents(root, src.replace("\\", "/")).resolve()
        if not path.is_relative_to(root):
            raise ContentError(f"it lies outside the folder; {remedy}")
        if not path.is_file():  # reading a pipe or a device might never end
            raise ContentError(f"there is no such file; {remedy}")
        check_length(path.stat().st_size)
        return path.read_bytes()
    except ContentError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "no file can have that path"
        raise ContentError(f"it cannot be read ({cause}); check the path") from error


def apply_hotspot_file(store: Store, path: Path, *, pdf_links: bool = False) -> HotspotUpdate:
    """Return a copy of a pack with the hotspots of a file. Raises `HotspotError`."""
    return replace_hotspots(
        store,
        _load_json(path),
        partial(_read_media_file, path.parent),
        name=str(path),
        pdf_links=pdf_links,
    )


def apply_hotspots(
    store: Store, hotspots: object, folder: str | os.PathLike[str], *, pdf_links: bool = False
) -> HotspotUpdate:
    """Return a copy of a pack with new hotspots.

    `hotspots` is a hotspot file's path, or the JSON that one would hold, with its media in
    `folder`.
    """
    if isinstance(hotspots, str | os.PathLike):
        return apply_hotspot_file(store, Path(hotspots), pdf_links=pdf_links)
    return replace_hotspots(
        store, hotspots, partial(_read_media_file, Path(folder)), pdf_links=pdf_links
    )


def save_media(store: Store, entries: Iterable[Mapping[str, Any]], folder: Path) -> None:
    """Write the media of `hotspots_json`'s entries, so that they can be set on another pack."""
    names = {action["src"] for entry in entries for action in entry["actions"] if "src" in action}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in sorted(names):
            with atomic_write(folder / name) as file:
                file.write(read_media(store, name)[0])
    except OSError as error:
        raise HotspotError(
            f"{folder}: cannot be written ({error.strerror}); name another folder."
        ) from error
