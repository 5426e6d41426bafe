"""Indexing: from PDFs and images to a pack.

Start at `pipeline.py`, which calls these steps in order. Each is a package.

1. `jobs` hashes and opens the files, and hands batches of pages to worker processes. A journal
   keeps each finished batch, so an interrupted run can resume.
2. `extraction` runs in those workers. It turns one page into layers of points, words and links.
3. `updating` decides what happens to the pack that the output file already holds: which documents
   are replaced, and where their hotspots go. It also merges packs, and removes documents.
4. `building` takes the pages, computes their keys, and writes the hash table and other sections.
5. `near_duplicates` groups the pages that share much of their print, while the table is built.
6. `checking` reports the pages of a finished pack that will be hard to recognise.

The steps share four modules: `pages` (the batches that pass between them), `recipe` (a method and
a level of detail), `scratch` (temporary files) and `output` (the file that is written).

The studio runs the same steps in the browser, but for its own workers: see `paragraph_py.studio`.
"""
