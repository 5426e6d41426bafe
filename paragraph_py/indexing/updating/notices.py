"""What a publisher is told about an update."""

from __future__ import annotations


class PackWarning(UserWarning):
    """A pack was changed as asked, and there is something that its author should know."""
