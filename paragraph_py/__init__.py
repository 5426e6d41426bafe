"""pARagraph: recognise printed pages by the arrangement of their words."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from paragraph_py.api import Pack, index, merge, remove
    from paragraph_py.content.hotspots import Hotspot
    from paragraph_py.content.words import Word
    from paragraph_py.errors import ParagraphError
    from paragraph_py.indexing.updating.notices import PackWarning
    from paragraph_py.ink.pen import Pen
    from paragraph_py.recognition.match import Match, Result
    from paragraph_py.tracking.tracker import Tracker

__all__ = [
    "Hotspot",
    "Match",
    "Pack",
    "PackWarning",
    "ParagraphError",
    "Pen",
    "Result",
    "Tracker",
    "Word",
    "index",
    "merge",
    "remove",
]

# Where each name is defined. It is imported on first use, so that `paragraph --help` does not wait
# for numpy.
_MODULES = {
    "Hotspot": "content.hotspots",
    "Match": "recognition.match",
    "Pack": "api",
    "PackWarning": "indexing.updating.notices",
    "ParagraphError": "errors",
    "Pen": "ink.pen",
    "Result": "recognition.match",
    "Tracker": "tracking.tracker",
    "Word": "content.words",
    "index": "api",
    "merge": "api",
    "remove": "api",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
