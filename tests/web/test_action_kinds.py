"""The app's table of action kinds, against Python's."""

from paragraph_py.content.actions import ACTION_KINDS
from support.node import under_node


def test_python_and_the_app_declare_the_same_kinds_of_action():
    rows = under_node("content/action-kinds.js", "m.ACTION_KINDS", None)
    in_app = {
        name: (row["key"], set(row.get("schemes", ())), row.get("autoplay", False))
        for name, row in rows.items()
    }
    in_python = {
        name: (
            kind.key,
            {p.removesuffix("//") for p in getattr(kind, "prefixes", ())},
            kind.autoplay,
        )
        for name, kind in ACTION_KINDS.items()
    }
    assert in_app == in_python
