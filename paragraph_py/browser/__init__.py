"""The way in from JavaScript: buffers in, plain values out."""
