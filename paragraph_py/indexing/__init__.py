"""Pages to a pack."""
