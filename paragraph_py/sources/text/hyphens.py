"""Rejoin words that are hyphenated at the end of a line."""

from __future__ import annotations

import re

from paragraph_py.sources.text.scripts import SOFT_HYPHEN, is_combining_mark

# The hyphens that a typesetter may have added. Fonts also map the hyphen to a minus, OCR reads it
# as a not sign, and blackletter and Armenian have their own.
LINE_BREAK_HYPHENS = f"-{SOFT_HYPHEN}\u2010\u2212\xac\u058a\u1806\u2e17\u2e40\ufe63"
HYPHENS = f"{LINE_BREAK_HYPHENS}\u2011\u05be"  # the last two are always part of the word
# "Ein- und Ausgang", "pre- and post-war".
_SUSPENDED = re.compile(r"(?:und|oder|bzw\.|sowie) \w|(?:and|or|to|en|och|og) \w+-\w")
_COMPOUND_PREFIX = re.compile(r"(?i)well|self|half|(?:twen|thir|for|fif|six|seven|eigh|nine)ty")
# If a page breaks words with soft hyphens, then its plain hyphens belong to their words.
_SOFT_BREAK = re.compile(f"{SOFT_HYPHEN}\u2010?\n")


def is_hyphenated(word: str, following: str) -> bool:
    """Return whether a word at the end of a line continues in the `following` text."""
    if len(word) < 2 or word[-1] not in HYPHENS or _SUSPENDED.match(following):
        return False
    # Portuguese and Polish repeat a compound's hyphen in the next line.
    last, first = word[-2], following.removeprefix(word[-1])[:1]
    return SOFT_HYPHEN in word[-2:] or (
        first.isalnum() and (last.isalnum() or is_combining_mark(last))
    )


def resolve_hyphen(word: str, second: str, text: str) -> str:
    """Return a broken word's first half, keeping the hyphen only in a compound ("north-west").

    `second` is the second half, and `text` is the whole page, where the word may occur unbroken.
    """
    first, hyphen = word[:-1], word[-1]
    if SOFT_HYPHEN in word[-2:] or second[0] == hyphen:
        return first
    rest = second.rstrip(".,;:)")
    is_compound = (
        hyphen not in LINE_BREAK_HYPHENS
        or not second[0].isalpha()
        or _COMPOUND_PREFIX.fullmatch(first)
        or "@" in first + second
        or (hyphen == "-" and _SOFT_BREAK.search(text))
        # Numbers, and scripts that have no capitals, are seldom hyphenated.
        or first[-2:].lower() == first[-2:].upper()
        or first[-1].isdigit()
        or (second[0].isupper() and (first[-1].islower() or second[1:2].islower()))
        or (second[0].islower() and first[-2:].isupper() and len(first) > 1)
        or any(f"{first}{each}{rest}" in text for each in {hyphen, "-"})
        or (any(mark in first for mark in f"-/{hyphen}") and first + rest not in text)
    )
    return word if is_compound else first
