import http.client
import os
import socket
import ssl
import threading
from contextlib import closing, contextmanager
from datetime import timedelta
from ipaddress import IPv4Address

import ifaddr
import pytest

from paragraph_py.errors import ParagraphError
from paragraph_py.hosting import lan
from paragraph_py.hosting.server import SiteServer
from paragraph_py.site.files import Site

HOME, OFFICE = IPv4Address("192.168.1.20"), IPv4Address("10.1.2.3")  # named, never connected to


@pytest.fixture
def site():
    return Site({"index.html": b"<p>", "a/b c.js": b"", "a.css": b"", "a.svg": b"", "a.json": b""})


@contextmanager
def running(site, certificate=None):
    with SiteServer(site, "127.0.0.1", 0, certificate) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.port
        finally:
            server.shutdown()


def get(port, path, method="GET", trusting=None, headers=()):
    if trusting:
        context = ssl.create_default_context(cafile=trusting)
        connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=30, context=context)
    else:
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    with closing(connection):
        connection.request(method, path, headers=dict(headers))
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_files_have_their_mime_types(site):
    expected = {
        "/?from=qr": "text/html",
        "/a/b%20c.js": "text/javascript",
        "/a.css": "text/css",
        "/a.svg": "image/svg+xml",
        "/a.json": "application/json",
    }
    with running(site) as port:
        assert {path: get(port, path)[1].get_content_type() for path in expected} == expected


def test_only_hashed_files_are_cached_for_good(site):
    content = os.urandom(300_000)
    url = site.add_hashed("packs/{}.bin", content)["url"]
    with running(site) as port:
        _, headers, body = get(port, f"/{url}")
        assert body == content
        assert "immutable" in headers["Cache-Control"]
        _, headers, body = get(port, "/", "HEAD")
        assert (headers["Cache-Control"], headers["Content-Length"], body) == ("no-cache", "3", b"")


def test_a_file_that_the_browser_has_is_not_sent_again(site):
    with running(site) as port:
        tag = {"If-None-Match": get(port, "/")[1]["ETag"]}
        assert get(port, "/", headers=tag)[::2] == (304, b"")
        site.files["index.html"] = b"<b>"
        assert get(port, "/", headers=tag)[::2] == (200, b"<b>")


def test_nothing_but_the_site_is_served(site, tmp_path, monkeypatch):
    (tmp_path / "private.txt").write_text("mine")
    monkeypatch.chdir(tmp_path)
    with running(site) as port:
        for path in ("/private.txt", "/a/../private.txt", f"/{tmp_path}/private.txt", "/a/"):
            assert get(port, path)[0] == 404


def test_a_busy_port_is_reported(site):
    with running(site) as port, pytest.raises(ParagraphError, match=f"Port {port}: .* --port"):
        SiteServer(site, "127.0.0.1", port)


def test_stalled_and_refused_handshakes_block_nobody(site, tmp_path, capfd):
    certificate = tmp_path / "lan.pem"
    lan.ensure_certificate(certificate, [HOME])
    with running(site, certificate) as port, socket.create_connection(("127.0.0.1", port)):
        distrustful = http.client.HTTPSConnection("127.0.0.1", port, timeout=30)
        with closing(distrustful), pytest.raises(ssl.SSLCertVerificationError):
            distrustful.connect()
        with pytest.raises(ConnectionError):
            get(port, "/")
        assert get(port, "/", trusting=certificate)[2] == b"<p>"
    assert capfd.readouterr().err == ""


def test_the_certificate_is_kept_while_it_is_valid(tmp_path, monkeypatch):
    path = tmp_path / "state" / "lan.pem"

    def certificate_for(*addresses):
        lan.ensure_certificate(path, addresses)
        assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600
        return path.read_bytes()

    first = certificate_for(HOME)
    assert certificate_for(HOME) == first
    second = certificate_for(HOME, OFFICE)
    assert second != first
    assert certificate_for(OFFICE) == second

    path.write_bytes(second[:-100])
    monkeypatch.setattr(lan, "LIFETIME", timedelta(days=1))
    expiring = certificate_for(HOME)
    assert expiring.endswith(b"-----END CERTIFICATE-----\n")
    assert certificate_for(HOME) != expiring


def test_a_wifi_address_is_listed_before_a_containers(monkeypatch):
    def set_addresses(*addresses):
        adapter = ifaddr.Adapter("net", "net", [ifaddr.IP(each, 24, "net") for each in addresses])
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])

    set_addresses("127.0.0.1", "172.17.0.1", "169.254.3.4", str(OFFICE), ("::1", 0, 0), str(HOME))
    assert lan.lan_addresses() == [HOME, OFFICE, IPv4Address("172.17.0.1")]
    set_addresses("127.0.0.1")
    with pytest.raises(ParagraphError, match="no network"):
        lan.lan_addresses()


def test_only_this_computers_own_names_are_answered(site):
    hosts = {"localhost:1": 200, "[::1]:1": 200, f"{HOME}:1": 200}
    hosts |= {"elsewhere.example": 403, "localhost.example:1": 403, "127.0.0.1.example": 403}
    with running(site) as port:
        assert {host: get(port, "/", headers={"Host": host})[0] for host in hosts} == hosts
