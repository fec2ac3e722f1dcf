"""Runs `slu-stream serve` as a subprocess for tests."""

import os
import re
import shutil
import subprocess
import sysconfig
import time
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from slu_client.errors import ConnectError

_LOGGED_URL_PATTERN = re.compile(r'"url": ?"(wss?://[^"]+)"')
_STOP_TIMEOUT_SECONDS = 5


class Worker:
    """A server process on loopback. It starts on construction and stops at the end of a `with` block.

    Port 0 selects a free port. `timeout` bounds the start-up in seconds; the default is long because the
    first load of a model on a machine compiles kernels.
    """

    def __init__(
        self, *models: str | PathLike[str], port: int = 0, options: Sequence[str] = (), timeout: float = 300
    ) -> None:
        command = [_find_executable(), "serve", *models, "--port", str(port), *options]
        # Settings meant for a real deployment must not reach a test's server.
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("SLU_STREAM_")
        }
        self._timeout = timeout
        self._log_directory = TemporaryDirectory(prefix="slu-worker-")
        self._log_path = Path(
            self._log_directory.name, "log"
        )  # An unread pipe would fill and block the server.
        with self._log_path.open("wb") as log_file:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log_file, stderr=log_file, env=environment
            )

    @property
    def log(self) -> str:
        """The process's stdout and stderr so far."""
        return self._log_path.read_text("utf-8", errors="replace")

    @property
    def url(self) -> str:
        """The server's URL. Blocks until the server is listening."""
        deadline = time.monotonic() + self._timeout
        while not (url_match := _LOGGED_URL_PATTERN.search(self.log)):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise ConnectError(f"slu-stream serve did not start:\n{self.log}")
            time.sleep(0.02)
        return url_match[1]

    def kill(self) -> None:
        """Kill the process without a graceful shutdown, to simulate a crash."""
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(_STOP_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            self.kill()
        self._log_directory.cleanup()


def _find_executable() -> str:
    executable = shutil.which("slu-stream", path=sysconfig.get_path("scripts")) or shutil.which("slu-stream")
    if executable is None:
        raise ConnectError("the slu-stream command is not in this environment or on the PATH: install it")
    return executable
