"""Read PDFs through PDFium: pages as pixels, with their visible text and their links.

Start at `source.py`. The sibling package `text` assembles glyphs into words.
"""
