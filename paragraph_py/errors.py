"""Errors that a user can fix. Each message names the file, the cause and the remedy."""


class ParagraphError(Exception):
    """Bad input. The command line prints it as one line and exits with status 2."""


class SourceError(ParagraphError):
    """A PDF, an image or a video cannot be read."""


class PackError(ParagraphError):
    """A pack cannot be read or written."""
