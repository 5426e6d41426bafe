"""A site's languages: the shipped catalogues, the publisher's own wording, and the pages' text.

The app has a script for each shipped language, `strings/de.js`, and a browser downloads only one.
The pages hold the default language's text, and web/screens/language.js replaces it.
"""

import difflib
import html
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from paragraph_py.errors import ParagraphError
from paragraph_py.language_tags import parse_language_tag

Wording = str | dict[str, str]  # one text, or one for each plural form
Strings = dict[str, Wording]

SHIPPED_LANGUAGES = ("en", "es", "fr", "de", "pt", "ja", "zh", "ar")
CODE_FOLDER = "code/@APP_VERSION@/"
ENGLISH_PAGES = ("studio.html", "selftest.html")
PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")
MAX_LANGUAGES, MAX_CHARACTERS = 100, 2000  # in a publisher's file; in one of its strings

_EXPORT = b"export default "
_PLACEHOLDER = re.compile(r"\{(\w+)\}", re.ASCII)
_EXAMPLE = '{"en": {"common.scan": "Scan a label"}}'
_HEAD_SCRIPT = f'<script src="{CODE_FOLDER}language.js"></script>'
_TEXT = re.compile(r'(\bdata-text="([\w.-]+)"[^>]*>)[^<]*')
_LABEL = re.compile(r'\bdata-label="([\w.-]+)"')
_DESCRIPTION = re.compile(r'\bdata-content="([\w.-]+)"')


def catalogue_script(strings: Mapping[str, Wording]) -> bytes:
    """Return one language's strings as a JavaScript module."""
    return _EXPORT + json.dumps(strings, ensure_ascii=False, separators=(",", ":")).encode()


def shipped_strings(app: Mapping[str, bytes], tag: str) -> Strings:
    """Return the shipped strings for a tag's primary language, or else the English ones."""
    primary = tag.split("-")[0]
    script = app[f"{CODE_FOLDER}strings/{primary if primary in SHIPPED_LANGUAGES else 'en'}.js"]
    return dict(json.loads(script.removeprefix(_EXPORT)))


def strings_file(app: Mapping[str, bytes], tag: str) -> bytes:
    """Return a language's shipped strings as a file for a publisher to edit."""
    strings = {tag: shipped_strings(app, tag)}
    return f"{json.dumps(strings, ensure_ascii=False, indent=2)}\n".encode()


def checked_strings(content: bytes) -> bytes:
    """Check the structure of a publisher's file. `translate_app` checks its keys later."""
    _parse_strings(content)
    return content


def _parse_strings(content: bytes) -> dict[str, dict[str, Any]]:
    try:
        parsed = json.loads(content)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise ValueError(f"not JSON at {place} ({error.msg}); fix it.") from error
    except (ValueError, RecursionError) as error:
        raise ValueError("not JSON in UTF-8; save it as that.") from error
    if not isinstance(parsed, dict) or not all(isinstance(each, dict) for each in parsed.values()):
        raise ValueError(f"it must give strings by language and then by key, as in {_EXAMPLE}.")
    if len(parsed) > MAX_LANGUAGES:
        raise ValueError(f"it has {len(parsed):,} languages; keep at most {MAX_LANGUAGES}.")
    by_tag = {parse_language_tag(tag): strings for tag, strings in parsed.items()}
    if len(by_tag) < len(parsed):
        raise ValueError("it spells one language in two ways; join the two.")
    return by_tag


def _wording_error(key: str, wording: object, english: Strings) -> str:
    """Return what is wrong with one of the publisher's strings, or "" if nothing is."""
    if key not in english:
        near = difflib.get_close_matches(key[:100], english, 1)
        advice = f"did you mean {near[0]!r}?" if near else "`paragraph strings` lists them."
        return f"there is no such key; {advice}"
    original = english[key]
    allowed = set(
        _PLACEHOLDER.findall(original if isinstance(original, str) else original["other"])
    )
    allowed |= set() if isinstance(original, str) else {"count"}
    texts = [wording]
    if isinstance(wording, dict) and "count" in allowed:
        if "other" not in wording or not all(f in PLURAL_FORMS or f.isdecimal() for f in wording):
            return f"its plural forms must include 'other', and be among {', '.join(PLURAL_FORMS)}."
        texts = list(wording.values())
    for text in texts:
        if not isinstance(text, str) or not 0 < len(text.strip()) <= MAX_CHARACTERS:
            return f"it must be text in quotes, of 1 to {MAX_CHARACTERS:,} characters."
        if re.search("[\0-\x08\x0b-\x1f\ud800-\udfff]", text):
            return "it has a control character, or is not valid Unicode; type it again."
        if unknown := sorted(set(_PLACEHOLDER.findall(text)) - allowed):
            known = ", ".join(f"{{{name}}}" for name in sorted(allowed)) or "none"
            return f"{{{unknown[0]:.40}}} is not one of its placeholders, which are: {known}."
    return ""


def _publisher_languages(app: Mapping[str, bytes], content: bytes) -> dict[str, Strings]:
    """Return a complete catalogue for each language in the publisher's file."""
    english, parsed = shipped_strings(app, "en"), _parse_strings(content)
    for tag, strings in parsed.items():
        for key, wording in strings.items():
            if error_text := _wording_error(key, wording, english):
                raise ParagraphError(f"The site's strings: in {tag}, {key!r:.80}: {error_text}")
    # "pt-PT" takes what it lacks from the publisher's "pt", before the shipped one.
    return {
        tag: shipped_strings(app, tag) | parsed.get(tag.split("-")[0], {}) | strings
        for tag, strings in parsed.items()
    }


def _translate_page(page: str, offered: Sequence[str], strings: Strings) -> str:
    """Fill in an HTML page's text in the first of the offered languages, and list them all."""
    root = f'<html lang="{offered[0]}" dir="auto" data-paragraph-languages="{" ".join(offered)}"'
    page = page.replace('<html lang="en"', root, 1)
    page = _DESCRIPTION.sub(lambda match: f'content="{escape_html(strings[match[1]])}"', page)
    page = _LABEL.sub(
        lambda match: f'{match[0]} aria-label="{escape_html(strings[match[1]])}"', page
    )
    return _TEXT.sub(lambda match: match[1] + escape_html(strings[match[2]]), page)


def escape_html(wording: Wording) -> str:
    """Escape text for HTML. "@" is escaped too, so that none can form the version placeholder."""
    return html.escape(str(wording)).replace("@", "&#64;")


def translate_app(app: Mapping[str, bytes], default: str, custom_file: bytes) -> dict[str, bytes]:
    """Return the app's files with the publisher's catalogues, and with text in its pages.

    Args:
        app: the files, by URL.
        default: the tag of the language for browsers whose own the site lacks.
        custom_file: the publisher's strings, or empty.
    """
    custom = _publisher_languages(app, custom_file) if custom_file else {}
    tags = list(dict.fromkeys((*SHIPPED_LANGUAGES, *custom)))
    first = next((tag for tag in (default, default.split("-")[0]) if tag in tags), None)
    if not first:
        raise ParagraphError(
            f"The site's language: it has no strings in {default}. Choose one of "
            f"{', '.join(tags)}, or add that language with --strings."
        )
    offered = list(dict.fromkeys((first, *tags)))
    strings = custom.get(first) or shipped_strings(app, first)

    files = {**app, f"{CODE_FOLDER}strings/languages.json": json.dumps(offered).encode()}
    files |= {f"{CODE_FOLDER}strings/{tag}.js": catalogue_script(custom[tag]) for tag in custom}
    for name in (name for name in app if name.endswith(".html")):
        if name in ENGLISH_PAGES:
            page = _translate_page(app[name].decode(), ["en"], shipped_strings(app, "en"))
        else:
            page = _translate_page(app[name].decode(), offered, strings)
            # Before the styles, since a script that follows them would wait for them.
            page = page.replace("</title>", f"</title>{_HEAD_SCRIPT}", 1)
        files[name] = page.encode()
    return files
