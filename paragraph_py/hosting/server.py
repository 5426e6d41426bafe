"""Serve a site by its list of files, so that no request can reach any other file."""

import hashlib
import mimetypes
import os
import socket
import socketserver
import ssl
from contextlib import suppress
from functools import lru_cache
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from ipaddress import ip_address
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from paragraph_py.errors import ParagraphError
from paragraph_py.site.files import Site

# The system's own table is not consulted: on Windows it may call ".js" plain text.
MIME_TYPES = mimetypes.MimeTypes().types_map[True] | {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".webmanifest": "application/manifest+json",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
# Seconds that a connection may stay silent. Each holds a thread until then.
IDLE_SECONDS = 60
# A write must finish within IDLE_SECONDS, which a whole pack on a weak signal would not.
WRITE_CHUNK_BYTES = 2**16


@lru_cache(maxsize=64)
def is_allowed_host(host: str, names: frozenset[str | None] = frozenset()) -> bool:
    """Return whether a Host header is an IP address, `localhost`, or one of `names`.

    This stops DNS rebinding, in which a stranger's domain points here so that its pages read ours.
    """
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or name in names or bool(ip_address(name))
    except ValueError:
        return False


class FileResponse(NamedTuple):
    status: HTTPStatus
    headers: dict[str, str]
    body: bytes


def file_response(site: Site, name: str, if_none_match: str | None) -> FileResponse | None:
    """Return the response for one of a site's files, or None if it has none of that name."""
    name = name or "index.html"
    content = site.files.get(name)
    if content is None:
        return None
    hashed, body = name in site.hashed, bytes(content)
    headers = {
        "ETag": f'"{name if hashed else hashlib.sha256(body).hexdigest()}"',
        "Content-Type": MIME_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"),
        "Cache-Control": "max-age=31536000, immutable" if hashed else "no-cache",
        "X-Content-Type-Options": "nosniff",
    }
    if if_none_match == headers["ETag"]:
        return FileResponse(HTTPStatus.NOT_MODIFIED, headers, b"")
    return FileResponse(HTTPStatus.OK, {**headers, "Content-Length": str(len(body))}, body)


class SiteServer(socketserver.ThreadingTCPServer):
    """An HTTP server for a site, or HTTPS with a certificate. It listens once it is created."""

    daemon_threads = True
    # On Windows this option would let a second server take a busy port.
    allow_reuse_address = os.name != "nt"
    # A browser opens connections in bursts, and the default queue holds five.
    request_queue_size = socket.SOMAXCONN

    def __init__(self, site: Site, host: str, port: int, certificate: Path | None = None) -> None:
        self.site = site
        try:
            super().__init__((host, port), SiteHandler)
        except OSError as error:
            raise ParagraphError(
                f"Port {port}: cannot listen there ({error.strerror}). Choose another with "
                "--port, or stop the program that uses it."
            ) from error
        self.port: int = self.socket.getsockname()[1]
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            # The handshake then runs in the connection's own thread, where a stall harms no other.
            self.socket = context.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )


class SiteHandler(BaseHTTPRequestHandler):
    server: SiteServer
    protocol_version = "HTTP/1.1"
    timeout = IDLE_SECONDS
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Browsers hang up all the time, and always before the certificate has been accepted.
        with suppress(OSError):
            super().handle()

    def do_HEAD(self) -> None:
        self.send_head()

    def do_GET(self) -> None:
        body = self.send_head()
        for start in range(0, len(body), WRITE_CHUNK_BYTES):
            self.wfile.write(body[start : start + WRITE_CHUNK_BYTES])

    def send_head(self) -> memoryview:
        """Send the headers, and return the body that is to follow them."""
        if not is_allowed_host(self.headers.get("Host", "localhost")):
            self.send_error(HTTPStatus.FORBIDDEN, explain="Open it at localhost or an IP address")
            return memoryview(b"")
        name = unquote(self.path.partition("?")[0]).removeprefix("/")
        response = file_response(self.server.site, name, self.headers["If-None-Match"])
        if response is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return memoryview(b"")
        self.send_response(response.status)
        for header in response.headers.items():
            self.send_header(*header)
        self.end_headers()
        return memoryview(response.body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay silent: a log would scroll the QR code away."""
