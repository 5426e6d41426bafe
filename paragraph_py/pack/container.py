"""Read and write a pack file: named, checksummed sections of bytes. See docs/pack-format.md."""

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
VERSION = 3  # of the format that is written
OLDEST_VERSION = 2  # that can be read: the first one that was released
BLOCK = CHUNK  # bytes covered by each checksum in the directory
# A query reads only a few bytes of these sections, so large ones also get finer checksums.
RANDOM_ACCESS = ("recognition.points", "recognition.table.")
FINE_BLOCK = 4096  # bytes covered by each fine checksum
MIN_FINE_SECTION_BYTES = 4 << 20  # a section must be longer than this to get fine checksums
FINE_CHECKSUMS = "recognition.checksums."  # followed by the name of the section that they cover
MAX_EAGER_CHECK_BYTES = 16 << 20  # a file up to this size is checked on opening, in a few ms
ALIGN = 8  # bytes; sections are aligned so that arrays can use them without a copy
MAX_JSON = 1 << 28  # bytes once decompressed: enough for the records of a million documents
HEADER = struct.Struct("<8sIII")  # magic, version, the directory's length and its checksum


class Entry(NamedTuple):
    """An entry of the directory: where one section lies in the file."""

    name: str
    offset: int
    length: int
    checksums: list[int]  # one for each `BLOCK`


def pack_json(value: object) -> bytes:
    """Encode a value as a section of compressed JSON."""
    text = json.dumps(value, separators=(",", ":")).encode()
    if len(text) > MAX_JSON:
        raise PackError("Too many names and labels for one pack; make several packs.")
    return zlib.compress(text, 9)


def unpack_json(data: bytes | memoryview) -> Any:
    """Decode a section of compressed JSON."""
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


def iter_file_chunks(sections: Parts) -> Iterator[bytes | memoryview]:
    """Yield the bytes of a pack file in order, without holding all of them in memory."""
    parts = Sections(sections).without(FINE_CHECKSUMS).parts
    if sum(map(len, parts.values())) > MAX_BYTES:
        raise PackError(f"A pack holds {MAX_BYTES >> 40} TiB at most; make several packs.")
    parts |= {
        FINE_CHECKSUMS + name: Section(_fine_checksums(part))
        for name, part in parts.items()
        if name.startswith(RANDOM_ACCESS) and len(part) > MIN_FINE_SECTION_BYTES
    }
    listing = [
        {"name": name, "length": len(part), "crc32": [*map(zlib.crc32, part.chunks())]}
        for name, part in parts.items()
    ]
    directory = json.dumps(listing, separators=(",", ":")).encode()
    yield (
        HEADER.pack(MAGIC, VERSION, len(directory), directory_checksum(directory, VERSION))
        + directory
    )
    end = HEADER.size + len(directory)
    for part in parts.values():
        yield bytes(-end % ALIGN)
        yield from part.chunks()
        end += -end % ALIGN + len(part)


def to_bytes(sections: Parts) -> bytes:
    """Return the bytes of a pack file."""
    return b"".join(iter_file_chunks(sections))


def write(path: str | os.PathLike[str], sections: Parts) -> None:
    """Write a pack file atomically, waiting for any other writer to finish first."""
    with locked(path), explain_write_errors(path), atomic_write(path) as file:
        file.writelines(iter_file_chunks(sections))


def directory_checksum(directory: bytes, version: int) -> int:
    """Return the directory's CRC-32.

    From format 3 on it covers the version too, so a damaged version cannot pass for an older one.
    """
    return zlib.crc32(directory if version < 3 else struct.pack("<I", version) + directory)


def head_size(start: bytes | memoryview) -> int:
    """Return the length of the header and directory, given a file's first `HEADER.size` bytes."""
    require(start[: len(MAGIC)] == MAGIC, "it does not begin as a pack does")
    require(len(start) >= HEADER.size, "it is cut short")
    _, version, length, _ = HEADER.unpack_from(start)
    if not OLDEST_VERSION <= version <= VERSION:
        raise UnsupportedError(
            f"a pack of format {version}, and this pARagraph reads {OLDEST_VERSION} to {VERSION}"
        )
    require(length <= MAX_JSON, "its directory is too long")
    return HEADER.size + int(length)


def entries(head: bytes | memoryview, file_size: int) -> list[Entry]:
    """Parse and check the directory. `head` is at least a file's first `head_size` bytes."""
    end = head_size(head)
    directory = bytes(head[HEADER.size : end])
    require(end <= file_size, "it is cut short")
    _, version, _, expected = HEADER.unpack_from(head)
    require(directory_checksum(directory, version) == expected, "its directory fails its checksum")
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


def _block_checksums(
    entry: Entry, data_by_name: dict[str, memoryview], fine: bool
) -> tuple[NDArray[np.uint32], int]:
    """Return a section's checksums, and how many bytes each one covers."""
    if not fine or FINE_CHECKSUMS + entry.name not in data_by_name:
        return np.array(entry.checksums, np.uint32), BLOCK
    # These need no check of their own: a corrupt checksum can only make its block fail.
    checksums = np.frombuffer(data_by_name[FINE_CHECKSUMS + entry.name], "<u4")
    require(len(checksums) == -(-entry.length // FINE_BLOCK), "its checksums are miscounted")
    return checksums, FINE_BLOCK


def parse(data: mmap.mmap | bytes | memoryview, name: str) -> Sections:
    """Split a pack file into its sections. `name` is what error messages call the file.

    A small file's checksums are verified now, and a large file's as each block is first read.
    """
    file, is_small = MappedFile(data, name), len(data) <= MAX_EAGER_CHECK_BYTES
    with as_pack_error(name):
        directory = entries(file.data, len(data))
        data_by_name = {e.name: file.data[e.offset : e.offset + e.length] for e in directory}
        parts, end = {}, head_size(file.data)
        for entry in directory:
            require(not any(file.data[end : entry.offset]), "its padding is not blank")
            end = entry.offset + entry.length
            part = MappedSection(
                file, data_by_name[entry.name], *_block_checksums(entry, data_by_name, not is_small)
            )
            parts[entry.name] = Section(part.read_all()) if is_small else part
    return Sections(parts, name)


@contextmanager
def _explain_read_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PackError(f"{path}: cannot be read ({error.strerror}); check the path.") from error


def open_pack(path: str | os.PathLike[str]) -> BinaryIO:
    """Open a file for reading, after checking that it starts like a pack."""
    with _explain_read_errors(path), ExitStack() as on_failure:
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
    """Memory-map an open pack file, and return its sections. The file may then be closed."""
    # Mapping raises `ValueError` for a file that has just been emptied.
    with _explain_read_errors(name), as_pack_error(name):
        data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return parse(data, name)


def read(path: str | os.PathLike[str]) -> Sections:
    """Memory-map the pack file at a path, and return its sections."""
    with open_pack(path) as file:
        return mapped(file, os.fspath(path))


def snapshot(path: str | os.PathLike[str]) -> Sections:
    """Memory-map a temporary copy of a pack file, so that changes to the file do not affect it."""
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
