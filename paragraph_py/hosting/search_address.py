"""Validate a search server's address, and let a site's pages connect to it."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from paragraph_py.errors import ParagraphError

SAME_SERVER = "./"  # the address of a server that serves the site too
_CONNECT_SRC = b"connect-src 'self'"  # in each page's Content-Security-Policy
_DEFAULT_PORTS = {"http": 80, "https": 443}
# These go into HTML and a policy, so nothing in them may need quoting. A policy cannot name IPv6.
_ADDRESS = re.compile(
    r"https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?(/[\w.~%/-]*)?", re.I | re.A
)
_THIS_COMPUTER = re.compile(r"(.+\.)?localhost|127(\.[0-9]+){3}")
_HIGHEST_PORT = 65535


def parse_origin(address: str, option: str) -> str:
    """Return an address's origin as browsers send it. `option` is named in the error."""
    match = _ADDRESS.fullmatch(address)
    if not match or int((match[2] or ":0")[1:]) > _HIGHEST_PORT:
        raise ParagraphError(
            f"{option} {address}: not an address such as https://example.org. Give one in full, "
            "in ASCII, with no wildcard, password or query."
        )
    parts = urlsplit(address)
    port = "" if parts.port in (None, _DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{parts.hostname}{port}"


def parse_server_address(address: str) -> str:
    """Return the value of `site --search` in its normal form, which ends with a slash."""
    origin, parts = parse_origin(address, "--search"), urlsplit(address)
    if parts.scheme == "http" and not _THIS_COMPUTER.fullmatch(parts.hostname or ""):
        raise ParagraphError(
            f"--search {address}: browsers do not let a site with a camera reach plain HTTP. Give "
            "an https:// address."
        )
    return f"{origin}{parts.path.rstrip('/')}/"


def allow_search_origin(search: str | None, app: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the app's files, with a search server's origin added to each page's policy."""
    if search in (None, SAME_SERVER):
        return dict(app)
    widened = b"%b %b" % (_CONNECT_SRC, parse_origin(str(search), "--search").encode())
    return {
        name: content.replace(_CONNECT_SRC, widened) if name.endswith(".html") else content
        for name, content in app.items()
    }
