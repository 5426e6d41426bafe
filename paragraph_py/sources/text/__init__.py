"""Assemble a PDF page's glyphs into words, lines and blocks.

PDFium supplies each glyph's character and position. Everything else is decided here by geometry, in
each glyph's own direction, so that a rotated page or label reads like an upright one.
`words.PageText` runs the steps, in this order:

1. `glyphs`: read them from PDFium.
2. `decoding`, `actual_text`: settle each glyph's text.
3. `overprint`, `vertical`, `accents`: drop duplicates, turn columns, and attach accents.
4. `lines`, with `spacing` and `bidi`: put the glyphs in reading order, with spaces.
5. `words`, with `blocks` and `hyphens`: split the text, and rejoin words broken at line ends.
"""
