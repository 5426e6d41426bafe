"""The runs of text that a PDF's page draws: PDFium's text objects, at any depth of forms."""

from __future__ import annotations

import ctypes
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from paragraph_py.geometry import Floats, Indices, Matrix

Handle = Any  # PDFium's pointer to a font, a run of text or another object

SPECK = 0.01  # user space units: PDFium reads no run that is narrower
_UNMOVED = raw.FS_MATRIX(1, 0, 0, 1, 0, 0)
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@cache
def unchecked(name: str, result: Any) -> Any:
    """One of PDFium's calls, without the check of its arguments, which is most of its cost."""
    call: Any = ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(result))
    call.argtypes = None
    return call


def page_boxes(boxes: Floats, to_page: Matrix) -> Floats:
    """Take (N, 4) opposite corners in PDF user space to left, top, right, bottom on the page."""
    corners = np.where(np.isfinite(boxes), boxes, 0).reshape(-1, 4).T
    x, y = (a * corners[::2] + b * corners[1::2] + c for a, b, c in to_page[:2].tolist())
    return np.stack([np.minimum(*x), np.minimum(*y), np.maximum(*x), np.maximum(*y)], axis=1)


def _is_clear(run: Handle) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    return bool(raw.FPDFPageObj_GetFillColor(run, red, green, blue, alpha)) and not alpha.value


def is_painted(run: Handle) -> bool:
    """Whether a run puts down ink. Text over a scan, or over its own outlines, usually does not."""
    mode = raw.FPDFTextObj_GetTextRenderMode(run)
    return not (_is_clear(run) if mode == raw.FPDF_TEXTRENDERMODE_FILL else mode in _UNPAINTED)


@contextmanager
def left_out(runs: Iterable[Handle]) -> Iterator[None]:
    """Have PDFium neither draw nor read some runs during a block."""
    runs, set_active = list(runs), unchecked("FPDFPageObj_SetIsActive", ctypes.c_int)
    try:
        for run in runs:
            set_active(run, 0)
        yield
    finally:
        for run in runs:
            set_active(run, 1)


def _bounds(runs: list[Handle], to_page: Matrix) -> Floats:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    get_bounds, sides = unchecked("FPDFPageObj_GetBounds", ctypes.c_int), []
    pointers = [*map(ctypes.byref, (left, bottom, right, top))]
    for run in runs:
        get_bounds(run, *pointers)
        sides.append((left.value, bottom.value, right.value, top.value))
    corners = np.reshape(sides, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    corners = np.nan_to_num(corners, posinf=0, neginf=0) @ to_page[:2, :2].T + to_page[:2, 2]
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def _stroke_width(run: Handle) -> float:
    raw.FPDFPageObj_GetStrokeWidth(run, width := ctypes.c_float())
    return width.value


def _set_outline(run: Handle, mode: int, width: float) -> None:
    raw.FPDFTextObj_SetTextRenderMode(run, mode)
    raw.FPDFPageObj_SetStrokeWidth(run, width)
    raw.FPDFPageObj_TransformF(run, _UNMOVED)  # which has its bounds worked out again


def _addresses(handles: list[Handle]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join(map(bytes, handles)), np.uintp).astype(np.uint64)


class TextRuns:
    """A page's runs as they are drawn, each with its font. `get_objects` would take far longer."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.handles: list[Handle] = []
        self.fonts: list[Handle] = []
        # Some runs, and the matrix from their space to the page's.
        self._forms: list[tuple[slice, Matrix]] = []
        own, count = page.raw, raw.FPDFPage_CountObjects(page)
        waiting = [(map(raw.FPDFPage_GetObject, repeat(own), range(count)), np.eye(3))]
        while waiting:
            (objects, to_user), first = waiting[-1], len(self.handles)
            for item in objects:
                if font := raw.FPDFTextObj_GetFont(item):
                    self.handles.append(item)
                    self.fonts.append(font)
                elif (count := raw.FPDFFormObj_CountObjects(item)) >= 0:  # -1 for all but forms
                    raw.FPDFPageObj_GetMatrix(item, m := raw.FS_MATRIX())
                    inside = map(raw.FPDFFormObj_GetObject, repeat(item), range(count))
                    waiting.append(
                        (inside, to_user @ [[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]])
                    )
                    break
            else:
                waiting.pop()
            if len(self.handles) > first:
                self._forms.append((slice(first, len(self.handles)), to_user))

    @cached_property
    def font_numbers(self) -> Indices:
        """(N,) the same for runs of the same font."""
        return np.unique(_addresses(self.fonts), return_inverse=True)[1]

    def rows_of(self, addresses: NDArray[np.uint64]) -> Indices:
        """The row of the run at each of some addresses, or -1."""
        own = np.append(_addresses(self.handles), np.iinfo(np.uint64).max)
        order = own.argsort()
        rows = order[own[order].searchsorted(addresses)]
        return np.where(own[rows] == addresses, rows, -1)

    @cached_property
    def _corners(self) -> Floats:
        """(N, 4) around each run's glyphs, in user space."""
        parts = (_bounds(self.handles[runs], m) for runs, m in self._forms)
        return np.concatenate([np.zeros((0, 4)), *parts])

    def bounds(self, user_to_page: Matrix) -> Floats:
        """(N, 4) left, top, right, bottom of each run's glyphs."""
        return page_boxes(self._corners, user_to_page)

    @contextmanager
    def all_readable(self) -> Iterator[None]:
        """Have PDFium read runs that have no ink during a block, by giving them an outline.

        Browsers draw each space as such a run, and a glyph of a missing font has no ink either.
        """
        is_thin = (self._corners[:, 2:] - self._corners[:, :2] < SPECK).any(axis=1)
        thin = [self.handles[row] for row in np.flatnonzero(is_thin).tolist()]
        states = [(raw.FPDFTextObj_GetTextRenderMode(run), _stroke_width(run)) for run in thin]
        try:
            for run in thin:
                _set_outline(run, raw.FPDF_TEXTRENDERMODE_STROKE, 4 * SPECK)
            yield
        finally:
            for run, state in zip(thin, states):
                _set_outline(run, *state)

    def replace_by_bar(self, row: int, box: Floats, user_to_page: Matrix) -> None:
        """Make a run draw a bar over a box on the page: a hyphen, which every stand-in font has."""
        run = self.handles[row]
        to_page = user_to_page @ next(m for runs, m in self._forms if row < runs.stop)
        raw.FPDFText_SetText(run, (ctypes.c_ushort * 2)(ord("-")))
        start, stop = _bounds([run], to_page).reshape(2, 2)
        if (stop > start).all():
            sides, stretch = box[2:] - box[:2], np.eye(3)
            # Its thickness is known less well than its length, so it is laid along the box.
            axes = [0, 1] if sides.argmax() == (stop - start).argmax() else [1, 0]
            stretch[:2, :2] = np.diag(sides) @ (np.eye(2) / (stop - start))[axes]
            stretch[:2, 2] = box[:2] - stretch[:2, :2] @ start
            own = np.linalg.pinv(to_page) @ stretch @ to_page
            raw.FPDFPageObj_Transform(run, *own[:2].T.ravel().tolist())
