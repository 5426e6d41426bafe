"""`paragraph serve --search` on a free port of loopback."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import httpx
import pytest


@contextmanager
def search_server(*arguments, workers=1):
    """Gives its `url`, `process` and a `client`, once it answers."""
    command = [sys.executable, "-m", "paragraph_py", "serve", "--search", "--port", "0"]
    with subprocess.Popen(
        [*command, "--workers", str(workers), *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            lines = (line for line in process.stdout if line.startswith("Serving at"))
            url = (next(lines, None) or pytest.fail(process.stderr.read())).split()[2]
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                client.get("health").raise_for_status()
                yield SimpleNamespace(url=url, process=process, client=client)
        finally:
            if os.name == "nt":
                process.kill()  # its workers then stop by themselves
            else:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
