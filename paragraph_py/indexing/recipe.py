"""The settings that decide how a pack is made."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.building.keys import KeyScheme, RingScheme
from paragraph_py.indexing.extraction.layers import BUDGETS, page_layers
from paragraph_py.indexing.scratch import IN_MEMORY, ScratchFactory
from paragraph_py.options import DEFAULT_METHOD, Detail
from paragraph_py.pack.points import Layer
from paragraph_py.sources.pages import PageImage

# Raise this whenever a page would be extracted differently. Journals of another version are then
# ignored, and `index --add` reads the files again that another version indexed.
INDEXER_VERSION = 3


@dataclass(frozen=True)
class Recipe:
    """How to index with one method and level of detail. It is pickled for worker processes."""

    detail: str
    scheme: KeyScheme
    extract: Callable[[PageImage], Sequence[Layer]]
    zoom: float = 1  # pages are rendered at this multiple of the usual resolution

    @classmethod
    def of(cls, detail: Detail) -> Recipe:
        """Return the default method's recipe for a level of detail."""
        extract = partial(page_layers, detail=detail)
        return cls(detail, RingScheme(detail), extract, BUDGETS[detail].zoom)

    def new_builder(self, scratch: ScratchFactory = IN_MEMORY) -> PackBuilder:
        """Return a builder for an empty pack."""
        return PackBuilder(self.scheme, self.detail, scratch)


def describe_recipe(method: str, detail: str) -> str:
    """Return the words for a method and level of detail in a message, such as "fine detail"."""
    return f"{detail} detail" if method == DEFAULT_METHOD else f"the method {method}"
