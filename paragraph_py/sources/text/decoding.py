"""What glyphs mean where PDFium does not know, and which fonts map to junk.

For a glyph with no meaning, PDFium gives its code in the font. That is the right letter in some
fonts, such as TeX's bitmaps, and junk in others, so each font's text is judged as a whole.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.geometry import Mask
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns
from paragraph_py.sources.text.glyph_names import numbered_dingbats
from paragraph_py.sources.text.glyphs import SPACE, Glyphs, as_codes, as_text, respelt, where
from paragraph_py.sources.text.scripts import UNKNOWN, is_right_to_left

Names = Callable[[Handle, int], str]  # the name that a font gives the glyph of a code, or ""

SAMPLE = 24  # characters of a font, at least, by which to judge it alone
# These make over 60% of the letters of a language in the Latin script, and 38% of random ones.
COMMON_LETTERS, COMMON_SHARE = "etaoinsrlu", 0.48
LETTER_SHARE = 0.75  # of legible text's characters, at least, are letters, digits or stops
DOUBTFUL_SHARE = 0.1  # of a font's glyphs: with more that have no meaning, the rest are in doubt
# A subset font that numbers its glyphs from "!" on reads mostly as these, which text seldom has.
FIRST_CODES, FIRST_SHARE = "!\"#$%&'*", 0.25
ACCENTED_SHARE = 0.8  # of letters: with more from Latin-1, they are another code page's
SYMBOL_PAGE = 0xF000  # what a symbol font's codes are raised by
# Private codes that are in common use: Word's bullets, and Adobe's old figures and small capitals.
_PRIVATE = {0xF0B7: "•", 0xF0A7: "▪"} | {
    0xF700 + ord(c): c for c in "0123456789abcdefghijklmnopqrstuvwxyz"
}
# TeX's older encoding has its ligatures from code 11 on, and its newer one from 27.
_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
_TEX = dict(enumerate(_LIGATURES, 11)) | dict(enumerate(_LIGATURES, 27)) | {19: "´", 127: "¨"}
_NAMED_BY_CODE = re.compile(r"uni((?:[0-9A-F]{4})+)|u([0-9A-F]{4,5})")
# Parts of ligatures, and the commoner of TeX's own names, which are not in Adobe's list.
_NAMES = dict(
    re.findall(
        r"(\w+) (\S)",
        "longs ſ  dotlessi ı  dotlessj ȷ  germandbls ß  lscript ℓ  prime ′  star ⋆  circledot ⊙  "
        "bardbl ∥  epsilon1 ϵ  angbracketleft ⟨  angbracketright ⟩  lessmuch ≪  greatermuch ≫  "
        "similarequal ≃  minusplus ∓  negationslash \u0338  vector \u20d7  summation ∑  product ∏  "
        "integral ∫  radical √  union ∪  intersection ∩  parenleft (  parenright )  bracketleft [  "
        "bracketright ]  braceleft {  braceright }  visiblespace ␣  triangleright ▶  "
        "lessorsimilar ≲  greaterorsimilar ≳  lessorequalslant ⩽  greaterorequalslant ⩾",
    )
)
_SIZES = re.compile("(?:text|display|[bB]igg?)$")  # that TeX adds to a symbol's name
_is_dingbat = re.compile("[\u2190-\u2195\u2460-\u2469\u25a0-\u27be]").match
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\udc00-\udfff][\ud800-\udbff]")
_IN_ORDER = re.compile("ل[اأإآ]|ا?لله")
_AFTER_LEFTWARD = re.compile("(?<=[\u0590-\u08ff])[\\W\\d]+")
_QUOTES = str.maketrans("‘’“”", "’‘”“")
_PLAIN = re.compile(r"[A-Za-z0-9.,:()-]")
_ACCENTED = re.compile("[À-ÿ]")


def _is_junk(character: str) -> bool:
    category = unicodedata.category(character)
    is_blank = character in "\t\n\r"
    return character == UNKNOWN or (category in ("Cc", "Co", "Cs", "Cn") and not is_blank)


def spelt_by_name(name: str) -> str:
    """The text of a glyph by Adobe's rules for names such as f_f_i, T_h.alt and uni00660069."""
    text = ""
    for part in _SIZES.sub("", name.partition(".")[0]).split("_"):
        if coded := _NAMED_BY_CODE.fullmatch(part):
            digits = re.findall("....", coded[1]) if coded[1] else [coded[2]]
            text += "".join(chr(int(each, 16)) for each in digits)
        elif part in _LIGATURES or part in _NAMES or (len(part) == 1 and part.isalpha()):
            text += _NAMES.get(part, part)
        else:
            return ""
    return "" if any(map(_is_junk, text)) else text


def _is_legible(text: str) -> bool:
    """Whether raw codes read as a language in the Latin script."""
    letters = re.sub("[^a-z]", "", text.lower())
    common = sum(map(letters.count, COMMON_LETTERS))
    is_plain = len(_PLAIN.findall(text)) >= LETTER_SHARE * len(text)
    return is_plain and len(set(letters)) >= 4 and common >= COMMON_SHARE * len(letters)


def _is_garbled(text: str) -> bool:
    """Whether a font's characters, though each has a meaning, are no text."""
    counts = list(map(text.count, FIRST_CODES))
    if sum(counts) > FIRST_SHARE * len(text) and counts.count(0) <= 2 and len(set(text)) > 12:
        return not re.search("[a-z]", text)  # or it is a program
    accented = _ACCENTED.findall(text)
    # A table of the characters themselves has each only once.
    is_repeated = len(accented) >= max(SAMPLE, 2 * len(set(accented)))
    return is_repeated and len(accented) > ACCENTED_SHARE * sum(map(str.isalpha, text))


def _unmapped(glyphs: Glyphs, text: pdfium.PdfTextPage) -> Mask:
    """Which characters are only their glyphs' codes. PDFium is asked once for each of a font's."""
    keys = glyphs.fonts.astype(np.int64) << 21 | glyphs.codes
    _, firsts, of = np.unique(keys, return_index=True, return_inverse=True)
    handle, has_error = text.raw, raw.FPDFText_HasUnicodeMapError
    return np.array([has_error(handle, place) > 0 for place in glyphs.places[firsts].tolist()])[of]


def _numbered(glyphs: Glyphs, runs: TextRuns, names: Names) -> Mask:
    """Restore the codes of glyphs that are named by them, such as a97, and say which those are.

    TeX names its bitmaps so, and PDFium takes those names for the dingbats that share them.
    """
    found = np.zeros(len(glyphs), np.bool_)
    for row in where(_is_dingbat, glyphs.codes).nonzero()[0].tolist():
        code = numbered_dingbats().get(int(glyphs.codes[row]))
        if code is not None and names(runs.fonts[glyphs.runs[row]], code) == f"a{code}":
            glyphs.codes[row], found[row] = code, True
    return found


def _as_drawn(glyphs: Glyphs) -> Glyphs:
    """Undo what PDFium does to right-to-left text.

    It reverses it within each run, even the characters of one glyph, and mirrors quotation marks.
    """
    leftward = where(is_right_to_left, glyphs.codes)
    if not leftward.any():
        return glyphs
    text, starts = as_text(glyphs.codes), np.append(glyphs.leading, True).nonzero()[0]
    for cluster in (np.diff(starts) > 1).nonzero()[0].tolist():
        start, stop = starts[cluster : cluster + 2].tolist()
        own = text[start:stop]
        # It spells a presentation form out afterwards, and so in the right order.
        is_right = _IN_ORDER.fullmatch(own) or (own[0].isalpha() and not own[1:].isalpha())
        if is_right_to_left(own) and not is_right:
            glyphs.codes[start:stop] = glyphs.codes[start:stop][::-1].copy()
    order = glyphs.places.argsort(kind="stable")
    as_read = _AFTER_LEFTWARD.sub(
        lambda run: run[0].translate(_QUOTES), as_text(glyphs.codes[order])
    )
    glyphs.codes[order] = as_codes(as_read)
    along = (glyphs.origins * glyphs.directions).sum(axis=1)
    is_reversed = (np.bincount(glyphs.runs, leftward) > 0)[glyphs.runs]
    ties = -glyphs.clusters * is_reversed  # a glyph may take no room
    return glyphs[np.lexsort((ties, np.where(is_reversed, along, 0), glyphs.runs))]


def _whole_characters(glyphs: Glyphs) -> Glyphs:
    """Join surrogates."""
    if not (glyphs.codes >> 11 == 0xD800 >> 11).any():
        return glyphs
    spellings: dict[int, str] = {}
    for pair in _SURROGATES.finditer(as_text(glyphs.codes)):
        whole = "".join(sorted(pair[0])).encode("utf-16", "surrogatepass").decode("utf-16")
        spellings |= {pair.start(): whole, pair.start() + 1: ""}
    return respelt(glyphs, spellings)


def spelt(
    glyphs: Glyphs, text: pdfium.PdfTextPage, runs: TextRuns, names: Names, given: Mask
) -> Glyphs:
    """Give each glyph its text, or `UNKNOWN`. The runs whose text is `given` are left alone."""
    glyphs = _whole_characters(_as_drawn(glyphs))
    codes, judged = glyphs.codes, ~given[glyphs.runs] & (glyphs.codes != SPACE)
    unmapped = (_unmapped(glyphs, text) | _numbered(glyphs, runs, names)) & judged
    doubtful = unmapped | (where(_is_junk, codes) & judged)
    spellings: dict[int, str] = {}
    for row in doubtful.nonzero()[0].tolist():
        code = int(codes[row])
        if not unmapped[row]:
            spellings[row] = _PRIVATE.get(code, "")
        elif code < 256:
            spellings[row] = spelt_by_name(names(runs.fonts[glyphs.runs[row]], code))
    spellings = {row: spelling for row, spelling in spellings.items() if spelling}
    doubtful[list(spellings)] = False
    codes[doubtful & (codes >> 8 == SYMBOL_PAGE >> 8)] -= SYMBOL_PAGE
    are_all_legible = _is_legible(as_text(codes[doubtful]))
    for font in set(glyphs.fonts[judged].tolist()):
        own = judged & (glyphs.fonts == font)
        sample, unsure = as_text(codes[own]), own & doubtful
        if np.count_nonzero(unsure) <= DOUBTFUL_SHARE * len(sample):
            junk = own if _is_garbled(sample) else unsure
        elif _is_legible(sample) if len(sample) >= SAMPLE else are_all_legible:
            rows = (unsure & unmapped & (codes < 128)).nonzero()[0].tolist()
            spellings |= {row: _TEX[codes[row]] for row in rows if codes[row] in _TEX}
            is_raw = 2 * np.count_nonzero(unsure) > len(sample)
            junk = unsure & ((codes > 255) | where(_is_junk, codes)) if is_raw else unsure
        else:  # what is left of a font of letters is junk too, but not of symbols or other scripts
            is_latin = len(re.findall("[A-Za-z]", sample)) >= max(SAMPLE, len(sample) / 3)
            junk = own if is_latin or _is_garbled(sample) else unsure
        codes[junk] = ord(UNKNOWN)
    return respelt(glyphs, spellings)
