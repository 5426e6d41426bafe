import hashlib
import json
import os
import signal
import subprocess
import sys
import urllib.request
import webbrowser
from concurrent.futures import Future
from ipaddress import IPv4Address

import pytest
import segno

from paragraph_py.cli.main import main
from paragraph_py.hosting import lan
from paragraph_py.hosting.server import SiteServer
from paragraph_py.hosting.site import build_site

PARAGRAPH = [sys.executable, "-m", "paragraph_py"]


@pytest.fixture
def servers(monkeypatch):
    """The servers that a command starts; each returns at once."""
    started = []
    monkeypatch.setattr(SiteServer, "serve_forever", lambda server: started.append(server))
    return started


@pytest.mark.skipif(os.name == "nt", reason="sends Ctrl-C as a POSIX signal")
def test_serve_answers_until_ctrl_c(guide_pack):
    with subprocess.Popen(
        [*PARAGRAPH, "serve", guide_pack, "--port", "0"],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # CI may ignore it
    ) as process:
        try:
            url = process.stdout.readline().split()[2]
            assert url.startswith("http://127.0.0.1:")
            with urllib.request.urlopen(f"{url}site.json") as response:
                assert json.load(response)["packs"][0]["name"] == "guide"
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_demo_opens_a_browser_on_loopback(servers, monkeypatch):
    opened = Future()
    monkeypatch.setattr(webbrowser, "open", opened.set_result)
    assert main(["demo", "--port", "0"]) == 0
    assert servers[0].server_address[0] == "127.0.0.1"
    assert opened.result(timeout=30) == f"http://127.0.0.1:{servers[0].port}/"


def test_lan_shows_a_qr_code_and_how_to_accept_the_certificate(
    guide_pack, servers, monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(lan, "lan_addresses", lambda: [IPv4Address("192.168.1.20")])
    monkeypatch.setattr(lan, "certificate_path", lambda: tmp_path / "lan.pem")
    assert main(["serve", str(guide_pack), "--lan", "--port", "0"]) == 0
    printed, url = capsys.readouterr().out, f"https://192.168.1.20:{servers[0].port}/"
    segno.make_qr(url).terminal(compact=True)
    assert all(text in printed for text in (capsys.readouterr().out, url, "iPhone", "Android"))


def test_the_demo_can_be_written_as_a_site(tmp_path):
    assert main(["demo", "-o", str(tmp_path)]) == 0
    sample = json.loads((tmp_path / "site.json").read_bytes())["sample"]
    assert (tmp_path / sample["pages"][0]["image"]).is_file()


def test_site_says_when_it_publishes_text(guide_pack, pack, tmp_path, capsys):
    pack.save(tmp_path / "bare.pack")
    assert main(["site", str(guide_pack), str(tmp_path / "bare.pack"), "-o", str(tmp_path)]) == 0
    [warning] = [line for line in capsys.readouterr().out.splitlines() if "--no-text" in line]
    assert "The pack guide holds the full text" in warning


@pytest.mark.parametrize("arguments", [["absent.pack"], ["PACK", "--wheel", "absent.whl"]])
def test_bad_input_is_one_line_and_writes_nothing(guide_pack, tmp_path, arguments):
    arguments = [guide_pack if each == "PACK" else each for each in arguments]
    command = [*PARAGRAPH, "site", *arguments, "-o", "out"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert result.returncode == 2
    assert arguments[-1] in line
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody write over a mapped file")
def test_a_pack_may_be_copied_over_while_it_is_served(guide_pack, tmp_path):
    path = tmp_path / "served.pack"
    path.write_bytes(guide_pack.read_bytes())
    urls = [url for url in build_site([path]).files if url.startswith("packs/")]
    command = [*PARAGRAPH, "serve", path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[2]
            for content in (bytes(path.stat().st_size), b""):
                path.write_bytes(content)
                for url in urls:
                    with urllib.request.urlopen(address + url) as response:
                        digest = hashlib.sha256(response.read()).hexdigest()
                    assert url == f"packs/{digest[:2]}/{digest[2:16]}.bin"
        finally:
            process.kill()
