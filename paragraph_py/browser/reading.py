"""What the reader's marks need to know a page again in another edition."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from paragraph_py.pack.store import Store


def page_print(stores: Iterable[Store], store: Store, index: int) -> dict[str, Any]:
    """Identify page `index` of `store`, which is one of `stores`.

    `namesakes` are the digests of other documents whose files have the same name: a mark that was
    made on one of those is not looking for a new edition. `points` are its words' centroids.
    """
    document, page = store.locate(index)
    name = document.name.rpartition("/")[2]
    namesakes = {
        other.sha256
        for each in stores
        for other in each.documents
        if other.name.rpartition("/")[2] == name
    }
    layers = store.layers_of(index)
    return {
        "document": document.name,
        "sha256": document.sha256,
        "pages": document.pages,
        "page": page,
        "label": document.label(page),
        "size": store.pages[index].tolist(),
        "namesakes": sorted(namesakes - {document.sha256}),
        "points": store.blobs(layers[0]).xy.tolist() if layers else [],
    }
