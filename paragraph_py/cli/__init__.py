"""The `paragraph` command."""
