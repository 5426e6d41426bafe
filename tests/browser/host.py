"""A plain static host on loopback, which a test can make misbehave."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

PREFIX = "some/where/"
# The browser maps this name to loopback. Unlike 127.0.0.1, it is not a secure origin.
INSECURE_HOSTNAME = "plain.test"


# Otherwise Python asks the system, and Windows' registry may give other types.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


class Handler(SimpleHTTPRequestHandler):
    extensions_map = MEDIA_TYPES

    def do_GET(self):
        host = self.server
        name = self.path.removeprefix(f"/{PREFIX}")
        if name == self.path:
            return self.send_error(404)
        if name in host.held:
            host.released.wait()
        if name not in host.overrides:
            self.path = f"/{name}"
            return super().do_GET()
        body = host.overrides[name]
        if body is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(name))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=3600")
        self.end_headers()
        self.wfile.write(body)
        return None

    def send_header(self, keyword, value):
        if keyword == "Content-Length":
            self.server.sent.append((self.path.removeprefix(f"/{PREFIX}").lstrip("/"), int(value)))
        super().send_header(keyword, value)

    def end_headers(self):
        # As GitHub Pages does.
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Serves `folder` under PREFIX, and nothing outside it."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(folder)))
        self.folder = folder
        self.overrides = {}  # a file's name -> the bytes to send instead, or None for a 404
        self.sent = []  # (name, length of the body) of each answer
        self.held = set()  # names that are not answered until `released` is set
        self.released = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/{PREFIX}"
        self.insecure_url = self.url.replace("127.0.0.1", INSECURE_HOSTNAME)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def handle_error(self, *_):
        """Ignore a browser that closes in the middle of a download."""

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()
