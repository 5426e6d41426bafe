"""The functions that the studio calls in the browser. They take and return JSON values and bytes.

The studio indexes and merges with the command line's own code, in `paragraph_py.indexing`. Only the
scheduling differs: the browser hands out pages to its workers, and keeps each file as a pack of its
own, called a part.

1. `inputs` identifies a dropped file, and extracts its pages.
2. `packs` makes a part of those pages, and joins parts into the whole pack.
3. `versions` replaces a document by its new edition, or merges it with its copy.
4. `hotspots` and `form` read, check and apply the publisher's edits.
5. `site` and `originals` make the site to download.

`calls` is the entry point for all of them.
"""
