"""Typeset the demo's sample booklet from its source in static/booklet/."""

from .document import TITLE, build_booklet
from .errors import BookletError
from .media import build_hotspots
from .theme import font_licences

__all__ = ["TITLE", "BookletError", "build_booklet", "build_hotspots", "font_licences"]
