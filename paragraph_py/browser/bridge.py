"""How Python answers the engine's worker: in JSON, and with a code for each failure it expects."""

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
    """Some ranges of a pack's bytes are still to be fetched.

    Python cannot wait for the network, so web/engine/worker/pack-loader.js fetches them and
    makes the whole call again.
    """

    def __init__(self, pack: str, section: str, ranges: list[list[int]]) -> None:
        self.missing = {"pack": pack, "section": section, "ranges": ranges}


def returns_json(function: Callable[Arguments, object]) -> Callable[Arguments, str]:
    """Return a function's value as JSON, or else an object whose `failure` is a code."""

    @wraps(function)
    def answer(*args: Arguments.args, **kwargs: Arguments.kwargs) -> str:
        try:
            return json.dumps(function(*args, **kwargs))
        except MissingBytesError as error:
            return json.dumps({"failure": "absent", **error.missing})
        except ParagraphError as error:
            return json.dumps({"failure": "pack", "detail": str(error)})

    return answer
