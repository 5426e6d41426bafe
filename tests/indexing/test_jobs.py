"""Indexing jobs that meet bad files, a full disk, signals, each other, and a cluster."""

import io
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import pytest

from paragraph_py import Pack, index
from paragraph_py.api import merge, remove
from paragraph_py.indexing.jobs import cluster as dask_cluster
from paragraph_py.indexing.jobs.journal import Journal, journal_key
from paragraph_py.indexing.jobs.tasks import Task
from paragraph_py.pack.atomic import companion_path, locked
from support import hazards

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and process groups")


def document_names(path="a.pack"):
    return [document.name for document in Pack.open(path).documents]


@pytest.fixture
def start():
    """Return a function that starts a command in its own process group, which is killed later."""
    started = []

    def start(*args, module="support.hazards", **options):
        env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-m", module, *args]
        options = {"stderr": subprocess.PIPE} | options
        started.append(subprocess.Popen(command, env=env, start_new_session=True, **options))
        return started[-1]

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        process.stderr.close()


def test_a_bad_file_is_named_and_the_rest_of_the_work_is_kept(write, run, files_read):
    run("index", write("old.pdf", 9), "-o", "a.pack")
    write("docs/a.pdf", 1), write("docs/c.pdf", 2)
    Path("docs/b.pdf").write_text("%PDF-1.4 and no more")
    (line,) = run("index", "docs", "-o", "a.pack", status=2).err.splitlines()
    assert line.startswith("paragraph: docs/b.pdf: ") and "kept for the next run" in line
    assert document_names() == ["old.pdf"]
    files_read.clear()
    write("docs/b.pdf", 3), write("docs/c.pdf", 4)
    run("index", "docs", "-o", "a.pack")
    assert files_read == ["docs/b.pdf", "docs/c.pdf"]
    assert not list(Path().glob(".*"))


def test_adding_takes_the_good_files_and_keeps_a_bad_ones_old_version(write, run, files_read):
    run("index", write("a.pdf", 1), "-o", "a.pack")
    Path("a.pdf").write_text("%PDF-1.4 and no more")
    run("index", "a.pdf", write("b.pdf", 2), "-o", "a.pack", "--add", status=2)
    assert document_names() == ["a.pdf", "b.pdf"]


def test_a_file_that_changes_during_the_run_fails(write, run, files_read):
    write("a.pdf", 1), write("b.pdf", 2)
    with pytest.raises(Exception, match=r"b\.pdf: changed"):
        index(["a.pdf", "b.pdf"], progress=lambda *_: os.utime("b.pdf", (1, 1)))


@linux_only
def test_a_crash_too_much_memory_and_an_exception_each_fail_only_their_file(
    write, run, monkeypatch
):
    hazards.install(monkeypatch.setattr)
    for name, width in zip("abc", (hazards.CRASH, hazards.HOG, hazards.RAISE)):
        write(f"{name}.pdf", 1, width=width)
    write("d.pdf", 2)
    lines = run("index", ".", "-o", "a.pack", "--add", "--jobs", 1, status=2).err.splitlines()
    assert [line.split(": ")[1] for line in lines] == ["a.pdf", "b.pdf", "c.pdf"]
    assert all("reading page 1 crashed, or took over 2 GB" in line for line in lines[:2])
    assert document_names() == ["d.pdf"]


def test_a_page_that_hangs_fails_after_its_time_limit(write, run, monkeypatch):
    hazards.install(monkeypatch.setattr)
    write("a.pdf", 1, width=hazards.HANG)
    result = run("index", "a.pdf", "-o", "a.pack", "--jobs", 1, "--page-seconds", 1, status=2)
    assert "took over 1 s" in result.err


@posix_only
@pytest.mark.parametrize(("sent", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
def test_an_interrupted_run_leaves_the_old_pack_and_is_resumed(
    write, run, files_read, start, sent, status
):
    run("index", write("old.pdf", 9), "-o", "a.pack")
    write("a.pdf", 1), write("b.pdf", 2, width=hazards.GATED)
    command = "index", "a.pdf", "b.pdf", "-o", "a.pack", "--jobs", "1"
    process = start(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    hazards.wait_for(Path("gate.reached").exists)
    os.killpg(process.pid, getattr(signal, sent))
    assert (process.communicate()[1], process.returncode) == (b"", status)
    assert document_names() == ["old.pdf"]
    companion_path("a.pack", "0123456789abcdef.part").touch()  # as if it had been writing
    files_read.clear()
    assert "An earlier run had read 1 of" in run(*command).err
    assert files_read == ["b.pdf"]
    assert not list(Path().glob(".*"))
    run("index", "a.pdf", "b.pdf", "-o", "whole.pack")
    assert Path("a.pack").read_bytes() == Path("whole.pack").read_bytes()


def test_each_page_that_is_parsed_while_a_file_is_opened_is_announced(write):
    """That names the page in a hang's message, and gives each page its own time limit."""
    path, announced = write("a.pdf", 1, 2, 3), []
    Task(path, path.stat().st_size, None, True).run(announced.append)
    assert announced == [1, 2, 3]


def test_a_journal_drops_truncated_and_corrupt_records():
    journal = Journal(file := io.BytesIO())
    journal[journal_key(1)], journal[journal_key(2)] = b"first", b"second"
    data = file.getvalue()
    truncated = [data[:length] for length in range(len(data))]
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in range(len(data))]
    for damaged in truncated + flipped:
        journal = Journal(io.BytesIO(damaged))
        assert journal_key(2) not in journal
        assert not len(journal) or journal[journal_key(1)] == b"first"


@linux_only
@pytest.mark.parametrize(
    "command", ["index b.pdf -o a.pack --add", "merge a.pack b.pack -o a.pack"]
)
def test_a_full_disk_is_a_one_line_error_and_leaves_the_old_pack(write, run, files_read, command):
    import resource

    for name in "ab":
        run("index", write(f"{name}.pdf", ord(name)), "-o", f"{name}.pack")
    before, limits = Path("a.pack").read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for free_bytes in (1000, len(before)):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (free_bytes, limits[1]))
            result = run(*command.split(), status=2)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert result.err.endswith("; free some space and try again.\n")
        assert Path("a.pack").read_bytes() == before
    run(*command.split())
    assert document_names() == ["a.pdf", "b.pdf"]
    assert not list(Path().glob(".*"))


def test_what_another_writer_does_during_a_run_is_kept(write, files_read):
    index([write("a.pdf", 1), write("b.pdf", 2)], output="a.pack")
    index(
        write("c.pdf", 3), output="a.pack", add=True, progress=lambda *_: remove("a.pack", "a.pdf")
    )
    assert document_names() == ["b.pdf", "c.pdf"]


@posix_only
def test_writers_take_turns(write, start):
    for seed, name in enumerate("abcd"):
        index(write(f"{name}.pdf", seed)).save(f"{name}.pack")
    waiting = Event()
    with ThreadPoolExecutor() as threads, locked("a.pack"):
        other = start("index", "b.pdf", "-o", "a.pack", "--add")
        ours = threads.submit(
            merge, ["a.pack", "c.pack"], output="a.pack", report=lambda _: waiting.set()
        )
        assert b"waiting for another writer" in other.stderr.readline()
        assert waiting.wait(60)
        merge(["a.pack", "d.pack"], output="a.pack")
    assert (other.wait(), len(ours.result()) >= 3) == (0, True)
    assert sorted(document_names()) == ["a.pdf", "b.pdf", "c.pdf", "d.pdf"]


def test_every_thread_of_a_cluster_is_given_tasks(monkeypatch):
    distributed = pytest.importorskip("distributed")
    # The oldest Dask that is supported has no total here, and the newest lists only five workers.
    monkeypatch.setattr(distributed.Client, "scheduler_info", lambda *_, **__: {"workers": {}})
    monkeypatch.setattr(dask_cluster, "_run_task", lambda task, seconds: b"done")
    tasks = iter([Task(Path("a.pdf"), 1, None, True)] * 100)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False}
    with (
        distributed.LocalCluster(
            n_workers=6, threads_per_worker=2, protocol="tcp", **options
        ) as cluster,
        dask_cluster.cluster_runner(cluster.scheduler_address, 60, print) as runner,
    ):
        assert next(runner(tasks))[1] == b"done"
    assert 100 - len(list(tasks)) == 6 * 2 * dask_cluster.TASKS_PER_THREAD


@posix_only
def test_a_cluster_makes_the_same_pack_though_a_worker_is_lost(write, run, monkeypatch):
    distributed = pytest.importorskip("distributed")
    hazards.install(monkeypatch.setattr)
    write("docs/a.pdf", 1, 2), write("docs/b.pdf", 3, width=hazards.GATED), write("docs/c.pdf", 4)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}

    def lose_a_worker():
        hazards.wait_for(Path("gate.reached").exists)
        os.kill(int(Path("gate.reached").read_text()), signal.SIGKILL)
        Path("gate").touch()

    with (
        distributed.LocalCluster(n_workers=2, **options) as cluster,
        ThreadPoolExecutor() as threads,
    ):
        lost = threads.submit(lose_a_worker)
        index("docs", output="a.pack", scheduler=cluster.scheduler_address)
        lost.result()
    index("docs", output="local.pack")
    assert Path("a.pack").read_bytes() == Path("local.pack").read_bytes()


def test_an_address_without_a_scheduler_is_a_one_line_error(write, run):
    pytest.importorskip("distributed")
    result = run("index", write("a.pdf", 1), "-o", "a.pack", "--scheduler", "no://way", status=2)
    assert result.err.startswith("paragraph: no://way: no Dask scheduler answers; ")
