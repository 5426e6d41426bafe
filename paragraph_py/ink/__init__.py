"""The camera pen: turn the frames of a camera on a pen into strokes on the page."""
