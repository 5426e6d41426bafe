"""A page's text runs: PDFium's text objects, including those nested in form XObjects."""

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

MIN_READABLE_SIZE = 0.01  # user space units; PDFium extracts no text from a thinner run
_IDENTITY = raw.FS_MATRIX(1, 0, 0, 1, 0, 0)
_UNPAINTED_MODES = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


@cache
def unchecked_call(name: str, result: Any) -> Any:
    """Return a PDFium function without ctypes' argument checks, which are most of its cost."""
    call: Any = ctypes.cast(getattr(raw, name), ctypes.PYFUNCTYPE(result))
    call.argtypes = None
    return call


def transform_boxes(boxes: Floats, user_to_page: Matrix) -> Floats:
    """Transform (N, 4) opposite corners in user space to left, top, right, bottom on the page."""
    corners = np.where(np.isfinite(boxes), boxes, 0).reshape(-1, 4).T
    x, y = (a * corners[::2] + b * corners[1::2] + c for a, b, c in user_to_page[:2].tolist())
    return np.stack([np.minimum(*x), np.minimum(*y), np.maximum(*x), np.maximum(*y)], axis=1)


def _is_transparent(run: Handle) -> bool:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    return bool(raw.FPDFPageObj_GetFillColor(run, red, green, blue, alpha)) and not alpha.value


def is_painted(run: Handle) -> bool:
    """Return whether a run draws anything. Text over a scan or over outlines usually does not."""
    mode = raw.FPDFTextObj_GetTextRenderMode(run)
    return not (
        _is_transparent(run) if mode == raw.FPDF_TEXTRENDERMODE_FILL else mode in _UNPAINTED_MODES
    )


@contextmanager
def runs_disabled(runs: Iterable[Handle]) -> Iterator[None]:
    """Stop PDFium from rendering or extracting some runs during the block."""
    runs, set_active = list(runs), unchecked_call("FPDFPageObj_SetIsActive", ctypes.c_int)
    try:
        for run in runs:
            set_active(run, 0)
        yield
    finally:
        for run in runs:
            set_active(run, 1)


def _run_bounds(runs: list[Handle], to_page: Matrix) -> Floats:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    get_bounds, sides = unchecked_call("FPDFPageObj_GetBounds", ctypes.c_int), []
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
    raw.FPDFPageObj_TransformF(run, _IDENTITY)  # this makes PDFium recompute the run's bounds


def _addresses(handles: list[Handle]) -> NDArray[np.uint64]:
    return np.frombuffer(b"".join(map(bytes, handles)), np.uintp).astype(np.uint64)


class TextRuns:
    """A page's text runs in drawing order, with their fonts. `get_objects` is far slower."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.handles: list[Handle] = []
        self.fonts: list[Handle] = []
        # Each slice of the runs that shares a form XObject, with the matrix from there to user
        # space.
        self._forms: list[tuple[slice, Matrix]] = []
        own, count = page.raw, raw.FPDFPage_CountObjects(page)
        pending = [(map(raw.FPDFPage_GetObject, repeat(own), range(count)), np.eye(3))]
        while pending:
            (objects, to_user), first = pending[-1], len(self.handles)
            for item in objects:
                if font := raw.FPDFTextObj_GetFont(item):
                    self.handles.append(item)
                    self.fonts.append(font)
                # -1 unless it is a form XObject.
                elif (count := raw.FPDFFormObj_CountObjects(item)) >= 0:
                    raw.FPDFPageObj_GetMatrix(item, m := raw.FS_MATRIX())
                    inside = map(raw.FPDFFormObj_GetObject, repeat(item), range(count))
                    pending.append(
                        (inside, to_user @ [[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]])
                    )
                    break
            else:
                pending.pop()
            if len(self.handles) > first:
                self._forms.append((slice(first, len(self.handles)), to_user))

    @cached_property
    def font_numbers(self) -> Indices:
        """(N,) a number for each run's font, equal for runs that share one."""
        return np.unique(_addresses(self.fonts), return_inverse=True)[1]

    def rows_of(self, addresses: NDArray[np.uint64]) -> Indices:
        """Return the index of the run at each memory address, or -1."""
        own = np.append(_addresses(self.handles), np.iinfo(np.uint64).max)
        order = own.argsort()
        rows = order[own[order].searchsorted(addresses)]
        return np.where(own[rows] == addresses, rows, -1)

    @cached_property
    def _corners(self) -> Floats:
        """(N, 4) the bounding box of each run's glyphs, in user space."""
        parts = (_run_bounds(self.handles[runs], m) for runs, m in self._forms)
        return np.concatenate([np.zeros((0, 4)), *parts])

    def bounds(self, user_to_page: Matrix) -> Floats:
        """Return (N, 4) left, top, right, bottom of each run's glyphs on the page."""
        return transform_boxes(self._corners, user_to_page)

    @contextmanager
    def inkless_runs_readable(self) -> Iterator[None]:
        """Make PDFium extract runs that have no ink during the block, by outlining them.

        Browsers draw each space as such a run, and a glyph of a missing font has no ink either.
        """
        is_thin = (self._corners[:, 2:] - self._corners[:, :2] < MIN_READABLE_SIZE).any(axis=1)
        thin = [self.handles[row] for row in np.flatnonzero(is_thin).tolist()]
        states = [(raw.FPDFTextObj_GetTextRenderMode(run), _stroke_width(run)) for run in thin]
        try:
            for run in thin:
                _set_outline(run, raw.FPDF_TEXTRENDERMODE_STROKE, 4 * MIN_READABLE_SIZE)
            yield
        finally:
            for run, state in zip(thin, states):
                _set_outline(run, *state)

    def replace_by_bar(self, row: int, box: Floats, user_to_page: Matrix) -> None:
        """Make a run draw a solid bar over a box on the page.

        The bar is a stretched hyphen, which every substitute font has.
        """
        run = self.handles[row]
        to_page = user_to_page @ next(m for runs, m in self._forms if row < runs.stop)
        raw.FPDFText_SetText(run, (ctypes.c_ushort * 2)(ord("-")))
        start, stop = _run_bounds([run], to_page).reshape(2, 2)
        if (stop > start).all():
            sides, stretch = box[2:] - box[:2], np.eye(3)
            # The hyphen's thickness is less certain than its length, so lay it along the box.
            axes = [0, 1] if sides.argmax() == (stop - start).argmax() else [1, 0]
            stretch[:2, :2] = np.diag(sides) @ (np.eye(2) / (stop - start))[axes]
            stretch[:2, 2] = box[:2] - stretch[:2, :2] @ start
            own = np.linalg.pinv(to_page) @ stretch @ to_page
            raw.FPDFPageObj_Transform(run, *own[:2].T.ravel().tolist())
