"""A page's words, hotspots and media, as opposed to its points. See docs/hotspots.md."""

from paragraph_py.content.hotspots import referenced_media
from paragraph_py.content.pages import page_json, read_media

__all__ = ["page_json", "read_media", "referenced_media"]
