"""The options that a user chooses when indexing, and the check of a typed line of text."""

import unicodedata
from typing import Literal, get_args

Detail = Literal["compact", "standard", "fine"]
DETAILS: tuple[Detail, ...] = get_args(Detail)

# Ours, and then the dissertation's four configurations, each named invariant-n-m.
Method = Literal["rings", "area-7-6", "area-8-7", "cross-8-7", "srif-6-5"]
METHODS: tuple[Method, ...] = get_args(Method)
DEFAULT_METHOD: Method = "rings"
SPREAD_DASH = "\u2013"  # between the two printed pages in the label of a spread


def one_line(text: str, most: int) -> str:
    """Collapse white space. Raise `ValueError` for too much text, or a control character."""
    line = " ".join(text.split())
    if len(line) > most:
        raise ValueError(f"it has {len(line):,} characters; shorten it to {most}.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise ValueError("it has a control character, or is not valid Unicode; type it again.")
    return line
