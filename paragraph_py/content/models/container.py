"""Read .glb and .gltf files, and write .glb."""

from __future__ import annotations

import binascii
import json
import re
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from paragraph_py.content.validation import ContentError, format_value

Json = dict[str, Any]
Item = TypeVar("Item")

MAX_OBJECTS = 200_000  # JSON lists and objects; a rigged figure has a few thousand
_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_DATA_URI = re.compile(r"data:[^,]{0,200};base64,")


@dataclass(frozen=True)
class Model:
    """A model's JSON, which has no `uri` left, and the bytes of each of its `bufferViews`."""

    tree: Json
    views: list[memoryview]


def as_index(value: object) -> int:
    """Return a valid count, offset or index. JavaScript would also accept "1", and Python -1."""
    if type(value) is not int or value < 0:
        raise ValueError(value)
    return value


def item_at(items: Sequence[Item], index: object) -> Item:
    """Return the item at an index that comes from a model's JSON."""
    return items[as_index(index)]


def _slice(data: memoryview, start: int, length: int) -> memoryview:
    if start + length > len(data):
        raise ContentError("the file is cut short; copy or export it again")
    return data[start : start + length]


def _read_chunk(data: memoryview, start: int, kind: bytes) -> memoryview:
    length, found = _CHUNK.unpack(_slice(data, start, _CHUNK.size))
    return _slice(data, start + _CHUNK.size, length) if found == kind else data[:0]


def read_gltf(data: memoryview) -> tuple[Json, memoryview]:
    """Return a file's JSON, and its binary chunk, which a .gltf file lacks."""
    wrong_version = ContentError("it is not glTF 2.0; export it as that, in a .glb file")
    text, binary = data, data[:0]
    if bytes(data[:4]) == b"glTF":
        _, version, length = _HEADER.unpack_from(data)
        if version != 2:
            raise wrong_version
        data = _slice(data, 0, length)
        text = _read_chunk(data, _HEADER.size, b"JSON")
        after = _HEADER.size + _CHUNK.size + len(text)
        binary = _read_chunk(data, after, b"BIN\0") if after < length else binary
    source = str(text, "utf-8-sig").rstrip("\0")
    if source.count("[") + source.count("{") > MAX_OBJECTS:
        raise ContentError(f"it has over {MAX_OBJECTS:,} lists and objects; simplify it")
    tree = json.loads(source)
    if not str(tree.get("asset", {}).get("version")).startswith("2."):
        raise wrong_version
    return tree, binary


def _decode_data_uri(uri: str) -> memoryview:
    if not (prefix := _DATA_URI.match(uri)):
        raise ContentError(
            f"it needs another file, {format_value(uri)}, and a model may fetch nothing; "
            "export it as one .glb file, with its textures inside"
        )
    return memoryview(binascii.a2b_base64(uri[prefix.end() :]))


def resolve_buffers(tree: Json, binary: memoryview) -> Model:
    """Slice out each buffer view, and move each image that is in a data URI into a view."""
    buffers = [
        _decode_data_uri(b["uri"]) if "uri" in b else binary for b in tree.pop("buffers", [])
    ]
    records = tree.setdefault("bufferViews", [])
    views = [
        _slice(
            item_at(buffers, v["buffer"]),
            as_index(v.get("byteOffset", 0)),
            as_index(v["byteLength"]),
        )
        for v in records
    ]
    for image in tree.get("images", []):
        if "uri" in image:
            image["bufferView"] = len(views)
            views.append(_decode_data_uri(image.pop("uri")))
            records.append({})
    return Model(tree, views)


def to_glb(model: Model) -> bytes:
    """Write a model with one buffer, which holds its views in order and nothing else."""
    binary, records = bytearray(), []
    for record, view in zip(model.tree["bufferViews"], model.views, strict=True):
        records.append(record | {"buffer": 0, "byteOffset": len(binary), "byteLength": len(view)})
        binary += view
        binary += bytes(-len(view) % 4)
    tree = model.tree | {"bufferViews": records, "buffers": [{"byteLength": len(binary)}]}
    text = json.dumps(tree, separators=(",", ":"), sort_keys=True, allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    chunks = (_CHUNK.pack(len(text), b"JSON"), text, _CHUNK.pack(len(binary), b"BIN\0"), binary)
    return b"".join((_HEADER.pack(b"glTF", 2, _HEADER.size + sum(map(len, chunks))), *chunks))
