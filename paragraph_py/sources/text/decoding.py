"""Decode glyphs that PDFium cannot map to Unicode, and detect fonts that map to junk.

For an unmapped glyph, PDFium returns its raw code in the font. That is the right letter in some
fonts, such as TeX's bitmaps, and junk in others, so each font's text is assessed as a whole.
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
from paragraph_py.sources.text.glyphs import (
    SPACE,
    Glyphs,
    as_codes,
    as_text,
    character_mask,
    replace_text,
)
from paragraph_py.sources.text.scripts import UNKNOWN, is_right_to_left

GlyphNamer = Callable[[Handle, int], str]  # returns a font's name for a code's glyph, or ""

MIN_SAMPLE = 24  # characters needed to assess a font on its own
# These make over 60% of the letters of a language in the Latin script, and 38% of random ones.
COMMON_LETTERS, COMMON_SHARE = "etaoinsrlu", 0.48
MIN_PLAIN_SHARE = 0.75  # of legible text's characters that are letters, digits or punctuation
MAX_UNMAPPED_SHARE = 0.1  # of a font's glyphs; with more, its mapped glyphs are suspect too
# A subset font that numbers its glyphs from "!" on reads mostly as these, which text seldom has.
FIRST_CODES, FIRST_SHARE = "!\"#$%&'*", 0.25
MAX_ACCENTED_SHARE = 0.8  # of letters; with more from Latin-1, they are another code page's
SYMBOL_OFFSET = 0xF000  # added to a symbol font's codes
# Private-use codes in common use: Word's bullets, and Adobe's old-style digits and small capitals.
_PRIVATE_USE = {0xF0B7: "•", 0xF0A7: "▪"} | {
    0xF700 + ord(c): c for c in "0123456789abcdefghijklmnopqrstuvwxyz"
}
# TeX's older encoding has its ligatures from code 11 on, and its newer one from 27.
_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
_TEX = dict(enumerate(_LIGATURES, 11)) | dict(enumerate(_LIGATURES, 27)) | {19: "´", 127: "¨"}
_NAMED_BY_CODE = re.compile(r"uni((?:[0-9A-F]{4})+)|u([0-9A-F]{4,5})")
# Parts of ligatures, and the commoner of TeX's own names, which are not in Adobe's list.
_GLYPH_NAMES = dict(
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
_TEX_SIZE_SUFFIX = re.compile("(?:text|display|[bB]igg?)$")  # that TeX adds to a symbol's name
_is_dingbat = re.compile("[\u2190-\u2195\u2460-\u2469\u25a0-\u27be]").match
_SURROGATES = re.compile("[\ud800-\udbff][\udc00-\udfff]|[\udc00-\udfff][\ud800-\udbff]")
_ARABIC_LIGATURE = re.compile("ل[اأإآ]|ا?لله")
_AFTER_RTL = re.compile("(?<=[\u0590-\u08ff])[\\W\\d]+")
_MIRROR_QUOTES = str.maketrans("‘’“”", "’‘”“")
_PLAIN = re.compile(r"[A-Za-z0-9.,:()-]")
_ACCENTED = re.compile("[À-ÿ]")


def _is_junk(character: str) -> bool:
    category = unicodedata.category(character)
    is_blank = character in "\t\n\r"
    return character == UNKNOWN or (category in ("Cc", "Co", "Cs", "Cn") and not is_blank)


def text_of_glyph_name(name: str) -> str:
    """Return the text for a glyph name such as f_f_i, T_h.alt or uni00660069, or ""."""
    text = ""
    for part in _TEX_SIZE_SUFFIX.sub("", name.partition(".")[0]).split("_"):
        if coded := _NAMED_BY_CODE.fullmatch(part):
            digits = re.findall("....", coded[1]) if coded[1] else [coded[2]]
            text += "".join(chr(int(each, 16)) for each in digits)
        elif part in _LIGATURES or part in _GLYPH_NAMES or (len(part) == 1 and part.isalpha()):
            text += _GLYPH_NAMES.get(part, part)
        else:
            return ""
    return "" if any(map(_is_junk, text)) else text


def _is_legible(text: str) -> bool:
    """Return whether raw codes read like a language in the Latin script."""
    letters = re.sub("[^a-z]", "", text.lower())
    common = sum(map(letters.count, COMMON_LETTERS))
    is_plain = len(_PLAIN.findall(text)) >= MIN_PLAIN_SHARE * len(text)
    return is_plain and len(set(letters)) >= 4 and common >= COMMON_SHARE * len(letters)


def _is_garbled(text: str) -> bool:
    """Return whether a font's characters are gibberish, even though each one is mapped."""
    counts = list(map(text.count, FIRST_CODES))
    if sum(counts) > FIRST_SHARE * len(text) and counts.count(0) <= 2 and len(set(text)) > 12:
        return not re.search("[a-z]", text)  # with lower-case letters, it is source code
    accented = _ACCENTED.findall(text)
    # A character table lists each one only once, unlike garbled text.
    is_repeated = len(accented) >= max(MIN_SAMPLE, 2 * len(set(accented)))
    return is_repeated and len(accented) > MAX_ACCENTED_SHARE * sum(map(str.isalpha, text))


def _find_unmapped(glyphs: Glyphs, text: pdfium.PdfTextPage) -> Mask:
    """Return a mask of the characters that are raw codes.

    PDFium is asked once per font and code.
    """
    keys = glyphs.fonts.astype(np.int64) << 21 | glyphs.codes
    _, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
    handle, has_error = text.raw, raw.FPDFText_HasUnicodeMapError
    indices = glyphs.text_indices[firsts].tolist()
    return np.array([has_error(handle, index) > 0 for index in indices])[inverse]


def _restore_numbered_glyphs(glyphs: Glyphs, runs: TextRuns, names: GlyphNamer) -> Mask:
    """Restore, in place, the codes of glyphs with names such as a97. Return a mask of them.

    TeX names its bitmap glyphs by their codes, and PDFium mistakes those for dingbats' names.
    """
    found = np.zeros(len(glyphs), np.bool_)
    for row in character_mask(_is_dingbat, glyphs.codes).nonzero()[0].tolist():
        code = numbered_dingbats().get(int(glyphs.codes[row]))
        if code is not None and names(runs.fonts[glyphs.runs[row]], code) == f"a{code}":
            glyphs.codes[row], found[row] = code, True
    return found


def _undo_rtl_reordering(glyphs: Glyphs) -> Glyphs:
    """Undo PDFium's handling of right-to-left text, to restore the visual order.

    PDFium reverses each run, even the characters of one glyph, and mirrors quotation marks.
    """
    is_rtl = character_mask(is_right_to_left, glyphs.codes)
    if not is_rtl.any():
        return glyphs
    text, starts = as_text(glyphs.codes), np.append(glyphs.starts_cluster, True).nonzero()[0]
    for cluster in (np.diff(starts) > 1).nonzero()[0].tolist():
        start, stop = starts[cluster : cluster + 2].tolist()
        own = text[start:stop]
        # PDFium expands a presentation form after reversing, so that is already in order.
        is_in_order = _ARABIC_LIGATURE.fullmatch(own) or (
            own[0].isalpha() and not own[1:].isalpha()
        )
        if is_right_to_left(own) and not is_in_order:
            glyphs.codes[start:stop] = glyphs.codes[start:stop][::-1].copy()
    order = glyphs.text_indices.argsort(kind="stable")
    as_read = _AFTER_RTL.sub(
        lambda run: run[0].translate(_MIRROR_QUOTES), as_text(glyphs.codes[order])
    )
    glyphs.codes[order] = as_codes(as_read)
    along = (glyphs.origins * glyphs.directions).sum(axis=1)
    is_reversed = (np.bincount(glyphs.runs, is_rtl) > 0)[glyphs.runs]
    ties = -glyphs.clusters * is_reversed  # a glyph may have no width
    return glyphs[np.lexsort((ties, np.where(is_reversed, along, 0), glyphs.runs))]


def _join_surrogates(glyphs: Glyphs) -> Glyphs:
    """Return the glyphs with each surrogate pair joined into one character."""
    if not (glyphs.codes >> 11 == 0xD800 >> 11).any():
        return glyphs
    replacements: dict[int, str] = {}
    for pair in _SURROGATES.finditer(as_text(glyphs.codes)):
        whole = "".join(sorted(pair[0])).encode("utf-16", "surrogatepass").decode("utf-16")
        replacements |= {pair.start(): whole, pair.start() + 1: ""}
    return replace_text(glyphs, replacements)


def decode_glyphs(
    glyphs: Glyphs,
    text: pdfium.PdfTextPage,
    runs: TextRuns,
    names: GlyphNamer,
    has_actual_text: Mask,
) -> Glyphs:
    """Give each glyph its text, or `UNKNOWN`. Runs that have an /ActualText are left alone."""
    glyphs = _join_surrogates(_undo_rtl_reordering(glyphs))
    codes, assessed = glyphs.codes, ~has_actual_text[glyphs.runs] & (glyphs.codes != SPACE)
    unmapped = _find_unmapped(glyphs, text) | _restore_numbered_glyphs(glyphs, runs, names)
    unmapped &= assessed
    doubtful = unmapped | (character_mask(_is_junk, codes) & assessed)
    replacements: dict[int, str] = {}
    for row in doubtful.nonzero()[0].tolist():
        code = int(codes[row])
        if not unmapped[row]:
            replacements[row] = _PRIVATE_USE.get(code, "")
        elif code < 256:
            replacements[row] = text_of_glyph_name(names(runs.fonts[glyphs.runs[row]], code))
    replacements = {row: replacement for row, replacement in replacements.items() if replacement}
    doubtful[list(replacements)] = False
    codes[doubtful & (codes >> 8 == SYMBOL_OFFSET >> 8)] -= SYMBOL_OFFSET
    are_all_legible = _is_legible(as_text(codes[doubtful]))
    for font in set(glyphs.fonts[assessed].tolist()):
        own = assessed & (glyphs.fonts == font)
        sample, unsure = as_text(codes[own]), own & doubtful
        if np.count_nonzero(unsure) <= MAX_UNMAPPED_SHARE * len(sample):
            junk = own if _is_garbled(sample) else unsure
        elif _is_legible(sample) if len(sample) >= MIN_SAMPLE else are_all_legible:
            rows = (unsure & unmapped & (codes < 128)).nonzero()[0].tolist()
            replacements |= {row: _TEX[codes[row]] for row in rows if codes[row] in _TEX}
            is_raw = 2 * np.count_nonzero(unsure) > len(sample)
            junk = unsure & ((codes > 255) | character_mask(_is_junk, codes)) if is_raw else unsure
        else:  # the rest of a Latin font is junk too, unlike symbols or other scripts
            is_latin = len(re.findall("[A-Za-z]", sample)) >= max(MIN_SAMPLE, len(sample) / 3)
            junk = own if is_latin or _is_garbled(sample) else unsure
        codes[junk] = ord(UNKNOWN)
    return replace_text(glyphs, replacements)
