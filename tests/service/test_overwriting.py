"""`cp` over a pack that a search server has mapped, and media that a pack holds with metadata."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from paragraph_py.pack import container
from paragraph_py.service import packs
from support.serving import search_server
from support.tagged_media import SECRET, picture

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has leases")


def test_copying_under_load_gives_right_answers_or_503(pack_path, query, tmp_path):
    path = shutil.copy(pack_path, tmp_path / "served.pack")
    with search_server(path) as server, ThreadPoolExecutor(4) as pool:
        [edition] = server.client.get("health").json()["editions"]

        def ask(turn):
            if turn % 2:
                return server.client.post("search", content=query)
            return server.client.get(f"excerpts/{edition}/1")

        right = {ask(turn).content for turn in range(2)}
        answers = [pool.submit(ask, turn) for turn in range(200)]
        for answer in answers[::4]:
            answer.result()
            shutil.copyfile(pack_path, path)
        assert {a.result().content for a in answers if a.result().status_code != 503} <= right
        assert {ask(turn).content for turn in range(2)} == right


def test_a_writer_waits_for_a_read_and_then_makes_reads_fail(pack_path, tmp_path):
    path = shutil.copy(pack_path, tmp_path / "served.pack")
    pack = packs.WatchedPack(path)
    with pack.current().guard_reads(), pytest.raises(BlockingIOError):
        os.open(path, os.O_WRONLY | os.O_NONBLOCK)
    with path.open("r+b"), pytest.raises(packs.OverwrittenError), pack.current().guard_reads():
        pass


def test_without_a_lease_a_read_during_an_overwrite_fails(pack_path, tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "read_lease", nullcontext)
    path = shutil.copy(pack_path, tmp_path / "served.pack")
    with pytest.raises(packs.OverwrittenError), packs.PackEdition(path).guard_reads():
        path.write_bytes(b"")


def test_media_are_sent_without_their_metadata(library, tmp_path):
    sections = library.pack.store.sections
    [name] = (name for name in sections if name.startswith("media."))
    container.write(tmp_path / "a.pack", sections | {name: picture("PNG")})
    with search_server(tmp_path / "a.pack") as server:
        sent = server.client.get(name.replace(".", "/", 1)).content
    assert sent.startswith(b"\x89PNG")
    assert SECRET not in sent
