"""A step of indexing: see `paragraph_py.indexing`."""
