"""The pack's envelope: named sections of bytes, each checksummed. See docs/pack-format.md."""

from __future__ import annotations

import json
import mmap
import os
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from paragraph_py.errors import PackError
from paragraph_py.pack.atomic import replacing

MAGIC = b"\x89PARA\r\n\x1a"  # as in PNG: a transfer in text mode damages it
VERSION = 1
BLOCK = 1 << 20  # bytes under one checksum, so that part of a large section can be checked alone
ALIGN = 8  # bytes; arrays are used in place
MAX_JSON = 1 << 28  # bytes once unpacked: many times the names and labels of a million pages
_HEADER = struct.Struct("<8sIII")  # magic, version, the directory's length and checksum


class DamageError(ValueError):
    """The bytes break the format; the message says how."""


def require(condition: object, fault: str) -> None:
    """Stop reading unless the format's rule holds."""
    if not condition:
        raise DamageError(fault)


def pack_json(value: object) -> bytes:
    """Encode a JSON section."""
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 9)


def unpack_json(data: memoryview) -> Any:
    """Decode a JSON section."""
    stream = zlib.decompressobj()
    text = stream.decompress(data, MAX_JSON)
    require(stream.eof and not stream.unused_data, "a section does not unpack")
    return json.loads(text)


def _checksums(data: memoryview) -> list[int]:
    return [zlib.crc32(data[start : start + BLOCK]) for start in range(0, len(data), BLOCK)]


def write(path: str | os.PathLike[str], sections: Mapping[str, memoryview]) -> None:
    """Write sections to a file, all or nothing."""
    listing = [
        {"name": name, "length": len(data), "crc32": _checksums(data)}
        for name, data in sections.items()
    ]
    directory = json.dumps(listing, separators=(",", ":")).encode()
    try:
        with replacing(path) as file:
            file.write(_HEADER.pack(MAGIC, VERSION, len(directory), zlib.crc32(directory)))
            file.write(directory)
            for data in sections.values():
                file.write(bytes(-file.tell() % ALIGN))
                file.write(data)
    except OSError as error:
        raise PackError(
            f"{path}: cannot be written ({error.strerror}); choose another place for it."
        ) from error


def _map(path: str | os.PathLike[str]) -> memoryview:
    try:
        with Path(path).open("rb") as file:
            if file.read(len(MAGIC)) != MAGIC:
                raise PackError(f"{path}: not a pack; make one with `paragraph index`.")
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise PackError(f"{path}: cannot be read ({error.strerror}); check the path.") from error


def read(path: str | os.PathLike[str]) -> dict[str, memoryview]:
    """Map a file, and check every byte of it."""
    data = _map(path)
    require(len(data) >= _HEADER.size, "it is cut short")
    _, version, length, checksum = _HEADER.unpack_from(data)
    if version != VERSION:
        raise PackError(
            f"{path}: a pack of format {version}, and this pARagraph reads format {VERSION}; "
            "upgrade pARagraph."
        )
    end = _HEADER.size + length
    directory = data[_HEADER.size : end]
    require(zlib.crc32(directory) == checksum, "its directory fails its checksum")
    sections = {}
    for entry in json.loads(bytes(directory)):
        start = end + -end % ALIGN
        require(not any(data[end:start]), "its padding is not blank")
        end = start + entry["length"]
        require(start <= end <= len(data), "it is cut short")
        section = sections[str(entry["name"])] = data[start:end]
        require(_checksums(section) == entry["crc32"], "a section fails its checksum")
    require(end == len(data), "it runs on past its end")
    return sections
