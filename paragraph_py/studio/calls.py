"""The entry point through which the documents' worker calls Python."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from paragraph_py.errors import ParagraphError


def call(target: str, arguments: Any) -> Any:
    """Call the function "module:function" with the items of a JavaScript array.

    Returns:
        A JavaScript object: `{value}`, or for bad input `{refusal, kind}`, which are the message
        and the class name of a `ParagraphError`.
    """
    from pyodide.ffi import jsnull, to_js

    def to_python(value: Any) -> Any:
        if isinstance(value, list):
            return [to_python(item) for item in value]
        if isinstance(value, dict):
            return {key: to_python(item) for key, item in value.items()}
        if isinstance(value, memoryview):
            return value.tobytes()
        return None if value is jsnull else value

    module, _, name = target.partition(":")
    function = getattr(import_module(module), name)
    try:
        return to_js({"value": function(*to_python(arguments.to_py()))}, create_pyproxies=False)
    except ParagraphError as error:
        return to_js({"refusal": str(error), "kind": type(error).__name__})
