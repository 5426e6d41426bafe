"""Words that are broken at a line's end."""

from __future__ import annotations

import re

from paragraph_py.sources.text.scripts import SOFT_HYPHEN, is_mark

# A typesetter may have added one of these: fonts also give the hyphen as a minus, OCR as a not
# sign, and black letter and Armenian have their own.
BREAKING = f"-{SOFT_HYPHEN}\u2010\u2212\xac\u058a\u1806\u2e17\u2e40\ufe63"
HYPHENS = f"{BREAKING}\u2011\u05be"  # these two are always the word's own
# "Ein- und Ausgang", "pre- and post-war".
_SUSPENDED = re.compile(r"(?:und|oder|bzw\.|sowie) \w|(?:and|or|to|en|och|og) \w+-\w")
_COMPOUNDING = re.compile(r"(?i)well|self|half|(?:twen|thir|for|fif|six|seven|eigh|nine)ty")
# Where a page has hyphens that are known to be the typesetter's, its plain ones are the words' own.
_ADDED = re.compile(f"{SOFT_HYPHEN}\u2010?\n")


def is_broken(word: str, following: str) -> bool:
    """Whether a word at a line's end goes on in the text that follows."""
    if len(word) < 2 or word[-1] not in HYPHENS or _SUSPENDED.match(following):
        return False
    # Portuguese and Polish repeat a compound's hyphen in the next line.
    last, first = word[-2], following.removeprefix(word[-1])[:1]
    return SOFT_HYPHEN in word[-2:] or (first.isalnum() and (last.isalnum() or is_mark(last)))


def first_half(word: str, second: str, text: str) -> str:
    """The start of a broken word, with its hyphen only if that is its own, as in "north-west"."""
    first, hyphen = word[:-1], word[-1]
    if SOFT_HYPHEN in word[-2:] or second[0] == hyphen:
        return first
    rest = second.rstrip(".,;:)")
    is_compound = (
        hyphen not in BREAKING
        or not second[0].isalpha()
        or _COMPOUNDING.fullmatch(first)
        or "@" in first + second
        or (hyphen == "-" and _ADDED.search(text))
        # Numbers, and scripts that have no capitals, are seldom hyphenated.
        or first[-2:].lower() == first[-2:].upper()
        or first[-1].isdigit()
        or (second[0].isupper() and (first[-1].islower() or second[1:2].islower()))
        or (second[0].islower() and first[-2:].isupper() and len(first) > 1)
        or any(f"{first}{each}{rest}" in text for each in {hyphen, "-"})
        or (any(mark in first for mark in f"-/{hyphen}") and first + rest not in text)
    )
    return word if is_compound else first
