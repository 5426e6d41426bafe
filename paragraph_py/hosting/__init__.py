"""Packs to a static site, which is written to a folder or served from memory."""
