"""The API, over real sockets."""

import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from PIL import Image

from paragraph_py import Pack
from paragraph_py.browser.query import queries
from paragraph_py.content import page_json
from paragraph_py.pack.store import Store
from paragraph_py.service.messages import MAX_REQUEST_BYTES
from support import layouts
from support.camera import Shot
from support.pdfs import printed, write_pdf

SITE = "https://reader.example"
MANUAL = Path(__file__).parents[2] / "docs" / "server.md"


def excerpt_for(server, query):
    (excerpt,) = server.client.post("search", content=query).json()["excerpts"]
    pages = ",".join(map(str, excerpt["pages"]))
    response = server.client.get(f"excerpts/{excerpt['edition']}/{pages}")
    return Pack(Store.from_bytes(response.content))


def test_points_lead_to_a_pack_that_confirms_the_page(server, query, photo, library):
    (candidate,) = server.client.post("search", content=query).json()["candidates"]
    assert (candidate["document"], candidate["page"]) == ("book.pdf", 2)
    (match,) = excerpt_for(server, query).find(photo)
    assert (match.document, match.page) == ("book.pdf", 2)
    content = page_json(match.store, match.index)
    assert content == page_json(library.pack.store, 1)
    assert not match.store.has_media
    picture = server.client.get(f"media/{content['hotspots'][0]['actions'][0]['src']}")
    assert picture.content == library.path.with_name("picture.png").read_bytes()


def test_an_excerpt_includes_the_similar_pages_that_a_reader_may_turn_to(server, library):
    own_text = Shot(library.sheet(5), aim=(0.5, 0.3)).image()
    excerpt = excerpt_for(server, next(queries(own_text)))
    assert excerpt.find(Shot(library.sheet(6), aim=(0.5, 0.72)).image())[0].page == 6


def test_an_unknown_page_that_shares_a_notice_is_a_candidate_and_no_match(server, tmp_path):
    sheet = printed(write_pdf(tmp_path / "other.pdf", [layouts.with_boilerplate(99)]), 1)
    photo = Shot(sheet, frame=(1080, 1440), span=240).image()
    assert excerpt_for(server, next(queries(photo))).find(photo) == []


def test_the_client_in_the_manual_finds_a_page(server, photo, tmp_path):
    (tmp_path / "client.py").write_text(
        re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    )
    Image.fromarray(photo).save(tmp_path / "photo.png")
    command = [sys.executable, tmp_path / "client.py", server.url, tmp_path / "photo.png"]
    assert subprocess.check_output(command, text=True) == "book.pdf 2\n"


def test_the_request_in_the_manual_is_valid(server):
    body = re.search(r"```json\n(.*?)```", MANUAL.read_text("utf-8"), re.S)[1]
    assert server.client.post("search", content=body).json()["candidates"] == []


def test_the_server_reports_its_health_and_describes_its_api(server):
    assert server.url.startswith("http://127.0.0.1:")
    health = server.client.get("health").json()
    assert (health["status"], health["pages"]) == ("ok", 6)
    text = server.client.get("openapi.json").text
    description = json.loads(text)
    assert {"/search", "/health", "/media/{name}"} < set(description["paths"])
    assert "sigma" in json.dumps(description["paths"]["/search"]["post"]["requestBody"])
    references = set(re.findall(r'"\$ref":"([^"]+)"', text))
    assert references <= {f"#/components/schemas/{n}" for n in description["components"]["schemas"]}
    assert [server.client.get(page).status_code for page in ("docs", "redoc")] == [404, 404]


def test_the_app_is_served_without_the_pack(server):
    manifest = server.client.get("site.json").json()
    assert (manifest["packs"], manifest["search"]) == ([], "./")
    page = server.client.get("")
    assert "connect-src 'self' blob:;" in page.text
    assert server.client.get("", headers={"If-None-Match": page.headers["ETag"]}).status_code == 304


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": SITE}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": f"{SITE}.other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "reader.example"}, 200),
    ],
)
def test_only_listed_origins_and_hosts_are_allowed(server, query, headers, status):
    response = server.client.post("search", content=query, headers=headers)
    assert response.status_code == status
    allowed = response.headers.get("Access-Control-Allow-Origin")
    assert allowed == (SITE if headers.get("Origin") == SITE else None)


def test_a_long_request_is_refused_before_its_body_comes(server):
    address = httpx.URL(server.url)
    with socket.create_connection((address.host, address.port), timeout=60) as connection:
        connection.sendall(b"POST /search HTTP/1.1\r\nHost: localhost\r\n")
        connection.sendall(b"Content-Length: 99999999999\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 413"
    unannounced = server.client.post("search", content=iter([b" " * (MAX_REQUEST_BYTES + 1)]))
    assert (unannounced.status_code, "512 KiB" in unannounced.json()["detail"]) == (413, True)


def test_bad_requests_say_why(server):
    edition = server.client.get("health").json()["editions"][0]
    response = server.client.post("search", json={"views": [{"sigma": 0}]})
    assert (response.status_code, response.json()["detail"][:14]) == (422, "views.0.sigma:")
    for path, status in {
        f"excerpts/{edition}/6": 404,
        f"excerpts/{edition}/-1": 422,
        f"excerpts/{edition}/{','.join('1' * 65)}": 422,
        "excerpts/0123456789abcdef/1": 404,
        "media/absent.png": 404,
        "%2e%2e/pyproject.toml": 404,
    }.items():
        response = server.client.get(path)
        assert (response.status_code, type(response.json()["detail"])) == (status, str), path


def test_fifty_clients_on_loopback_are_all_answered(server, query):
    def ask(_):
        # Each has its own connection: a shared pool closes sockets under other threads.
        with httpx.Client(base_url=server.url, timeout=60, trust_env=False, verify=False) as client:
            answers = [client.post("search", content=query).json() for _ in range(6)]
        return [answer["candidates"][0]["page"] for answer in answers]

    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(ask, range(50))) == [[2] * 6] * 50
