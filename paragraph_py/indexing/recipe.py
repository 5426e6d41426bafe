"""The settings that decide how a pack is made."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from paragraph_py.indexing.building.keys import RingScheme, Scheme
from paragraph_py.indexing.extraction.layers import BUDGETS, page_layers
from paragraph_py.options import Detail
from paragraph_py.pack.points import Layer
from paragraph_py.sources.pages import PageImage


@dataclass(frozen=True)
class Recipe:
    """How a pack of one method and detail is made. It goes to other processes, so it pickles."""

    detail: str
    scheme: Scheme
    extract: Callable[[PageImage], Sequence[Layer]]
    zoom: float = 1

    @classmethod
    def of(cls, detail: Detail) -> Recipe:
        """The default method's."""
        extract = partial(page_layers, detail=detail)
        return cls(detail, RingScheme(detail), extract, BUDGETS[detail].zoom)
