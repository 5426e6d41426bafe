"""Limits on a pack's size and on indexing time. `paragraph --help` reads these without numpy."""

MAX_PAGES = 5_000_000
MAX_DOCUMENTS = 1_000_000
MAX_POINTS = (1 << 32) - 1  # an entry of the table has 32 bits for a point's number
MAX_BYTES = 1 << 40
PAGE_SECONDS = 60  # allowed for reading one page; a dense map takes a few seconds
