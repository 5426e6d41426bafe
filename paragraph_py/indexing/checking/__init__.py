"""Checking a finished pack: `report` is `paragraph check`, and `missing_text` is one part of it."""
