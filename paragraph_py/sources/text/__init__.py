"""A PDF page's text, from its glyphs to words, lines and blocks.

PDFium says what each glyph means and where it lies. All else is decided here, by geometry, in each
glyph's own direction, so a turned page or label reads as an upright one does:

    glyphs -> spelling, spans -> columns, copies, accents -> lines, spacing, bidi -> blocks -> words
"""
