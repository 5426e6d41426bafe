"""Which annotations are in a layer that is off. PDFium heeds layers only in a page's content."""

from __future__ import annotations

from paragraph_py.sources.pdf.objects import Objects, Reference

MAX_TERMS = 100  # of an expression over layers, which may refer to itself


class _Layers:
    """A PDF's optional content groups, as they are when it is opened."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        properties = objects.dictionary(objects.catalog.get("/OCProperties"))
        default = objects.dictionary(properties.get("/D"))
        self._base = objects.resolved(default.get("/BaseState")) != "/OFF"
        self._states = {
            group: state == "/ON"
            for state in ("/ON", "/OFF")
            for group in objects.array(default.get(state))
            if isinstance(group, Reference)
        }
        self._terms_left = 0

    def _holds(self, term: object) -> bool:
        """Whether a group is on, or a visibility expression is true."""
        self._terms_left -= 1
        if self._terms_left < 0:
            return False
        if expression := self._objects.array(term):
            values = map(self._holds, expression[1:])
            if expression[0] == "/Not":
                return not any(values)
            return all(values) if expression[0] == "/And" else any(values)
        usage = self._objects.dictionary(self._objects.dictionary(term).get("/Usage"))
        if state := self._objects.dictionary(usage.get("/View")).get("/ViewState"):
            return bool(state != "/OFF")  # as PDFium draws the layer's content
        return self._states.get(term, self._base) if isinstance(term, Reference) else self._base

    def show(self, content: object) -> bool:
        """Whether something with this /OC entry, a group or a membership dictionary, shows."""
        self._terms_left, entry = MAX_TERMS, self._objects.dictionary(content)
        if entry.get("/Type") != "/OCMD":
            return not entry or self._holds(content)
        if "/VE" in entry:
            return self._holds(entry["/VE"]) and self._terms_left >= 0
        groups = self._objects.array(entry.get("/OCGs")) or [entry.get("/OCGs")]
        on = [self._holds(group) for group in groups if self._objects.dictionary(group)]
        policies = {"/AllOn": all(on), "/AnyOff": not all(on), "/AllOff": not any(on)}
        return not on or policies.get(str(entry.get("/P")), any(on))


def shown_in_layers(objects: Objects) -> frozenset[tuple[int, int]]:
    """The annotations in layers that are on: the page of each, and its place there, from 0."""
    layers = _Layers(objects)
    return frozenset(
        (index, place)
        for index, page in enumerate(objects.pages())
        for place, annotation in enumerate(
            map(objects.dictionary, objects.array(page.get("/Annots")))
        )
        if "/OC" in annotation and layers.show(annotation["/OC"])
    )
