"""A frame to matches."""
