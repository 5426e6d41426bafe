"""How values cross from Python to the worker: as JSON, with a code for each expected failure."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, Protocol

from paragraph_py.errors import ParagraphError

Arguments = ParamSpec("Arguments")


class JsBytes(Protocol):
    """A JavaScript Uint8Array."""

    def __len__(self) -> int: ...
    def assign_to(self, target: Any) -> None: ...
    def to_bytes(self) -> bytes: ...


class MissingBytesError(Exception):
    """A read needed byte ranges of a pack that have not been downloaded yet.

    Python cannot wait for the network. So `callWithPackBytes`, in web/engine/worker/open-packs.js,
    downloads the ranges and repeats the whole call.
    """

    def __init__(self, pack: str, section: str, ranges: list[list[int]]) -> None:
        self.missing = {"pack": pack, "section": section, "ranges": ranges}


def returns_json(function: Callable[Arguments, object]) -> Callable[Arguments, str]:
    """Make a function return JSON: of its value, or of an object whose `failure` is a code."""

    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> str:
        try:
            return json.dumps(function(*args, **kwargs))
        except MissingBytesError as error:
            return json.dumps({"failure": "missing-bytes", **error.missing})
        except ParagraphError as error:
            return json.dumps({"failure": "pack", "detail": str(error)})

    return wrapper
