"""A camera on a pen: from its frames to strokes on the page."""
