"""Parse language tags (BCP 47), for a site's settings and a pack's documents."""

import re
from contextlib import suppress

MAX_TAG_LENGTH = 100  # characters read of a tag that comes from a file
_NO_LANGUAGE = ("und", "mul", "zxx", "mis")  # undetermined, several, none, and one with no code

# A language, then perhaps a script and a region. Browsers' `Intl` accepts every such tag.
_TAG = re.compile(r"([a-z]{2,3})(?:-([a-z]{4}))?(?:-([a-z]{2}|[0-9]{3}))?")


def parse_language_tag(text: str) -> str:
    """Return a tag in its canonical spelling, as in "zh-Hant-TW". Raises ValueError."""
    match = _TAG.fullmatch(text.strip().lower().replace("_", "-"))
    if not match:
        raise ValueError(f"{text!r:.40} is not a language's code; give one such as de or pt-BR.")
    language, script, region = match.groups("")
    return "-".join(filter(None, (language, script.title(), region.upper())))


def usable_language_tag(text: object) -> str:
    """Return the usable start of a file's tag: "de-CH" for "de-CH-1996", "" for "x-none"."""
    parts = text[:MAX_TAG_LENGTH].replace("_", "-").split("-") if isinstance(text, str) else []
    for count in (3, 2, 1):
        with suppress(ValueError):
            tag = parse_language_tag("-".join(parts[:count]))
            return "" if tag.split("-")[0] in _NO_LANGUAGE else tag
    return ""
