"""A pack's named runs of bytes. Every read passes here, so bytes can be checked or fetched late."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from paragraph_py.geometry import Indices

CHUNK = 1 << 20  # bytes at a time, when a whole section is copied or checked


class Section:
    """Bytes in memory. A subclass holds bytes that are still to be checked, read or downloaded."""

    def __init__(self, data: bytes | bytearray | memoryview) -> None:
        self.data = memoryview(data)  # good only where `need` has said so

    def __len__(self) -> int:
        return len(self.data)

    def need(self, start: int, stop: int) -> None:
        """Make `data[start:stop]` good to use, or raise."""

    def need_many(self, starts: Indices, stops: Indices) -> None:
        """As `need`, for many short stretches at once."""

    def read(self, start: int, stop: int) -> memoryview:
        """Some of the bytes. This is the way to go through a section too large for memory."""
        self.need(start, stop)
        return self.data[start:stop]

    def read_all(self) -> memoryview:
        """All of the bytes."""
        return self.read(0, len(self))

    def chunks(self) -> Iterator[memoryview]:
        """All of the bytes, `CHUNK` at a time."""
        for start in range(0, len(self), CHUNK):
            yield self.read(start, min(start + CHUNK, len(self)))

    def verify(self) -> None:
        """Read all of the bytes, and keep none."""
        for _ in self.chunks():
            pass


Parts = Mapping[str, Section | memoryview | bytes]


class Sections(Mapping[str, memoryview]):
    """Sections by name. `sections[name]` needs all of one; `parts[name]` needs none of it."""

    parts: dict[str, Section]
    name: str

    def __init__(self, parts: Parts, name: str = "pack") -> None:
        """`name` is what error messages call the pack."""
        if isinstance(parts, Sections):
            name, parts = parts.name, parts.parts
        self.parts = {key: p if isinstance(p, Section) else Section(p) for key, p in parts.items()}
        self.name = name

    def __getitem__(self, name: str) -> memoryview:
        return self.parts[name].read_all()

    def __contains__(self, name: object) -> bool:
        return name in self.parts

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def __or__(self, others: Parts) -> Sections:
        """Add or replace sections, reading none."""
        return Sections(self.parts | Sections(others).parts, self.name)

    def without(self, *prefixes: str) -> Sections:
        """Leave out the sections whose names begin in any of these ways, reading none."""
        kept = {name: part for name, part in self.parts.items() if not name.startswith(prefixes)}
        return Sections(kept, self.name)
