"""The pack's envelope: named sections of bytes, each checksummed. See docs/pack-format.md."""

from __future__ import annotations

import io
import json
import mmap
import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paragraph_py.errors import PackError
from paragraph_py.pack.atomic import atomic_write, explain_write_errors, locked
from paragraph_py.pack.damage import UnsupportedError, as_pack_error, require
from paragraph_py.pack.limits import MAX_BYTES
from paragraph_py.pack.mapped import MappedFile, MappedSection
from paragraph_py.pack.sections import CHUNK, Parts, Section, Sections
from paragraph_py.pack.sharing import open_shared

MAGIC = b"\x89PARA\r\n\x1a"  # as in PNG: a transfer in text mode damages it
VERSION = 3
BLOCK = CHUNK  # bytes under one of the directory's checksums
# A query reads a few bytes here and there in these sections, so large ones have finer checksums.
SCATTERED = ("recognition.points", "recognition.table.")
FINE_BLOCK, FINE_FROM = 4096, 4 << 20  # bytes under one checksum, and in the section
FINE_CHECKSUMS = "recognition.checksums."  # and then the name of the section that they are of
CHECKED_AT_ONCE = 16 << 20  # bytes: a file up to this size takes a few milliseconds to check
ALIGN = 8  # bytes; arrays are used in place
MAX_JSON = 1 << 28  # bytes once unpacked: the names and labels of a million documents
HEADER = struct.Struct("<8sIII")  # magic, version, the directory's length and checksum


class Entry(NamedTuple):
    """Where a section lies in the file."""

    name: str
    offset: int
    length: int
    checksums: list[int]  # one for each `BLOCK`


def pack_json(value: object) -> bytes:
    """Encode a JSON section."""
    text = json.dumps(value, separators=(",", ":")).encode()
    if len(text) > MAX_JSON:
        raise PackError("Too many names and labels for one pack; make several packs.")
    return zlib.compress(text, 9)


def unpack_json(data: bytes | memoryview) -> Any:
    """Decode a JSON section."""
    stream = zlib.decompressobj()
    text = stream.decompress(data, MAX_JSON)
    require(stream.eof and not stream.unused_data, "a section does not unpack")
    return json.loads(text)


def _fine_checksums(section: Section) -> bytes:
    return b"".join(
        struct.pack("<I", zlib.crc32(chunk[start : start + FINE_BLOCK]))
        for chunk in section.chunks()
        for start in range(0, len(chunk), FINE_BLOCK)
    )


def pieces(sections: Parts) -> Iterator[bytes | memoryview]:
    """A pack file from start to end, a little at a time."""
    parts = Sections(sections).without(FINE_CHECKSUMS).parts
    if sum(map(len, parts.values())) > MAX_BYTES:
        raise PackError(f"A pack holds {MAX_BYTES >> 40} TiB at most; make several packs.")
    parts |= {
        FINE_CHECKSUMS + name: Section(_fine_checksums(part))
        for name, part in parts.items()
        if name.startswith(SCATTERED) and len(part) > FINE_FROM
    }
    listing = [
        {"name": name, "length": len(part), "crc32": [*map(zlib.crc32, part.chunks())]}
        for name, part in parts.items()
    ]
    directory = json.dumps(listing, separators=(",", ":")).encode()
    yield HEADER.pack(MAGIC, VERSION, len(directory), checksum(directory, VERSION)) + directory
    end = HEADER.size + len(directory)
    for part in parts.values():
        yield bytes(-end % ALIGN)
        yield from part.chunks()
        end += -end % ALIGN + len(part)


def to_bytes(sections: Parts) -> bytes:
    """A pack file in memory."""
    return b"".join(pieces(sections))


def write(path: str | os.PathLike[str], sections: Parts) -> None:
    """Write sections to a file, all or nothing, and never while another writer is at work."""
    with locked(path), explain_write_errors(path), atomic_write(path) as file:
        file.writelines(pieces(sections))


def checksum(directory: bytes, version: int) -> int:
    """From format 3 on this covers the version too, so that damage cannot pass for an older one."""
    return zlib.crc32(directory if version < 3 else struct.pack("<I", version) + directory)


def head_size(start: bytes | memoryview) -> int:
    """The bytes of the header and directory together, given the first `HEADER.size` of a file."""
    require(start[: len(MAGIC)] == MAGIC, "it does not begin as a pack does")
    require(len(start) >= HEADER.size, "it is cut short")
    _, version, length, _ = HEADER.unpack_from(start)
    if not 1 <= version <= VERSION:
        raise UnsupportedError(
            f"a pack of format {version}, and this pARagraph reads up to {VERSION}"
        )
    require(length <= MAX_JSON, "its directory is too long")
    return HEADER.size + int(length)


def entries(head: bytes | memoryview, file_size: int) -> list[Entry]:
    """Read the directory from the first `head_size` bytes of a file, or more."""
    end = head_size(head)
    directory = bytes(head[HEADER.size : end])
    require(end <= file_size, "it is cut short")
    _, version, _, expected = HEADER.unpack_from(head)
    require(checksum(directory, version) == expected, "its directory is spoilt")
    found = {}
    for entry in json.loads(directory):
        name, length, checksums = entry["name"], entry["length"], [*map(int, entry["crc32"])]
        start = end + -end % ALIGN
        require(isinstance(name, str) and name not in found, "a section is misnamed")
        require(isinstance(length, int) and 0 <= length <= file_size - start, "it is cut short")
        require(len(checksums) == -(-length // BLOCK), "its checksums are miscounted")
        found[name], end = Entry(name, start, length, checksums), start + length
    require(end == file_size, "it runs on past its end")
    return list(found.values())


def _blocks(
    entry: Entry, places: dict[str, memoryview], fine: bool
) -> tuple[NDArray[np.uint32], int]:
    """A section's checksums, and the bytes under each."""
    if not fine or FINE_CHECKSUMS + entry.name not in places:
        return np.array(entry.checksums, np.uint32), BLOCK
    # These need no check of their own: a spoilt one can only make its block fail.
    checksums = np.frombuffer(places[FINE_CHECKSUMS + entry.name], "<u4")
    require(len(checksums) == -(-entry.length // FINE_BLOCK), "its checksums are miscounted")
    return checksums, FINE_BLOCK


def parse(data: mmap.mmap | bytes | memoryview, name: str) -> Sections:
    """Find the sections of a whole file. A small one is checked now, a large one as it is used."""
    file, small = MappedFile(data, name), len(data) <= CHECKED_AT_ONCE
    with as_pack_error(name):
        listed = entries(file.data, len(data))
        places = {e.name: file.data[e.offset : e.offset + e.length] for e in listed}
        parts, end = {}, head_size(file.data)
        for entry in listed:
            require(not any(file.data[end : entry.offset]), "its padding is not blank")
            end = entry.offset + entry.length
            part = MappedSection(file, places[entry.name], *_blocks(entry, places, not small))
            parts[entry.name] = Section(part.read_all()) if small else part
    return Sections(parts, name)


@contextmanager
def _reading(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PackError(f"{path}: cannot be read ({error.strerror}); check the path.") from error


def open_pack(path: str | os.PathLike[str]) -> BinaryIO:
    """Open a file that begins as a pack does."""
    with _reading(path), ExitStack() as on_failure:
        # Opening a named pipe would wait for a writer.
        file = io.BytesIO() if Path(path).is_fifo() else open_shared(path)
        on_failure.enter_context(file)
        if file.read(len(MAGIC)) != MAGIC:
            raise PackError(f"{path}: not a pack; make one with `paragraph index`.")
        if os.fstat(file.fileno()).st_size > MAX_BYTES:
            raise PackError(f"{path}: larger than any pack can be; copy it afresh.")
        file.seek(0)
        on_failure.pop_all()
        return file


def mapped(file: IO[bytes], name: str) -> Sections:
    """Map an open file, which may then be closed."""
    with _reading(name), as_pack_error(name):  # one that has just been emptied cannot be mapped
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return parse(data, name)


def read(path: str | os.PathLike[str]) -> Sections:
    """Map a file."""
    with open_pack(path) as file:
        return mapped(file, os.fspath(path))


def snapshot(path: str | os.PathLike[str]) -> Sections:
    """Map a nameless copy of a file, which stays as it is whatever is done to the original."""
    import shutil
    from tempfile import TemporaryFile

    with open_pack(path) as file:
        try:
            with TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                copy.flush()
                return mapped(copy, os.fspath(path))
        except OSError as error:
            raise PackError(
                f"{path}: cannot be copied to the temporary folder ({error.strerror}); set TMPDIR "
                "to a folder with room, or serve it with --search."
            ) from error
