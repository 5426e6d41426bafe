"""The page that shows the licences of what a site bundles."""

from collections.abc import Mapping
from html import escape

HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>Licences</title>
<style>
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: auto; padding: 1rem; }
summary { padding: 0.6rem 0; cursor: pointer; }
pre { font-size: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
</style>
<h1>Licences</h1>
<p>This site carries the following works of others. <a href="./">Back to the app</a></p>
"""


def licences_page(texts: Mapping[str, str]) -> str:
    """Return HTML with a folded section for each work's name and licence text."""
    return HEAD + "".join(
        f"<details><summary>{escape(name)}</summary><pre>{escape(text)}</pre></details>\n"
        for name, text in texts.items()
    )
