"""Find the annotations whose optional content (a PDF "layer") is switched on.

PDFium applies optional content only to a page's own content, not to its annotations.
"""

from __future__ import annotations

from paragraph_py.sources.pdf.objects import PdfObjects, Reference

MAX_TERMS = 100  # evaluated of a visibility expression, which may refer to itself


class _OptionalContent:
    """The states of a PDF's optional content groups when it is first opened."""

    def __init__(self, objects: PdfObjects) -> None:
        self._objects = objects
        properties = objects.dictionary(objects.catalog.get("/OCProperties"))
        default = objects.dictionary(properties.get("/D"))
        self._base = objects.resolve(default.get("/BaseState")) != "/OFF"
        self._states = {
            group: state == "/ON"
            for state in ("/ON", "/OFF")
            for group in objects.array(default.get(state))
            if isinstance(group, Reference)
        }
        self._terms_left = 0

    def _evaluate(self, term: object) -> bool:
        """Return whether a group is on, or a visibility expression is true."""
        self._terms_left -= 1
        if self._terms_left < 0:
            return False
        if expression := self._objects.array(term):
            values = map(self._evaluate, expression[1:])
            if expression[0] == "/Not":
                return not any(values)
            return all(values) if expression[0] == "/And" else any(values)
        usage = self._objects.dictionary(self._objects.dictionary(term).get("/Usage"))
        if state := self._objects.dictionary(usage.get("/View")).get("/ViewState"):
            return bool(state != "/OFF")  # as PDFium does for the page's content
        return self._states.get(term, self._base) if isinstance(term, Reference) else self._base

    def is_visible(self, content: object) -> bool:
        """Return whether an /OC entry, which is a group or a membership dictionary, is visible."""
        self._terms_left, entry = MAX_TERMS, self._objects.dictionary(content)
        if entry.get("/Type") != "/OCMD":
            return not entry or self._evaluate(content)
        if "/VE" in entry:
            return self._evaluate(entry["/VE"]) and self._terms_left >= 0
        groups = self._objects.array(entry.get("/OCGs")) or [entry.get("/OCGs")]
        on = [self._evaluate(group) for group in groups if self._objects.dictionary(group)]
        policies = {"/AllOn": all(on), "/AnyOff": not all(on), "/AllOff": not any(on)}
        return not on or policies.get(str(entry.get("/P")), any(on))


def find_visible_annotations(objects: PdfObjects) -> frozenset[tuple[int, int]]:
    """Return the (page, annotation) indices, from 0, of annotations whose /OC is visible."""
    optional_content = _OptionalContent(objects)
    return frozenset(
        (index, position)
        for index, page in enumerate(objects.pages())
        for position, annotation in enumerate(
            map(objects.dictionary, objects.array(page.get("/Annots")))
        )
        if "/OC" in annotation and optional_content.is_visible(annotation["/OC"])
    )
