"""What a page carries besides its points: words, hotspots and media. See docs/hotspots.md."""

from paragraph_py.content.hotspots import referenced_media
from paragraph_py.content.pages import page_json, read_media

__all__ = ["page_json", "read_media", "referenced_media"]
