"""Edition mapping: where something on a page belongs in another edition of its document.

Hotspots, marks, ink and export all use this. See docs/editions.md.

- `edition` and `text` give an edition's pages as tokens, phrases and blobs.
- `locating` records a place as an `anchor`, by the print around it, and finds that print again or
  says that it is gone. It searches by `quotes` (with `alignment`) or by `landmarks`.
- A reader has only the anchor: `marks`, `mark_placer`, `anchor_json` and `file_names` serve that
  case.
- A publisher has both editions, so `mapping` also pairs their pages. `hotspots`, `links`, `earlier`
  and `withdrawn` build on it.
"""
