"""What a page carries besides its points: words, hotspots and media. See docs/hotspots.md."""

from paragraph_py.content.hotspots import media_named
from paragraph_py.content.pages import page_json, read_media

__all__ = ["media_named", "page_json", "read_media"]
