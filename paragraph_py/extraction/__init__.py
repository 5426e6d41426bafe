"""Pixels to points."""
