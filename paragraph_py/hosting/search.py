"""A site's search server: its address, and the one other origin that its pages may then reach."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from paragraph_py.errors import ParagraphError

OWN_SERVER = "./"  # the address of a server that serves the site too
_CONNECTIONS = b"connect-src 'self'"  # in each page's Content-Security-Policy
_USUAL_PORTS = {"http": 80, "https": 443}
# These go into HTML and a policy, so nothing in them may need quoting. A policy cannot name IPv6.
_ADDRESS = re.compile(
    r"https?://[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?(/[\w.~%/-]*)?", re.I | re.A
)
_THIS_COMPUTER = re.compile(r"(.+\.)?localhost|127(\.[0-9]+){3}")
_HIGHEST_PORT = 65535


def origin_of(address: str, option: str) -> str:
    """An address's origin, spelt as browsers send it."""
    spelt = _ADDRESS.fullmatch(address)
    if not spelt or int((spelt[2] or ":0")[1:]) > _HIGHEST_PORT:
        raise ParagraphError(
            f"{option} {address}: not an address such as https://example.org. Give one in full, "
            "in ASCII, with no wildcard, password or query."
        )
    parts = urlsplit(address)
    port = "" if parts.port in (None, _USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{parts.hostname}{port}"


def server_address(address: str) -> str:
    """Check what was given to `site --search`, and end it with a slash."""
    origin, parts = origin_of(address, "--search"), urlsplit(address)
    if parts.scheme == "http" and not _THIS_COMPUTER.fullmatch(parts.hostname or ""):
        raise ParagraphError(
            f"--search {address}: browsers do not let a site with a camera reach plain HTTP. Give "
            "an https:// address."
        )
    return f"{origin}{parts.path.rstrip('/')}/"


def allowing(search: str | None, app: Mapping[str, bytes]) -> dict[str, bytes]:
    """The app's files, with a search server's origin added to each page's policy."""
    if search in (None, OWN_SERVER):
        return dict(app)
    widened = b"%b %b" % (_CONNECTIONS, origin_of(str(search), "--search").encode())
    return {
        name: content.replace(_CONNECTIONS, widened) if name.endswith(".html") else content
        for name, content in app.items()
    }
