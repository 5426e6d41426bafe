"""A pack's named sections of bytes.

Every read passes through here, so that a subclass can verify or download bytes on first use.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from paragraph_py.geometry import Indices

CHUNK = 1 << 20  # bytes at a time, when a whole section is copied or checked


class Section:
    """A section whose bytes are in memory. Subclasses verify, read or download them lazily."""

    def __init__(self, data: bytes | bytearray | memoryview) -> None:
        self.data = memoryview(data)  # call `need` on a range before using it

    def __len__(self) -> int:
        return len(self.data)

    def need(self, start: int, stop: int) -> None:
        """Make `data[start:stop]` valid, or raise an error if that cannot be done."""

    def need_many(self, starts: Indices, stops: Indices) -> None:
        """Do as `need` does, for many short ranges at once."""

    def read(self, start: int, stop: int) -> memoryview:
        """Return a range of the bytes. Use this to go through a section too large for memory."""
        self.need(start, stop)
        return self.data[start:stop]

    def read_all(self) -> memoryview:
        """Return all of the bytes."""
        return self.read(0, len(self))

    def chunks(self) -> Iterator[memoryview]:
        """Yield all of the bytes, `CHUNK` at a time."""
        for start in range(0, len(self), CHUNK):
            yield self.read(start, min(start + CHUNK, len(self)))

    def verify(self) -> None:
        """Read every byte once, so that every checksum is checked. Raises `PackError`."""
        for _ in self.chunks():
            pass


Parts = Mapping[str, Section | memoryview | bytes]


class Sections(Mapping[str, memoryview]):
    """Sections by name. `sections[name]` reads a whole section; `parts[name]` reads nothing."""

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
        """Return a copy with some sections added or replaced, without reading any."""
        return Sections(self.parts | Sections(others).parts, self.name)

    def without(self, *prefixes: str) -> Sections:
        """Return a copy that lacks the sections with these prefixes, without reading any."""
        kept = {name: part for name, part in self.parts.items() if not name.startswith(prefixes)}
        return Sections(kept, self.name)

    def verify(self) -> None:
        """Verify every section. Raises `PackError`."""
        for part in self.parts.values():
            part.verify()
