"""Where something that lay on a page belongs in another edition of its document.

Hotspots, marks, ink and export all use this. `describe` records a place by the print around it,
and `locate` finds that print again or says that it is gone. A reader has only that record. Where
both editions are at hand, `EditionMap` also pairs their pages. See docs/editions.md.
"""
