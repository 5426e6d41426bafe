"""Choose the title that readers see. A PDF's own is often a placeholder or a file name."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

_EXTENSIONS = (
    "pdf|do[ct][xm]?|rtf|txt|od[tpsg]|pages|key|numbers|wpd|wps|xls[xmb]?|csv|pp[ts][xm]?|pub|vsdx?"
    "|ind[db]|idml|qx[dp]|pmd|p65|fm|book|sla|afpub|cdr|ai|psd|e?ps|dvi|tex|md|x?html?|xml|xps"
    "|dwg|dxf|svg|jpe?g|png|tiff?|bmp|heic|tmp|prn"
)
_PLACEHOLDERS = (
    "untitled( document| presentation| spreadsheet| design)?|anonymous|unknown|unspecified|unnamed"
    "|no ?(title|name)|none|null|n/a|title|default|about:blank|(new |blank |scanned )?document"
    "|(powerpoint[- ])?pr[eéä]sentation( powerpoint)?|slide|(work)?book(?=\\d)|sheet(?=\\d)"
    "|layout|print|scan|img|doc|pdf|dokument|documento|unbenannt|ohne titel|sans (titre|nom)"
    "|sin título|senza titolo|sem título|naamloos|без названия|无标题|未命名|無題|名称未設定"
)
_NOT_A_TITLE = re.compile(
    r"^microsoft (office )?\w+ - "  # a printer driver's name for the job
    r"|(^|[\s(\"'])([a-z]:\\|\\\\\w|file:/)|^([a-z]:|~|\.\.?|/[^/\s]+)/|\w\\[^\\]+\\\w"  # a path
    r"|^https?://\S+$"
    rf"|\S\.({_EXTENSIONS})(\W*$| - | [(\[@])"  # a file's name, perhaps with its program's
    rf"|^\W*(({_PLACEHOLDERS})[-_ ]?\d*\W*)?$",
    re.IGNORECASE,
)


def document_title(title: str, name: str) -> str:
    """Return `title`, or the stem of `name` if the title is a placeholder or a file name."""
    return PurePosixPath(name).stem if _NOT_A_TITLE.search(title) else title
