"""Errors that a user can mend. Each message names the file, the cause and the remedy."""


class ParagraphError(Exception):
    """Bad input; the command line prints it as one line and exits with status 2."""


class SourceError(ParagraphError):
    """A PDF or an image cannot be read."""


class PackError(ParagraphError):
    """A pack cannot be read or written."""
