"""How the documents' worker calls Python."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from paragraph_py.errors import ParagraphError


def call(target: str, arguments: Any) -> Any:
    """Run "module:function" on a JavaScript array.

    Returns:
        A JavaScript object: `{value}`, or for bad input `{refusal, kind}`, which are the message
        and the class of a ParagraphError.
    """
    from pyodide.ffi import jsnull, to_js

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [plain(item) for item in value]
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        if isinstance(value, memoryview):
            return value.tobytes()
        return None if value is jsnull else value

    module, _, name = target.partition(":")
    function = getattr(import_module(module), name)
    try:
        return to_js({"value": function(*plain(arguments.to_py()))}, create_pyproxies=False)
    except ParagraphError as error:
        return to_js({"refusal": str(error), "kind": type(error).__name__})
