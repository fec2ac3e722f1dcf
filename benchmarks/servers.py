"""Runs servers on loopback, each in a separate process. Linux only."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import click

_ECHO_SERVER_SOURCE = """
import asyncio, sys
from websockets.asyncio.server import serve

async def echo_messages(socket):
    async for message in socket:
        await socket.send(message)

async def main():
    async with serve(echo_messages, "127.0.0.1", 0, compression=None, ping_interval=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", file=sys.stderr, flush=True)
        await server.serve_forever()

asyncio.run(main())
"""
ECHO_ARGUMENTS = ["-c", _ECHO_SERVER_SOURCE]
"""The Python arguments that start a minimal websockets echo server."""


class ServerProcess(NamedTuple):
    """A running server's URL and process ID."""

    url: str
    pid: int

    def read_cpu_seconds(self) -> float:
        """Return the user and system CPU time of the process."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def read_resident_bytes(self) -> int:
        return int(Path(f"/proc/{self.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def build_worker_arguments(model_path: Path) -> list[str]:
    """Return the Python arguments that serve `model_path` on a free port."""
    return ["-m", "slu_stream", "serve", str(model_path), "--port", "0"]


@contextmanager
def run_server(arguments: list[str], **environment: str) -> Iterator[ServerProcess]:
    """Run Python with `arguments`, yield the server once it prints its URL, and kill it on exit.

    Inherited `SLU_STREAM_*` variables are removed, and `environment` is added.
    """
    base_environment = {
        name: value for name, value in os.environ.items() if not name.startswith("SLU_STREAM_")
    }
    command = [sys.executable, *arguments]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=base_environment | environment
    ) as process:
        try:
            assert process.stderr
            stderr_text = ""
            while not (url := re.search(r"ws://127\.0\.0\.1:\d+", stderr_text)):
                if not (line := process.stderr.readline()):
                    raise click.ClickException(f"the server did not start: {stderr_text}")
                stderr_text += line
            yield ServerProcess(url[0], process.pid)
        finally:
            process.kill()
