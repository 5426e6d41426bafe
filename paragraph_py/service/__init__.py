"""The search server: points in, and the pages that they may be from out. See docs/server.md."""
