"""The builder's one error."""


class BookletError(Exception):
    """The source cannot be typeset as written."""
