"""The page that shows the licences of what a site bundles."""

import base64
import hashlib
from collections.abc import Mapping
from html import escape

STYLE = """
html { background: Canvas; }
body { font: 1rem/1.5 system-ui, sans-serif; max-width: 48rem; margin: auto; padding: 1rem; }
summary { padding: 0.6rem 0; cursor: pointer; overflow-wrap: anywhere; }
pre { font-size: 0.8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
"""
STYLE_HASH = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
POLICY = (  # as on the site's other pages, and the style above
    "default-src 'self'; script-src 'self' blob: 'wasm-unsafe-eval'; worker-src 'self' blob:; "
    "connect-src 'self' blob:; img-src 'self' blob:; media-src 'self' blob:; object-src 'none'; "
    f"base-uri 'none'; form-action 'none'; style-src 'self' 'sha256-{STYLE_HASH}'"
)
HEAD = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="icon.svg">
<title>Licences · pARagraph</title>
<style>{STYLE}</style>
<h1>Licences</h1>
<p>This site includes the following works of others. <a href="./">Back to the app</a></p>
"""


def licences_page(texts: Mapping[str, str]) -> str:
    """Return HTML with a collapsed section for each work's name and licence text."""
    return HEAD + "".join(
        f"<details><summary>{escape(name)}</summary><pre>{escape(text)}</pre></details>\n"
        for name, text in texts.items()
    )
