"""Starting, stopping, limits across workers, and packs that change under the server."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

from paragraph_py.cli.main import main
from support.serving import search_server

posix_only = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals, or overwrites a pack")


def assert_stopped(server):
    """Every worker has the server's stderr, so that closes only when the last has gone."""
    assert "Traceback" not in server.process.stderr.read()
    with pytest.raises(httpx.TransportError):
        server.client.get("health")


@posix_only
def test_workers_share_a_limit_and_stop_at_ctrl_c(pack_path, query):
    with search_server(pack_path, "--rate", 1, workers=2) as server:
        close = {"Connection": "close"}  # so that both workers get some
        start = time.monotonic()
        answers = [server.client.post("search", content="?", headers=close) for _ in range(30)]
        refused = [answer for answer in answers if answer.status_code == 429]
        # Each bad request blocks its client for at least 8 s, whichever worker it then reaches.
        assert 1 <= len(answers) - len(refused) <= 1 + (time.monotonic() - start) / 8
        assert int(refused[0].headers["Retry-After"]) >= 1
        assert "1 a second" in refused[0].json()["detail"]
        # A proxy on this computer says who its client is.
        other = {"X-Forwarded-For": "192.0.2.7"}
        assert server.client.post("search", content=query, headers=other).status_code == 200
        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.wait() == 0
        assert_stopped(server)


@posix_only
def test_a_pack_is_replaced_while_it_is_served(pack_path, pack, query, tmp_path):
    path, new_file = tmp_path / "served.pack", tmp_path / "new_file"
    shutil.copy(pack_path, path)
    with search_server(path) as server:

        def state():
            response = server.client.post("search", content=query)
            return response.status_code, len(response.json().get("candidates", []))

        (edition,) = server.client.get("health").json()["editions"]
        path.unlink()
        assert state() == (200, 1)
        new_file.write_bytes(b"not a pack")
        new_file.replace(path)
        assert state() == (200, 1)

        pack.save(path)
        assert state() == (200, 0)
        assert server.client.get(f"excerpts/{edition}/1").status_code == 404

        # As `cp` does it, under the mapping.
        path.write_bytes(pack_path.read_bytes()[:5000])
        assert (state(), server.client.get("health").status_code) == ((503, 0), 503)
        path.write_bytes(pack_path.read_bytes())
        assert state() == (200, 1)
        assert server.client.get(f"excerpts/{edition}/1").status_code == 200

        server.process.kill()
        assert_stopped(server)


def test_the_server_follows_a_pack_that_commands_rewrite(pack_path, query, tmp_path):
    path = str(shutil.copy(pack_path, tmp_path / "served.pack"))
    with search_server(path, workers=2) as server:
        editions = set()
        for title in ("First", "Second"):
            assert main(["title", path, "book.pdf", title]) == 0
            editions.update(server.client.post("search", content=query).json()["editions"])
        assert len(editions) == 2


def test_without_the_server_extra_the_error_names_it(pack_path):
    code = "import sys, paragraph_py.__main__ as m; sys.modules['fastapi'] = None; exit(m.main())"
    command = [sys.executable, "-c", code, "serve", pack_path, "--search"]
    result = subprocess.run(command, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert (result.returncode, "install the server extra with `" in line) == (2, True)


@pytest.mark.skipif(
    sys.platform != "linux" or not Path("/proc/thread-self/children").exists(),
    reason="needs Linux's /proc",
)
def test_a_dead_worker_is_replaced(pack_path):
    with search_server(pack_path) as server:
        pid = server.process.pid
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            if b"spawn_main" in Path(f"/proc/{child}/cmdline").read_bytes():
                os.kill(int(child), signal.SIGKILL)
        assert "another takes over" in server.process.stderr.readline()
        assert server.client.get("health").status_code == 200
        server.process.terminate()
        assert_stopped(server)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("serve PACK --search --allow-origin *", "no wildcard"),
        ("serve PACK --search --workers 0", "from 1 to"),
        ("serve PACK --search --lan --host ::1", "leave out --host"),
        ("serve PACK --search --port BUSY", "cannot listen"),
        ("serve PACK --workers 2", "add --search"),
        ("serve absent.pack --search", "cannot be read"),
        ("site -o OUT", "needs a PACK"),
        ("site -o OUT --search http://search.example", "https://"),
        ("site -o OUT --search https://search.example;script-src", "not an address"),
        ("site -o OUT --search https://me:secret@search.example", "password"),
        ("site -o OUT --search https://search.example:99999", "not an address"),
    ],
)
def test_bad_options_are_refused_in_one_line(arguments, cause, pack_path, tmp_path, capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        names = {"PACK": pack_path, "OUT": tmp_path / "site", "BUSY": busy.getsockname()[1]}
        assert main([str(names.get(word, word)) for word in arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_a_site_may_reach_its_server_and_no_other_origin(tmp_path):
    assert main(["site", "-o", str(tmp_path), "--search", "HTTPS://Search.example:443/books"]) == 0
    assert '"search":"https://search.example/books/"' in (tmp_path / "site.json").read_text("utf-8")
    page = (tmp_path / "index.html").read_text("utf-8")
    assert "connect-src 'self' https://search.example blob:;" in page
    assert page.count("https://") == 1
